// jankblame: a row per late frame.
#include "android/jank.h"
#include "android/jank_evidence.h"
#include "android/jankblame.h"
#include "blame/chain.h"
#include "blame/evidence.h"
#include "tsv/writer.h"

typedef struct {
    bool is_visible_only;
    size_t unseen;
    Buffer cell;
} FrameTable;

static void put_row(void *context, Engine *engine, const JudgedFrame *late)
{
    static const char *const sides[] = {"", "app", "compositor"};
    FrameTable *table = context;
    Buffer *cell = &table->cell;
    const Frame *frame = &late->frame;
    const Verdict *verdict = &late->verdict;
    const Slice *slice = verdict_slice(verdict);
    // A knock-on frame is charged to the slice that held it up.
    bool is_held_up = verdict->cause == CAUSE_KNOCK_ON && late->origin.thread;
    const Slice *named = is_held_up ? &late->origin.slice : slice;
    const Thread *thread = is_held_up ? late->origin.thread : verdict->thread;
    table->unseen += table->is_visible_only && !frame->is_seen;
    if (table->is_visible_only && frame->skipped == 0)
        return;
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
    tsv_put_cell(evidence_slice_name(engine, named));
    tsv_put_ms_if(slice, verdict->own_ns);
    tsv_put_ms_if(slice && verdict->has_peers, verdict->usual_ns);
    tsv_put_string(verdict_state(verdict));
    tsv_put_string(cause_name(verdict->cause));
    tsv_put_cell(timeline_text(engine->timeline, verdict->culprit));
    tsv_put_fixed(verdict->explained_pct, 1);
    cell->size = 0;
    jank_evidence_append(cell, engine, late);
    tsv_put_cell(buffer_text(cell));
    tsv_put_int(late->origin.id);
    tsv_put_int_or_none(frame->is_seen ? frame->skipped > 0 : ROW_NONE);
    cell->size = 0;
    chain_append(cell, engine, &verdict->suspect.share);
    tsv_put_cell(buffer_text(cell));
    tsv_put_int_or_none(thread ? thread->tid : ROW_NONE);
    tsv_put_int_or_none(named ? named->range.ts : ROW_NONE);
    tsv_end_row();
}

void jankblame_write_frames(Timeline *timeline, JankblameOptions options)
{
    FrameTable table = {.is_visible_only = options.is_visible_only};
    jank_judge_frames(timeline, (JankOptions){options.process, NO_TOKEN, put_row, &table});
    tsv_write_header_once(JANKBLAME_COLUMNS);
    jank_warn_unseen(table.unseen);
    buffer_free(&table.cell);
}
