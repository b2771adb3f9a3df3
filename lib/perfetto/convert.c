#include "perfetto/convert.h"

#include "perfetto/container.h"
#include "perfetto/order/replay.h"
#include "perfetto/table/print.h"
#include "perfetto/trace.h"

static void trace_free(Trace *trace)
{
    messages_free(&trace->messages);
    clocks_free(&trace->clocks);
    interned_free(&trace->interned);
    sequences_free(&trace->sequences);
    sessions_free(&trace->sessions);
    losses_free(&trace->losses);
    device_free(&trace->device);
    cpus_free(&trace->cpus);
    tasks_free(&trace->tasks);
    sched_free(&trace->sched);
    slices_free(&trace->slices);
    binder_free(&trace->binder);
    counters_free(&trace->counters);
    frames_free(&trace->frames);
    gpu_free(&trace->gpu);
    rails_free(&trace->rails);
    power_free(&trace->power);
    tracks_free(&trace->tracks);
    stacks_free(&trace->stacks);
    names_free(&trace->names);
    intern_free(&trace->series);
    rows_free(&trace->rows);
    buffer_free(&trace->cells);
    buffer_free(&trace->scratch);
    free(trace);
}

void convert_trace(Input *const *inputs, size_t count, const Layout *layout, TimeRange range,
                   int threads)
{
    // Rows of every kind count for the bounds of the trace.
    bool needs_bounds = layout->kinds & ONLY(META) || range.from_ns > 0 || range.to_ns < INT64_MAX;
    Trace *trace = NEW(Trace);
    trace->needed = needs_bounds ? ALL_KINDS : layout->kinds;
    trace->rows = rows_make(layout->kinds, threads);
    tasks_start(&trace->tasks, &trace->names);

    for (size_t i = 0; i < count; i++) {
        trace->name = inputs[i]->name;
        container_read(trace, inputs[i]);
    }
    backlog_finish(trace);
    replay(trace, threads);
    backlog_free(&trace->backlog);
    losses_finish(trace);
    cpus_find_clusters(&trace->cpus);

    print_table(trace, layout, range);
    trace_free(trace);
}
