// jankblame -g cause: a row per process, cause, slice and culprit, worst first.
#include "android/jank.h"
#include "android/jankblame.h"
#include "blame/evidence.h"
#include "timeline/fold.h"
#include "tsv/writer.h"

typedef struct {
    struct {
        int64_t ts;
        Name process, pattern, culprit;
        uint32_t cause;
    } key;
    Text process, slice, culprit;
    int64_t frames, overrun_ns;
    bool has_overrun;
} CauseGroup;

typedef struct {
    int64_t every_ns;
    bool is_visible_only;
    size_t unseen;
    KEYED(CauseGroup) groups;
    ARRAY(CauseGroup) origins; // by stream: what the frames that follow a late one are charged to
} CauseTable;

static CauseGroup group_of(Engine *engine, const JudgedFrame *late)
{
    Timeline *timeline = engine->timeline;
    Text slice = timeline_text(
        timeline,
        timeline_name(timeline, evidence_slice_name(engine, verdict_slice(&late->verdict))));
    engine->text.size = 0;
    fold_name(&engine->text, slice);
    Text process = late->frame.process->name;
    return (CauseGroup){.key = {0, timeline_name(timeline, process),
                                timeline_name(timeline, buffer_text(&engine->text)),
                                late->verdict.culprit, late->verdict.cause},
                        .process = process,
                        .slice = slice,
                        .culprit = timeline_text(timeline, late->verdict.culprit)};
}

static void add_frame(void *context, Engine *engine, const JudgedFrame *late)
{
    CauseTable *table = context;
    const Frame *frame = &late->frame;
    CauseGroup *origin = ARRAY_AT(&table->origins, frame_stream(frame));
    if (late->origin.id == frame->id)
        *origin = group_of(engine, late);
    table->unseen += table->is_visible_only && !frame->is_seen;
    if (table->is_visible_only && frame->skipped == 0)
        return;
    if (table->every_ns)
        origin->key.ts = range_interval_ts(
            frame->range.ts, source_origin_ts(engine->timeline->source), table->every_ns);
    CauseGroup *group = KEYED_AT(&table->groups, origin);
    if (!text_equal(group->slice, origin->slice))
        group->slice = timeline_text(engine->timeline, group->key.pattern);
    group->frames++;
    group->has_overrun |= frame->has_budget;
    if (frame->has_budget && frame->overrun_ns > 0)
        group->overrun_ns =
            MIN(group->overrun_ns, INT64_MAX - frame->overrun_ns) + frame->overrun_ns;
}

static int worst_first(const void *left, const void *right)
{
    const CauseGroup *a = left;
    const CauseGroup *b = right;
    return FIRST_ORDER(COMPARE(a->key.ts, b->key.ts), COMPARE(b->overrun_ns, a->overrun_ns),
                       COMPARE(b->frames, a->frames), text_compare(a->process, b->process),
                       COMPARE(a->key.cause, b->key.cause), text_compare(a->slice, b->slice),
                       text_compare(a->culprit, b->culprit));
}

void jankblame_write_causes(Timeline *timeline, JankblameOptions options)
{
    int64_t every_ns = options.every_ns;
    CauseTable table = {.every_ns = every_ns, .is_visible_only = options.is_visible_only};
    jank_judge_frames(timeline, (JankOptions){options.process, NO_TOKEN, add_frame, &table});
    jank_warn_unseen(table.unseen);
    ARRAY_SORT(&table.groups, worst_first);
    tsv_write_header(every_ns ? JANKBLAME_CAUSE_COLUMNS " ts" : JANKBLAME_CAUSE_COLUMNS);
    for (size_t i = 0; i < table.groups.count; i++) {
        const CauseGroup *group = &table.groups.items[i];
        tsv_put_cell(group->process);
        tsv_put_string(cause_name((Cause)group->key.cause));
        tsv_put_cell(group->slice);
        tsv_put_cell(group->culprit);
        tsv_put_int(group->frames);
        tsv_put_ms_if(group->has_overrun, group->overrun_ns);
        if (every_ns)
            tsv_put_int(group->key.ts);
        tsv_end_row();
    }
    KEYED_FREE(&table.groups);
    free(table.origins.items);
}
