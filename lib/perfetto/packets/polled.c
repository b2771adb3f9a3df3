#include "perfetto/packets/polled.h"

#include "base/wire.h"
#include "storage/counters.h"

enum { KTHREADD_PID = 2 };

static void parse_process(Storage *storage, const Pb__Process *listed)
{
    Tasks *tasks = &storage->tasks;
    ProcessId parent = tasks_process(tasks, listed->ppid);
    ProcessId id = tasks_process(tasks, listed->pid);
    TrackedProcess *process = &tasks->processes.items[id];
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
                          names_add(storage->names, name), THREAD_NAME_PROCESS_TREE);
    if (listed->n_cmdline == 1)
        name = text_head(name, text_find(name, " "));
    tasks_name_process(tasks, id, names_add(storage->names, name), PROCESS_NAME_SYSTEM);
}

void polled_parse_process_tree(Storage *storage, const SortedPacket *packet)
{
    const Pb__ProcessTree *tree = UNPACK(packet->messages, process_tree, packet->payload);
    for (size_t i = 0; tree && i < tree->n_processes; i++)
        if (tree->processes[i]->n_cmdline > 0)
            parse_process(storage, tree->processes[i]);
    for (size_t i = 0; tree && i < tree->n_threads; i++) {
        const Pb__Thread *listed = tree->threads[i];
        ThreadId thread = tasks_bind(&storage->tasks, listed->tid, listed->tgid);
        if (listed->has_name)
            tasks_name_thread(&storage->tasks, thread,
                              names_add(storage->names, message_text(listed->name)),
                              THREAD_NAME_PROCESS_TREE);
    }
}

static int64_t bytes_of(uint64_t kb)
{
    return (int64_t)(MIN(kb, INT64_MAX >> 10) << 10);
}

void polled_parse_process_stats(Storage *storage, const SortedPacket *packet)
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
    const Pb__ProcessStats *stats = UNPACK(packet->messages, process_stats, packet->payload);
    for (size_t i = 0; stats && i < stats->n_processes; i++) {
        Fields fields;
        fields_decode(&fields, message_text(stats->processes[i]));
        ProcessId process = tasks_process(&storage->tasks, fields_int32(&fields, PID));
        for (uint32_t field = 0; field < COUNT_OF(sizes); field++)
            if (sizes[field] && fields_has(&fields, field))
                counters_add(
                    storage,
                    (CounterName){.name = text_of(sizes[field]), .unit = "B", .process = process},
                    packet->ts, bytes_of(fields_uint(&fields, field)));
        if (fields_has(&fields, OOM_SCORE_ADJ))
            counters_add(storage, (CounterName){.name = TEXT("oom_score_adj"), .process = process},
                         packet->ts, (int64_t)fields_uint(&fields, OOM_SCORE_ADJ));
    }
}

static void parse_meminfo(Storage *storage, int64_t ts, const Pb__Meminfo *line)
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
        counters_add(storage, (CounterName){.name = text_of(names[line->key]), .unit = "B"}, ts,
                     bytes_of(line->value_kb));
}

void polled_parse_sys_stats(Storage *storage, const SortedPacket *packet)
{
    const Pb__SysStats *stats = UNPACK(packet->messages, sys_stats, packet->payload);
    if (!stats)
        return;
    int64_t ts = packet->ts;
    rows_widen_bounds(&storage->rows, ts);
    for (size_t i = 0; i < stats->n_meminfo; i++)
        parse_meminfo(storage, ts, stats->meminfo[i]);
    for (size_t i = 0; i < stats->n_devfreq; i++)
        counters_add(
            storage,
            (CounterName){.name = MESSAGE_TEXT(stats->devfreq[i], name), .suffix = " Frequency"},
            ts, (int64_t)stats->devfreq[i]->value);
    for (uint32_t cpu = 0; cpu < MIN(stats->n_cpufreq_khz, MAX_CPUS); cpu++)
        counters_add_of_cpu(storage, COUNTER_CPU_FREQUENCY, cpu, ts, stats->cpufreq_khz[cpu]);
    for (size_t i = 0; i < stats->n_thermal_zones; i++)
        counters_add(
            storage,
            (CounterName){.name = MESSAGE_TEXT(stats->thermal_zones[i], type), .unit = "C"}, ts,
            (int64_t)stats->thermal_zones[i]->celsius);
    for (size_t i = 0; i < stats->n_gpufreq_mhz; i++)
        counters_add(storage, (CounterName){.name = TEXT("gpufreq"), .unit = "MHz"}, ts,
                     (int64_t)stats->gpufreq_mhz[i]);
}

void polled_parse_gpu_memory(Storage *storage, const SortedPacket *packet)
{
    const Pb__GpuMemory *memory = UNPACK(packet->messages, gpu_memory, packet->payload);
    if (memory)
        counters_add_gpu_memory(storage, (int32_t)memory->pid, packet->ts, (int64_t)memory->size);
}

void polled_tokenize_log(const Token *token)
{
    const Pb__AndroidLog *log = UNPACK(token->messages, android_log, token->packet->payload);
    for (size_t i = 0; log && i < log->n_events; i++) {
        Timestamp time = {.clock = CLOCK_ID_REALTIME, .value = (int64_t)log->events[i]->realtime};
        packet_queue_add_time(token->queue, PAYLOAD_LOG, &time);
    }
}

void polled_parse_log(Storage *storage, const SortedPacket *packet)
{
    rows_widen_bounds(&storage->rows, packet->ts);
}
