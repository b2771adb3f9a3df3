// jankblame: a row per late frame.
#include "jank/blame.h"
#include "jank/evidence.h"
#include "jank/put.h"
#include "jank/tables.h"

typedef struct {
    JankHeader header;
    Buffer evidence;
} Table;

static void put_row(void *context, const JankCase *late, const JankVerdict *verdict,
                    JankBaseline baseline)
{
    Table *table = context;
    const JankFrame *frame = &late->frame;
    bool has_slice = verdict->slice.size > 0;
    jank_put_header(&table->header);
    tsv_put_int(frame->id);
    tsv_put_int(frame->range.ts);
    tsv_put_int(frame->process->pid);
    tsv_put_cell(late->process);
    tsv_put_cell(buffer_text(&frame->type_names));
    jank_put_ms_if(!frame->is_cut, frame->range.end - frame->range.ts);
    jank_put_ms_if(frame->has_budget, frame->budget_ns);
    jank_put_ms_if(frame->has_budget, frame->overrun_ns);
    tsv_put_string(jank_side_name(verdict->side));
    tsv_put_string(jank_phase_name(verdict->phase));
    tsv_put_cell(verdict->thread);
    tsv_put_cell(verdict->slice);
    jank_put_ms_if(has_slice, verdict->own_ns);
    jank_put_ms_if(has_slice && baseline.count > 0, verdict->usual_ns);
    tsv_put_string(jank_cause_state(verdict->cause));
    tsv_put_string(jank_cause_name(verdict->cause));
    tsv_put_cell(verdict->culprit);
    tsv_put_fixed(verdict->explained_pct, 1);
    table->evidence.size = 0;
    jank_evidence_write(&table->evidence, late, verdict);
    tsv_put_cell(buffer_text(&table->evidence));
    tsv_put_int(verdict->origin_id);
    tsv_end_row();
}

void jank_write_late_frames(Words files, const char *process)
{
    Table table = {
        .header.columns =
            "frame ts pid process jank_type dur_ms budget_ms overrun_ms side phase "
            "thread slice slice_ms usual_ms state cause culprit explained_pct evidence origin"};
    jank_blame_frames(files, (JankBlameOptions){process, JANK_NO_TOKEN, put_row, &table});
    jank_put_header(&table.header);
    buffer_free(&table.evidence);
}
