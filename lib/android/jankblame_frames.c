// jankblame: a row per late frame.
#include "android/jank.h"
#include "android/jank_evidence.h"
#include "android/jankblame.h"
#include "blame/evidence.h"
#include "tsv/writer.h"

static void put_row(void *context, Engine *engine, const JudgedFrame *late)
{
    static const char *const sides[] = {"", "app", "compositor"};
    Buffer *evidence = context;
    const Frame *frame = &late->frame;
    const Verdict *verdict = &late->verdict;
    const Slice *slice = verdict_slice(verdict);
    tsv_write_header_once(JANKBLAME_COLUMNS);
    tsv_put_int(frame->id);
    tsv_put_int(frame->range.ts);
    tsv_put_int(frame->process->pid);
    tsv_put_cell(frame->process->name);
    tsv_put_cell(buffer_text(&frame->type_names));
    tsv_put_ms_if(!frame->is_cut, range_ns(frame->range));
    tsv_put_ms_if(frame->has_budget, frame->budget_ns);
    tsv_put_ms_if(frame->has_budget, frame->overrun_ns);
    tsv_put_string(sides[late->side]);
    tsv_put_string(frame_phase_name(verdict->phase));
    tsv_put_cell(verdict->thread ? verdict->thread->name : TEXT(""));
    tsv_put_cell(evidence_slice_name(engine, slice));
    tsv_put_ms_if(slice, verdict->own_ns);
    tsv_put_ms_if(slice && verdict->has_peers, verdict->usual_ns);
    tsv_put_string(cause_state(verdict->cause));
    tsv_put_string(cause_name(verdict->cause));
    tsv_put_cell(timeline_text(engine->timeline, verdict->culprit));
    tsv_put_fixed(verdict->explained_pct, 1);
    evidence->size = 0;
    jank_evidence_append(evidence, engine, late);
    tsv_put_cell(buffer_text(evidence));
    tsv_put_int(late->origin_id);
    tsv_end_row();
}

void jankblame_write_frames(Timeline *timeline, const char *process)
{
    Buffer evidence = {0};
    jank_judge_frames(timeline, (JankOptions){process, NO_TOKEN, put_row, &evidence});
    tsv_write_header_once(JANKBLAME_COLUMNS);
    buffer_free(&evidence);
}
