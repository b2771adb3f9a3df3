// jankblame -x: a row per slice on one frame's critical path, beside its usual time.
#include <inttypes.h>

#include "android/jank.h"
#include "android/jankblame.h"
#include "tsv/writer.h"

static Text name_of(Timeline *timeline, const Step *step, const SliceCall *call)
{
    if (step->is_slice)
        return thread_slice_name(timeline, &call->slice);
    if (step->times.ns[CAUSE_KNOCK_ON] > 0)
        return TEXT("(earlier frame)");
    return step->phase == FRAME_GPU ? TEXT("(GPU)") : TEXT("(no slice)");
}

typedef struct {
    int64_t over_ns;
    bool has_frame;
} SliceTable;

static int64_t own_time_ns(const SliceCall *call)
{
    int64_t own_ns = 0;
    for (int state = 0; state < STATE_COUNT; state++)
        own_ns += call->state_ns[state];
    return own_ns;
}

static void put_own_time(const SliceCall *call)
{
    int64_t own_ns = own_time_ns(call);
    tsv_put_ms(own_ns);
    for (int state = STATE_RUNNING; state < STATE_COUNT; state++)
        tsv_put_ms_if(own_ns > call->state_ns[STATE_UNRECORDED], call->state_ns[state]);
}

// Whether this is the guilty step or, where none stands out, one that the cause struck.
static bool is_guilty(const Step *step, const JudgedFrame *late)
{
    const Verdict *verdict = &late->verdict;
    if (!late->frame.is_late || verdict->step)
        return verdict->step == step;
    return step->phase == verdict->phase && step->times.ns[cause_booked(verdict->cause)] > 0;
}

static void put_rows(void *context, Engine *engine, const JudgedFrame *late)
{
    const Breakdown *breakdown = &late->breakdown;
    SliceTable *table = context;
    table->has_frame = true;
    tsv_write_header_once(JANKBLAME_SLICE_COLUMNS);
    for (size_t i = 0; i < breakdown->calls.count; i++) {
        const SliceCall *call = &breakdown->calls.items[i];
        const Step *step = &breakdown->steps.items[call->step];
        if (range_ns(call->range) < table->over_ns)
            continue;
        int64_t step_ns = breakdown_total_ns(&step->times);
        int64_t usual_ns = baseline_step_ns(&late->baseline, step->path, BASELINE_ANY_CAUSE);
        tsv_put_int(call->range.ts);
        tsv_put_int(range_ns(call->range));
        tsv_put_string(frame_phase_name(step->phase));
        tsv_put_cell(step->thread ? step->thread->name : TEXT(""));
        tsv_put_uint(call->depth);
        tsv_put_cell(name_of(engine->timeline, step, call));
        put_own_time(call);
        tsv_put_ms(step_ns);
        tsv_put_ms_if(late->baseline.count > 0, usual_ns);
        tsv_put_ms_if(late->baseline.count > 0, step_ns - usual_ns);
        tsv_put_string(is_guilty(step, late) ? cause_name(late->verdict.cause) : "");
        tsv_put_int(late->frame.id);
        tsv_put_int(late->frame.process->pid);
        tsv_put_cell(late->frame.process->name);
        tsv_end_row();
    }
}

void jankblame_write_slices(Timeline *timeline, JankblameOptions options)
{
    SliceTable table = {.over_ns = options.over_ns};
    jank_judge_frames(timeline, (JankOptions){options.process, options.frame, put_rows, &table});
    if (!table.has_frame)
        fail("%s has no frame %" PRId64
             "; take one from the column 'frame' of jankblame or of janksum -f",
             options.process ? options.process : "the trace", options.frame);
}
