// jankblame -x: a row per slice on one frame's route, beside its usual time.
#include <inttypes.h>

#include "jank/blame.h"
#include "jank/put.h"
#include "jank/tables.h"

static Text name_of(const JankProfile *profile, const JankCall *call)
{
    const JankStep *step = &profile->steps.items[call->step];
    if (step->is_slice)
        return jank_profile_name(profile, call->name);
    if (step->times.ns[JANK_CAUSE_KNOCK_ON] > 0)
        return TEXT("(earlier frame)");
    return step->phase == JANK_PHASE_GPU ? TEXT("(GPU)") : TEXT("(no slice)");
}

static void put_own_time(const JankCall *call)
{
    int64_t own_ns = 0;
    for (int state = 0; state < JANK_STATE_COUNT; state++)
        own_ns += call->state_ns[state];
    tsv_put_ms(own_ns);
    for (int state = JANK_STATE_RUNNING; state < JANK_STATE_COUNT; state++)
        jank_put_ms_if(own_ns > call->state_ns[JANK_STATE_UNRECORDED], call->state_ns[state]);
}

// Whether this is the guilty step or, where none stands out, one that the cause struck.
static bool is_guilty(const JankStep *step, const JankVerdict *verdict)
{
    if (!verdict || verdict->step)
        return verdict && verdict->step == step;
    return step->phase == verdict->phase && step->times.ns[jank_cause_booked(verdict->cause)] > 0;
}

static void put_rows(void *context, const JankCase *late, const JankVerdict *verdict,
                     JankBaseline baseline)
{
    const JankProfile *profile = &late->profile;
    jank_put_header(context);
    for (size_t i = 0; i < profile->calls.count; i++) {
        const JankCall *call = &profile->calls.items[i];
        const JankStep *step = &profile->steps.items[call->step];
        int64_t step_ns = jank_times_total(&step->times);
        int64_t usual_ns = jank_baseline_step_ns(baseline, step->path, JANK_ANY_CAUSE);
        tsv_put_int(call->range.ts);
        tsv_put_int(call->range.end - call->range.ts);
        tsv_put_string(jank_phase_name(step->phase));
        tsv_put_cell(step->thread);
        tsv_put_uint(call->depth);
        tsv_put_cell(name_of(profile, call));
        put_own_time(call);
        tsv_put_ms(step_ns);
        jank_put_ms_if(baseline.count > 0, usual_ns);
        jank_put_ms_if(baseline.count > 0, step_ns - usual_ns);
        tsv_put_string(is_guilty(step, verdict) ? jank_cause_name(verdict->cause) : "");
        tsv_put_int(late->frame.id);
        tsv_put_int(late->frame.process->pid);
        tsv_put_cell(late->process);
        tsv_end_row();
    }
}

void jank_write_slices(Words files, const char *process, int64_t frame)
{
    JankHeader header = {.columns = "ts dur phase thread depth slice own_ms running_ms runnable_ms "
                                    "sleeping_ms uninterruptible_ms slice_ms usual_ms excess_ms "
                                    "cause frame pid process"};
    jank_blame_frames(files, (JankBlameOptions){process, frame, put_rows, &header});
    if (!header.is_written)
        fail("%s has no frame %" PRId64 "; take one from the column 'frame' of jankblame or of "
             "janksum -f",
             process ? process : "the trace", frame);
}
