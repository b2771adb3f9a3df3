// The kernel's events that give counters.
#include "ftrace/kernel.h"
#include "storage/counters.h"

static uint32_t uint32_of(const KernelEvent *event, uint32_t field)
{
    return (uint32_t)fields_uint(&event->fields, field);
}

static int64_t int64_of(const KernelEvent *event, uint32_t field)
{
    return (int64_t)fields_uint(&event->fields, field);
}

void kernel_cpu_state(FtraceParser *parser, const KernelEvent *event)
{
    enum { STATE = 1, CPU_ID };
    CpuCounter counter = event->type == FTRACE_CPU_IDLE ? COUNTER_CPU_IDLE : COUNTER_CPU_FREQUENCY;
    counters_add_of_cpu(parser->storage, counter, uint32_of(event, CPU_ID), event->ts,
                        uint32_of(event, STATE));
}

void kernel_cpu_limits(FtraceParser *parser, const KernelEvent *event)
{
    enum { MIN_FREQ = 1, MAX_FREQ, CPU_ID };
    uint32_t cpu = uint32_of(event, CPU_ID);
    counters_add_of_cpu(parser->storage, COUNTER_CPU_MAX, cpu, event->ts,
                        uint32_of(event, MAX_FREQ));
    counters_add_of_cpu(parser->storage, COUNTER_CPU_MIN, cpu, event->ts,
                        uint32_of(event, MIN_FREQ));
}

void kernel_gpu_frequency(FtraceParser *parser, const KernelEvent *event)
{
    enum { KGSL_MHZ = 1, KHZ = 2 };
    int64_t khz = event->type == FTRACE_GPU_FREQUENCY ? uint32_of(event, KHZ)
                                                      : (int64_t)uint32_of(event, KGSL_MHZ) * 1000;
    counters_add(parser->storage, (CounterName){.name = TEXT("gpufreq"), .unit = "kHz"}, event->ts,
                 khz);
}

// Drivers differ in their unit, so these two have none.
void kernel_devfreq(FtraceParser *parser, const KernelEvent *event)
{
    enum { DEV_NAME = 1, FREQ };
    Text name = fields_text(&event->fields, DEV_NAME);
    size_t start = text_find(name, "devfreq_");
    if (start != TEXT_NOT_FOUND)
        name = text_from(name, start + strlen("devfreq_"));
    counters_add(parser->storage, (CounterName){.prefix = "devfreq_", .name = name}, event->ts,
                 int64_of(event, FREQ));
}

void kernel_clock_rate(FtraceParser *parser, const KernelEvent *event)
{
    enum { NAME = 1, STATE };
    CounterName counter = {.name = fields_text(&event->fields, NAME), .suffix = " Frequency"};
    counters_add(parser->storage, counter, event->ts, int64_of(event, STATE));
}

void kernel_temperature(FtraceParser *parser, const KernelEvent *event)
{
    enum { TEMP = 2, THERMAL_ZONE = 4 };
    CounterName counter = {
        .name = fields_text(&event->fields, THERMAL_ZONE), .suffix = " Temperature", .unit = "mC"};
    counters_add(parser->storage, counter, event->ts, fields_int32(&event->fields, TEMP));
}

void kernel_cooling(FtraceParser *parser, const KernelEvent *event)
{
    enum { TARGET = 1, TYPE };
    CounterName counter = {.name = fields_text(&event->fields, TYPE), .suffix = " Cooling Device"};
    counters_add(parser->storage, counter, event->ts, int64_of(event, TARGET));
}

// A thread may change another process's memory, which is known only by its address space.
static ThreadId memory_owner(FtraceParser *parser, const KernelEvent *event)
{
    enum { CURR = 3, MM_ID };
    Map *owners = &parser->address_spaces;
    uint64_t space = fields_uint(&event->fields, MM_ID);
    if (!fields_has(&event->fields, MM_ID) || !fields_has(&event->fields, CURR))
        return event->thread;
    if (fields_uint(&event->fields, CURR)) {
        map_put(owners, space, event->thread);
        return event->thread;
    }
    ThreadId owner = map_get(owners, space);
    if (owner != MAP_ABSENT && owner != event->thread &&
        tasks_is_alive(&parser->storage->tasks, &parser->storage->tasks.threads.items[owner]))
        return owner;
    map_remove(owners, space);
    return 0;
}

void kernel_rss(FtraceParser *parser, const KernelEvent *event)
{
    enum { MEMBER = 1, SIZE };
    static const char *const names[] = {"mem.rss.file", "mem.rss.anon", "mem.swap",
                                        "mem.rss.shmem"};
    uint32_t member = uint32_of(event, MEMBER);
    if (member >= COUNT_OF(names) || int64_of(event, SIZE) < 0)
        return;
    CounterName counter = {
        .name = text_of(names[member]), .unit = "B", .thread = memory_owner(parser, event)};
    if (counter.thread)
        counters_add(parser->storage, counter, event->ts, int64_of(event, SIZE));
}

void kernel_oom_score(FtraceParser *parser, const KernelEvent *event)
{
    enum { OOM_SCORE_ADJ = 2, PID };
    CounterName counter = {
        .name = TEXT("oom_score_adj"),
        .thread = tasks_lookup(&parser->storage->tasks, fields_int32(&event->fields, PID))};
    // The kernel's value is a short, which some recorders did not sign-extend.
    counters_add(parser->storage, counter, event->ts,
                 (int16_t)fields_int32(&event->fields, OOM_SCORE_ADJ));
}
