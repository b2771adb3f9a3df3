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

// A thread may change memory that is not its own, or no longer is, as it exits. Such memory is
// known only by its address space.
static ThreadId memory_owner(FtraceParser *parser, ThreadId thread, uint64_t space, bool is_own)
{
    const Tasks *tasks = &parser->storage->tasks;
    if (is_own) {
        map_put(&parser->address_spaces, space, thread);
        return thread;
    }
    ThreadId owner = map_get(&parser->address_spaces, space);
    if (owner != MAP_ABSENT && tasks_is_alive(tasks, &tasks->threads.items[owner]))
        return owner;
    map_remove(&parser->address_spaces, space);
    return 0;
}

typedef struct {
    uint32_t member, size, curr, mm_id;
} RssFields;

void kernel_rss(FtraceParser *parser, const KernelEvent *event)
{
    static const char *const names[] = {"mem.rss.file", "mem.rss.anon", "mem.swap",
                                        "mem.rss.shmem"};
    static const RssFields plain = {.member = 1, .size = 2, .curr = 3, .mm_id = 4};
    static const RssFields throttled = {.curr = 1, .member = 2, .mm_id = 3, .size = 4};
    const RssFields *field = event->type == FTRACE_RSS_STAT ? &plain : &throttled;
    uint32_t member = uint32_of(event, field->member);
    int64_t size = int64_of(event, field->size);
    if (member >= COUNT_OF(names) || size < 0)
        return;
    CounterName counter = {.name = text_of(names[member]), .unit = "B", .thread = event->thread};
    if (fields_has(&event->fields, field->mm_id) && fields_has(&event->fields, field->curr))
        counter.thread =
            memory_owner(parser, event->thread, fields_uint(&event->fields, field->mm_id),
                         fields_uint(&event->fields, field->curr));
    if (counter.thread)
        counters_add(parser->storage, counter, event->ts, size);
}

void kernel_gpu_memory(FtraceParser *parser, const KernelEvent *event)
{
    enum { PID = 2, SIZE };
    int32_t pid = fields_int32(&event->fields, PID);
    // A worker may free it after the process has gone, which must not bring that back.
    if (pid == 0 || tasks_find(&parser->storage->tasks, pid))
        counters_add_gpu_memory(parser->storage, pid, event->ts, int64_of(event, SIZE));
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
