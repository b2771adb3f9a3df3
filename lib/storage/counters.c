#include "storage/counters.h"

void counters_add(Storage *storage, CounterName counter, int64_t ts, int64_t value)
{
    rows_widen_bounds(&storage->rows, ts);
    if (!rows_wants(&storage->rows, ONLY(COUNTER)))
        return;
    Names *names = storage->names;
    StoredSeries series = {
        .kind = KIND_COUNTER, .process = counter.process, .thread = counter.thread};
    series.name = counter.prefix || counter.suffix
                      ? names_join(names, counter.prefix ? counter.prefix : "", counter.name,
                                   counter.suffix ? counter.suffix : "")
                      : names_add(names, counter.name);
    series.unit = counter.unit ? names_add(names, text_of(counter.unit)) : 0;
    rows_add(&storage->rows,
             series_integer(KIND_COUNTER, series_add(&storage->series, series), ts, value));
}

static SeriesId add_cpu_series(Storage *storage, CpuCounter counter, uint32_t cpu)
{
    Names *names = storage->names;
    StoredSeries series = {.kind = KIND_COUNTER, .cpu = names_number(names, cpu)};
    if (counter == COUNTER_CPU_MAX || counter == COUNTER_CPU_MIN)
        series.name =
            names_join(names, "Cpu ", names_cell(names, series.cpu),
                       counter == COUNTER_CPU_MAX ? " Max Freq Limit" : " Min Freq Limit");
    else
        series.name =
            names_add(names, counter == COUNTER_CPU_IDLE ? TEXT("cpuidle") : TEXT("cpufreq"));
    series.unit = counter == COUNTER_CPU_IDLE ? 0 : names_add(names, TEXT("kHz"));
    return series_add(&storage->series, series);
}

void counters_add_of_cpu(Storage *storage, CpuCounter counter, uint32_t cpu, int64_t ts,
                         uint32_t value)
{
    if (counter == COUNTER_CPU_FREQUENCY)
        cpus_note_frequency(&storage->cpus, cpu, ts, value);
    SeriesId series = map_get(&storage->cpu_series, map_pair(counter, cpu));
    if (series == MAP_ABSENT) {
        series = add_cpu_series(storage, counter, cpu);
        map_put(&storage->cpu_series, map_pair(counter, cpu), series);
    }
    RowId id;
    StoredRow *row = rows_open(&storage->rows, KIND_COUNTER, ts, series, &id);
    row->integer = value;
    row->owner_type = OWNER_IS_SERIES;
}
