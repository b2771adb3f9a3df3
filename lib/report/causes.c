#include "report/causes.h"

#include "base/keyed.h"
#include "timeline/fold.h"

// The frames that one cause made late, with those that they held up.
typedef struct {
    struct {
        const char *cause, *pattern, *culprit;
    } key;
    const char *slice;
    size_t frames, visible;
    double overrun_ms;
} JankGroup;

static int most_visible_first(const void *left, const void *right)
{
    const JankGroup *a = left;
    const JankGroup *b = right;
    return FIRST_ORDER(COMPARE(b->visible, a->visible), COMPARE(b->overrun_ms, a->overrun_ms),
                       COMPARE(b->frames, a->frames), strcmp(a->key.cause, b->key.cause),
                       strcmp(a->slice, b->slice), strcmp(a->key.culprit, b->key.culprit));
}

static JankGroup group_of(NightlyJob *job, const NightRow *frame)
{
    Buffer pattern = {0};
    fold_name(&pattern, night_text(frame, "slice"));
    JankGroup group = {{job_keep(job, night_text(frame, "cause")),
                        job_keep(job, buffer_text(&pattern)),
                        job_keep(job, night_text(frame, "culprit"))},
                       .slice = job_keep(job, night_text(frame, "slice"))};
    buffer_free(&pattern);
    return group;
}

Sheet causes_sum(NightlyJob *job, const NightTable *jank)
{
    KEYED(JankGroup) groups = {0};
    Intern ids = {0};
    ARRAY(JankGroup) group_of_id = {0};
    bool knows_visible = false;
    for (const NightRow *frame = jank->rows.items; frame < ARRAY_END(&jank->rows); frame++) {
        Text origin = night_text(frame, "origin");
        Text own = night_text(frame, "frame");
        const char *id =
            job_format(job, "%s\t%s\t%s", frame->table->run->name, night_text(frame, "pid").data,
                       (origin.size > 0 ? origin : own).data);
        uint32_t place = intern_add(&ids, text_of(id));
        JankGroup *first = ARRAY_AT(&group_of_id, place);
        if (!first->slice)
            *first = group_of(job, frame);
        JankGroup *group = KEYED_AT(&groups, first);
        if (group->slice != first->slice)
            group->slice = group->key.pattern;
        group->frames++;
        group->visible += night_number(frame, "visible") == 1;
        group->overrun_ms += fmax(night_number(frame, "overrun_ms"), 0);
        knows_visible |= night_text(frame, "visible").size > 0;
    }
    ARRAY_SORT(&groups, most_visible_first);
    Buffer table = {0};
    buffer_append(&table, TEXT("frames\tcause\tslice\tculprit\tvisible\toverrun_ms\n"));
    for (const JankGroup *group = groups.items; group < ARRAY_END(&groups); group++)
        buffer_printf(&table, "%zu\t%s\t%s\t%s\t%s\t%s\n", group->frames, group->key.cause,
                      group->slice, group->key.culprit,
                      knows_visible ? job_format(job, "%zu", group->visible) : "",
                      group->overrun_ms > 0 ? job_format(job, "%.3f", group->overrun_ms) : "");
    KEYED_FREE(&groups);
    intern_free(&ids);
    free(group_of_id.items);
    return page_sheet(&table);
}
