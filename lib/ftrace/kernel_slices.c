// The kernel's events that begin and end slices.
#include <inttypes.h>

#include "base/format.h"
#include "ftrace/atrace.h"
#include "ftrace/kernel.h"

void kernel_print(FtraceParser *parser, const KernelEvent *event)
{
    atrace_apply_text(parser, event->ts, event->tid,
                      fields_text(&event->fields, FTRACE_PRINT_TEXT));
}

// The numbers of the fields in a driver's mark, or 0 where it has none.
typedef struct {
    FtraceType event;
    uint32_t pid, name, type, begins, value;
} VendorMark;

static const VendorMark vendor_marks[] = {
    {FTRACE_MDSS_MARK, 1, 2, 0, 3, 0},    {FTRACE_SDE_MARK, 1, 2, 3, 5, 4},
    {FTRACE_DPU_MARK, 1, 4, 5, 0, 6},     {FTRACE_G2D_MARK, 1, 4, 5, 0, 6},
    {FTRACE_MALI_MARK, 2, 1, 3, 0, 4},    {FTRACE_LWIS_MARK, 3, 4, 2, 0, 5},
    {FTRACE_SAMSUNG_MARK, 1, 2, 4, 0, 5},
};

void kernel_vendor_mark(FtraceParser *parser, const KernelEvent *event)
{
    const VendorMark *at = vendor_marks;
    while (at->event != event->type)
        at++;
    const Fields *fields = &event->fields;
    uint64_t value = fields_uint(fields, at->value);
    AtraceMark mark = {.type = (char)fields_uint(fields, at->type),
                       .pid = fields_int32(fields, at->pid),
                       .name = fields_text(fields, at->name),
                       .value = event->type == FTRACE_LWIS_MARK ? (int64_t)value : (int32_t)value};
    if (!mark.type && fields_has(fields, at->begins))
        mark.type = fields_uint(fields, at->begins) ? 'B' : 'E';
    if (!mark.type && event->type == FTRACE_SAMSUNG_MARK && fields_has(fields, at->type))
        mark.type = 'E';
    if (event->type == FTRACE_DPU_MARK && mark.type != 'C')
        mark.pid = 0;
    if (mark.type && strchr("BECI", mark.type))
        atrace_apply(parser, event->ts, event->tid, &mark);
}

void kernel_zero_mark(FtraceParser *parser, const KernelEvent *event)
{
    enum { FLAG = 1, NAME, PID, VALUE, BEGINS = 1, ENDS = 2, COUNTS = 4 };
    const Fields *fields = &event->fields;
    uint64_t flag = fields_uint(fields, FLAG);
    AtraceMark mark = {.type = (char)(flag & BEGINS   ? 'B'
                                      : flag & ENDS   ? 'E'
                                      : flag & COUNTS ? 'C'
                                                      : 0),
                       .pid = fields_int32(fields, PID),
                       .name = fields_text(fields, NAME),
                       .value = (int64_t)fields_uint(fields, VALUE)};
    atrace_apply(parser, event->ts, event->tid, &mark);
}

void kernel_binder_send(FtraceParser *parser, const KernelEvent *event)
{
    enum { DEBUG_ID = 1, TO_THREAD = 4, REPLY, FLAGS = 7, FLAG_ONE_WAY = 1 };
    const Fields *fields = &event->fields;
    BinderKind kind = fields_uint(fields, FLAGS) & FLAG_ONE_WAY ? BINDER_ONE_WAY : BINDER_CALL;
    if (fields_uint(fields, REPLY) == 1) {
        kind = BINDER_REPLY;
        tasks_lookup(&parser->storage->tasks, fields_int32(fields, TO_THREAD));
    }
    if (storage_needs(parser->storage, ONLY(SLICE)))
        binder_send(&parser->binder, event->ts, event->thread,
                    (uint32_t)fields_uint(fields, DEBUG_ID), kind);
}

void kernel_binder_receive(FtraceParser *parser, const KernelEvent *event)
{
    enum { DEBUG_ID = 1 };
    binder_receive(&parser->binder, event->ts, event->thread,
                   (uint32_t)fields_uint(&event->fields, DEBUG_ID));
}

void kernel_binder_command(FtraceParser *parser, const KernelEvent *event)
{
    enum { CMD = 1 };
    binder_command(&parser->binder, event->ts, event->thread,
                   (uint32_t)fields_uint(&event->fields, CMD));
}

void kernel_binder_locked(FtraceParser *parser, const KernelEvent *event)
{
    kernel_end(parser, event);
    slices_add_on_thread(&parser->slices, event->thread, event->ts, ROW_OPEN,
                         TEXT("binder lock held"));
}

void kernel_begin(FtraceParser *parser, const KernelEvent *event)
{
    const char *name = event->type == FTRACE_BINDER_LOCK            ? "binder lock waiting"
                       : event->type == FTRACE_DIRECT_RECLAIM_BEGIN ? "mm_vmscan_direct_reclaim"
                                                                    : "dma_fence_wait";
    slices_add_on_thread(&parser->slices, event->thread, event->ts, ROW_OPEN, text_of(name));
}

void kernel_end(FtraceParser *parser, const KernelEvent *event)
{
    slices_end_on_thread(&parser->slices, event->thread, event->ts);
}

void kernel_work(FtraceParser *parser, const KernelEvent *event)
{
    enum { FUNCTION = 2 };
    char address[FORMAT_ROOM];
    Text name = kernel_function(event, FUNCTION);
    if (!name.data)
        name = (Text){address, (size_t)(format_hex(address, fields_uint(&event->fields, FUNCTION)) -
                                        address)};
    slices_add_on_thread(&parser->slices, event->thread, event->ts, ROW_OPEN, name);
}

void kernel_oom_kill(FtraceParser *parser, const KernelEvent *event)
{
    enum { PID = 1 };
    ThreadId victim = tasks_lookup(&parser->storage->tasks, fields_int32(&event->fields, PID));
    slices_add_on_thread(&parser->slices, victim, event->ts, 0, TEXT("mem.oom_kill"));
}

static void mark_suspend(FtraceParser *parser, int64_t ts, Text track_name, Text name, bool begins)
{
    SliceTrack track = {.key = map_combine(intern_hash(track_name), intern_hash(name)),
                        .name = track_name,
                        .is_flat = true};
    if (begins)
        slices_add(&parser->slices, &track, &(NewSlice){.ts = ts, .dur = ROW_OPEN, .name = name});
    else
        slices_end(&parser->slices, &track, ts, (SliceTag){0});
}

void kernel_suspend(FtraceParser *parser, const KernelEvent *event)
{
    enum { ACTION = 1, VAL, START };
    Text action = fields_text(&event->fields, ACTION);
    // That step begins on one CPU and ends on another, and gives the CPU as its value.
    int32_t value = text_is(action, "timekeeping_freeze") ? 0 : fields_int32(&event->fields, VAL);
    parser->scratch.size = 0;
    buffer_append(&parser->scratch, action);
    buffer_printf(&parser->scratch, "(%" PRId32 ")", value);
    mark_suspend(parser, event->ts, TEXT("Suspend/Resume Latency"), buffer_text(&parser->scratch),
                 fields_uint(&event->fields, START));
}

void kernel_suspend_minimal(FtraceParser *parser, const KernelEvent *event)
{
    enum { START = 1 };
    mark_suspend(parser, event->ts, TEXT("Suspend/Resume Minimal"), TEXT("Suspended"),
                 fields_uint(&event->fields, START));
}
