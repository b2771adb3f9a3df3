// jankblame -g cause: a row per process, cause, slice and culprit, worst first.
#include "jank/blame.h"
#include "jank/put.h"
#include "jank/tables.h"

// Names are numbers in the table's `names`.
typedef struct {
    int64_t ts;
    uint32_t process, cause, folded_slice, culprit;
} Key;

typedef struct {
    int64_t ts;
    Text process, slice, culprit;
    JankCause cause;
    int64_t frames, overrun_ns;
    bool has_overrun;
} Group;

// What the frames that follow a late one are charged to.
typedef struct {
    Key key;
    Text slice;
} Origin;

typedef struct {
    int64_t every_ns;
    Intern names, keys;
    ARRAY(Group) groups;
    ARRAY(Origin) origins;
    Buffer folded;
} Table;

static Origin origin_of(Table *table, const JankCase *late, const JankVerdict *verdict)
{
    Intern *names = &table->names;
    table->folded.size = 0;
    jank_fold_name(&table->folded, verdict->slice);
    Key key = {.cause = verdict->cause};
    key.process = intern_add(names, late->process);
    key.folded_slice = intern_add(names, buffer_text(&table->folded));
    key.culprit = intern_add(names, verdict->culprit);
    return (Origin){key, intern_text(names, intern_add(names, verdict->slice))};
}

static Group *group_of(Table *table, Key key, Text slice)
{
    const Intern *names = &table->names;
    uint32_t number = intern_add(&table->keys, (Text){(const char *)&key, sizeof key});
    if (number == table->groups.count)
        ARRAY_PUSH(&table->groups, (Group){.ts = key.ts,
                                           .process = intern_text(names, key.process),
                                           .slice = slice,
                                           .culprit = intern_text(names, key.culprit),
                                           .cause = (JankCause)key.cause});
    Group *group = &table->groups.items[number];
    if (!text_equal(group->slice, slice))
        group->slice = intern_text(names, key.folded_slice);
    return group;
}

static void add_frame(void *context, const JankCase *late, const JankVerdict *verdict,
                      JankBaseline baseline)
{
    (void)baseline;
    Table *table = context;
    const JankFrame *frame = &late->frame;
    Origin *origin = ARRAY_AT(&table->origins, frame->process->number);
    if (verdict->origin_id == frame->id)
        *origin = origin_of(table, late, verdict);
    origin->key.ts = jank_interval_ts(frame->range.ts, late->trace_start_ts, table->every_ns);
    Group *group = group_of(table, origin->key, origin->slice);
    group->frames++;
    group->has_overrun |= frame->has_budget;
    if (frame->has_budget && frame->overrun_ns > 0)
        group->overrun_ns =
            MIN(group->overrun_ns, INT64_MAX - frame->overrun_ns) + frame->overrun_ns;
}

static int worst_first(const void *left, const void *right)
{
    const Group *a = left;
    const Group *b = right;
    const int orders[] = {
        COMPARE(a->ts, b->ts),         COMPARE(b->overrun_ns, a->overrun_ns),
        COMPARE(b->frames, a->frames), text_compare(a->process, b->process),
        COMPARE(a->cause, b->cause),   text_compare(a->slice, b->slice),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i] != 0)
            return orders[i];
    return text_compare(a->culprit, b->culprit);
}

#define COLUMNS "process cause slice culprit frames overrun_ms"

void jank_write_causes(Words files, const char *process, int64_t every_ns)
{
    Table table = {.every_ns = every_ns};
    jank_blame_frames(files, (JankBlameOptions){process, JANK_NO_TOKEN, add_frame, &table});
    ARRAY_SORT(&table.groups, worst_first);
    tsv_write_header(every_ns ? COLUMNS " ts" : COLUMNS);
    for (size_t i = 0; i < table.groups.count; i++) {
        const Group *group = &table.groups.items[i];
        tsv_put_cell(group->process);
        tsv_put_string(jank_cause_name(group->cause));
        tsv_put_cell(group->slice);
        tsv_put_cell(group->culprit);
        tsv_put_int(group->frames);
        jank_put_ms_if(group->has_overrun, group->overrun_ns);
        if (every_ns)
            tsv_put_int(group->ts);
        tsv_end_row();
    }
    intern_free(&table.names);
    intern_free(&table.keys);
    free(table.groups.items);
    free(table.origins.items);
    buffer_free(&table.folded);
}
