#include "storage/counters.h"

#define NOT_TAKEN (MAP_ABSENT - 1)

bool counters_takes(const Storage *storage, Text name)
{
    return rows_wants(&storage->rows, ONLY(COUNTER)) &&
           (!storage->takes_counter || storage->takes_counter(name));
}

void counters_add(Storage *storage, CounterName counter, int64_t ts, int64_t value)
{
    rows_widen_bounds(&storage->rows, ts);
    bool has_affix = counter.prefix || counter.suffix;
    if (!rows_wants(&storage->rows, ONLY(COUNTER)) ||
        (!has_affix && !counters_takes(storage, counter.name)))
        return;
    Names *names = storage->names;
    StoredSeries series = {
        .kind = KIND_COUNTER, .process = counter.process, .thread = counter.thread};
    series.name = has_affix ? names_join(names, counter.prefix ? counter.prefix : "", counter.name,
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
        if (!counters_takes(storage,
                            names_cell(storage->names, series_get(&storage->series, series).name)))
            series = NOT_TAKEN;
        map_put(&storage->cpu_series, map_pair(counter, cpu), series);
    }
    if (series == NOT_TAKEN) {
        rows_widen_bounds(&storage->rows, ts);
        return;
    }
    RowId id;
    StoredRow *row = rows_open(&storage->rows, KIND_COUNTER, ts, series, &id);
    row->integer = value;
    row->owner_type = OWNER_IS_SERIES;
}

void counters_add_gpu_memory(Storage *storage, int32_t pid, int64_t ts, int64_t bytes)
{
    CounterName counter = {.name = TEXT("GPU Memory"), .unit = "B"};
    counter.process = pid ? tasks_process(&storage->tasks, pid) : 0;
    counters_add(storage, counter, ts, bytes);
}
