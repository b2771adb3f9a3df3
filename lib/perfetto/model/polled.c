#include "perfetto/model/polled.h"

#include "perfetto/trace.h"
#include "perfetto/wire/wire.h"

enum { KTHREADD_PID = 2 };

static void apply_process(Trace *trace, const Pb__Process *listed)
{
    Tasks *tasks = &trace->tasks;
    ProcessId parent = tasks_process(tasks, listed->ppid);
    ProcessId id = tasks_process(tasks, listed->pid);
    Process *process = &tasks->processes.items[id];
    process->parent = process->parent ? process->parent : parent;
    process->uid = listed->has_uid ? listed->uid : process->uid;
    process->has_uid |= listed->has_uid != 0;

    Text name = message_text(listed->cmdline[0]);
    // A worker's name ends in the queue that it happens to serve.
    bool is_worker = listed->ppid == KTHREADD_PID && text_starts_with(name, "kworker/");
    if (is_worker)
        name = text_head(name, MIN(text_find(name, "+"), text_find(name, "-")));
    if (is_worker || listed->cmdline_is_comm)
        tasks_name_thread(tasks, tasks_bind(tasks, listed->pid, listed->pid),
                          names_add(&trace->names, name), THREAD_NAME_PROCESS_TREE);
    if (listed->n_cmdline == 1)
        name = text_head(name, text_find(name, " "));
    tasks_name_process(tasks, id, names_add(&trace->names, name), PROCESS_NAME_SYSTEM);
}

void polled_apply_process_tree(Trace *trace, const Delivery *delivery)
{
    const Pb__ProcessTree *tree = UNPACK(&trace->messages, process_tree, delivery->payload);
    for (size_t i = 0; tree && i < tree->n_processes; i++)
        if (tree->processes[i]->n_cmdline > 0)
            apply_process(trace, tree->processes[i]);
    for (size_t i = 0; tree && i < tree->n_threads; i++) {
        const Pb__Thread *listed = tree->threads[i];
        ThreadId thread = tasks_bind(&trace->tasks, listed->tid, listed->tgid);
        if (listed->has_name)
            tasks_name_thread(&trace->tasks, thread,
                              names_add(&trace->names, message_text(listed->name)),
                              THREAD_NAME_PROCESS_TREE);
    }
}

static int64_t bytes_of(uint64_t kb)
{
    return (int64_t)(MIN(kb, INT64_MAX >> 10) << 10);
}

void polled_apply_process_stats(Trace *trace, const Delivery *delivery)
{
    enum { PID = 1, OOM_SCORE_ADJ = 10 };
    static const char *const sizes[] = {[2] = "mem.virt",       "mem.rss",
                                        "mem.rss.anon",         "mem.rss.file",
                                        "mem.rss.shmem",        "mem.swap",
                                        "mem.locked",           "mem.rss.watermark",
                                        [16] = "mem.smaps.rss", "mem.smaps.pss",
                                        "mem.smaps.pss.anon",   "mem.smaps.pss.file",
                                        "mem.smaps.pss.shmem",  [23] = "mem.smaps.swap.pss",
                                        "mem.dmabuf_rss"};
    const Pb__ProcessStats *stats = UNPACK(&trace->messages, process_stats, delivery->payload);
    for (size_t i = 0; stats && i < stats->n_processes; i++) {
        Fields fields;
        fields_decode(&fields, message_text(stats->processes[i]));
        ProcessId process = tasks_process(&trace->tasks, fields_int32(&fields, PID));
        for (uint32_t field = 0; field < COUNT_OF(sizes); field++)
            if (sizes[field] && fields_has(&fields, field))
                counters_add(
                    trace,
                    (Counter){.name = text_of(sizes[field]), .unit = "B", .process = process},
                    delivery->ts, bytes_of(fields_uint(&fields, field)));
        if (fields_has(&fields, OOM_SCORE_ADJ))
            counters_add(trace, (Counter){.name = TEXT("oom_score_adj"), .process = process},
                         delivery->ts, (int64_t)fields_uint(&fields, OOM_SCORE_ADJ));
    }
}

static void apply_meminfo(Trace *trace, int64_t ts, const Pb__Meminfo *line)
{
    static const char *const names[] = {NULL,
                                        "MemTotal",
                                        "MemFree",
                                        "MemAvailable",
                                        "Buffers",
                                        "Cached",
                                        "SwapCached",
                                        "Active",
                                        "Inactive",
                                        "Active(anon)",
                                        "Inactive(anon)",
                                        "Active(file)",
                                        "Inactive(file)",
                                        "Unevictable",
                                        "Mlocked",
                                        "SwapTotal",
                                        "SwapFree",
                                        "Dirty",
                                        "Writeback",
                                        "AnonPages",
                                        "Mapped",
                                        "Shmem",
                                        "Slab",
                                        "SReclaimable",
                                        "SUnreclaim",
                                        "KernelStack",
                                        "PageTables",
                                        "CommitLimit",
                                        "Committed_AS",
                                        "VmallocTotal",
                                        "VmallocUsed",
                                        "VmallocChunk",
                                        "CmaTotal",
                                        "CmaFree",
                                        "Gpu",
                                        "Zram",
                                        "Misc",
                                        "ION_heap",
                                        "ION_heap_pool"};
    if (line->key > 0 && line->key < COUNT_OF(names))
        counters_add(trace, (Counter){.name = text_of(names[line->key]), .unit = "B"}, ts,
                     bytes_of(line->value_kb));
}

void polled_apply_sys_stats(Trace *trace, const Delivery *delivery)
{
    const Pb__SysStats *stats = UNPACK(&trace->messages, sys_stats, delivery->payload);
    if (!stats)
        return;
    int64_t ts = delivery->ts;
    rows_widen_bounds(&trace->rows, ts);
    for (size_t i = 0; i < stats->n_meminfo; i++)
        apply_meminfo(trace, ts, stats->meminfo[i]);
    for (size_t i = 0; i < stats->n_devfreq; i++)
        counters_add(
            trace, (Counter){.name = MESSAGE_TEXT(stats->devfreq[i], name), .suffix = " Frequency"},
            ts, (int64_t)stats->devfreq[i]->value);
    for (uint32_t cpu = 0; cpu < MIN(stats->n_cpufreq_khz, MAX_CPUS); cpu++)
        counters_add_of_cpu(trace, COUNTER_CPU_FREQUENCY, cpu, ts, stats->cpufreq_khz[cpu]);
    for (size_t i = 0; i < stats->n_thermal_zones; i++)
        counters_add(trace,
                     (Counter){.name = MESSAGE_TEXT(stats->thermal_zones[i], type), .unit = "C"},
                     ts, (int64_t)stats->thermal_zones[i]->celsius);
    for (size_t i = 0; i < stats->n_gpufreq_mhz; i++)
        counters_add(trace, (Counter){.name = TEXT("gpufreq"), .unit = "MHz"}, ts,
                     (int64_t)stats->gpufreq_mhz[i]);
}

void polled_read_log(Trace *trace, const Arrival *arrival)
{
    const Pb__AndroidLog *log = UNPACK(&trace->messages, android_log, arrival->packet->payload);
    for (size_t i = 0; log && i < log->n_events; i++) {
        Moment moment = {.clock = CLOCK_ID_REALTIME, .value = (int64_t)log->events[i]->realtime};
        backlog_add_time(trace, PAYLOAD_LOG, &moment);
    }
}

void polled_apply_log(Trace *trace, const Delivery *delivery)
{
    rows_widen_bounds(&trace->rows, delivery->ts);
}
