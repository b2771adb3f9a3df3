#include "perfetto/model/counters.h"

#include "perfetto/trace.h"

void counters_add(Trace *trace, Counter counter, int64_t ts, int64_t value)
{
    rows_widen_bounds(&trace->rows, ts);
    if (!rows_wants(&trace->rows, ONLY(COUNTER)))
        return;
    Names *names = &trace->names;
    Series series = {.kind = KIND_COUNTER, .process = counter.process, .thread = counter.thread};
    series.name = counter.prefix || counter.suffix
                      ? names_join(names, counter.prefix ? counter.prefix : "", counter.name,
                                   counter.suffix ? counter.suffix : "")
                      : names_add(names, counter.name);
    series.unit = counter.unit ? names_add(names, text_of(counter.unit)) : 0;
    rows_add(&trace->rows,
             series_integer(KIND_COUNTER, series_add(&trace->series, series), ts, value));
}

static SeriesId add_cpu_series(Trace *trace, CpuCounter counter, uint32_t cpu)
{
    Names *names = &trace->names;
    Series series = {.kind = KIND_COUNTER, .cpu = names_number(names, cpu)};
    if (counter == COUNTER_CPU_MAX || counter == COUNTER_CPU_MIN)
        series.name =
            names_join(names, "Cpu ", names_cell(names, series.cpu),
                       counter == COUNTER_CPU_MAX ? " Max Freq Limit" : " Min Freq Limit");
    else
        series.name =
            names_add(names, counter == COUNTER_CPU_IDLE ? TEXT("cpuidle") : TEXT("cpufreq"));
    series.unit = counter == COUNTER_CPU_IDLE ? 0 : names_add(names, TEXT("kHz"));
    return series_add(&trace->series, series);
}

void counters_add_of_cpu(Trace *trace, CpuCounter counter, uint32_t cpu, int64_t ts, uint32_t value)
{
    if (counter == COUNTER_CPU_FREQUENCY)
        cpus_note_frequency(&trace->cpus, cpu, ts, value);
    SeriesId series = map_get(&trace->counters.of_cpus, map_pair(counter, cpu));
    if (series == MAP_ABSENT) {
        series = add_cpu_series(trace, counter, cpu);
        map_put(&trace->counters.of_cpus, map_pair(counter, cpu), series);
    }
    RowId id;
    rows_open(&trace->rows, KIND_COUNTER, ts, series, &id)->integer = value;
}

void counters_free(Counters *counters)
{
    map_free(&counters->of_cpus);
    map_free(&counters->address_spaces);
}
