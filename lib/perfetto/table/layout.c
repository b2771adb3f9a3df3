#include "perfetto/table/layout.h"

#include <strings.h>

static const char *const kind_names[KIND_COUNT] = {
    "meta",    "loss", "cpu",     "process", "thread", "sched", "state", "slice",
    "counter", "rail", "battery", "energy",  "gpu",    "frame", "sample"};

static const char *const column_names[COLUMN_COUNT] = {"kind",
                                                       "ts",
                                                       "dur",
                                                       "cpu",
                                                       "pid",
                                                       "tid",
                                                       "process",
                                                       "thread",
                                                       "state",
                                                       "prio",
                                                       "waker",
                                                       "irq",
                                                       "io_wait",
                                                       "blocked_on",
                                                       "name",
                                                       "depth",
                                                       "track",
                                                       "peer",
                                                       "label",
                                                       "subsystem",
                                                       "ppid",
                                                       "uid",
                                                       "package",
                                                       "value",
                                                       "unit",
                                                       "text",
                                                       "id",
                                                       "gpu",
                                                       "cluster",
                                                       "capacity",
                                                       "max_khz",
                                                       "timeline",
                                                       "frame",
                                                       "display_frame",
                                                       "layer",
                                                       "jank_type",
                                                       "present_type",
                                                       "on_time_finish",
                                                       "stack",
                                                       "weight",
                                                       "weight_unit",
                                                       "stack_addr",
                                                       "stack_sources",
                                                       "affects"};

static const char *const kind_columns[KIND_COUNT] = {
    [KIND_META] = "kind,name,text",
    [KIND_LOSS] = "kind,ts,dur,cpu,name,value,text,affects",
    [KIND_CPU] = "kind,cpu,cluster,capacity,max_khz",
    [KIND_PROCESS] = "kind,pid,process,ppid,uid,package",
    [KIND_THREAD] = "kind,pid,tid,process,thread",
    [KIND_SCHED] = "kind,ts,dur,cpu,pid,tid,process,thread,state,prio",
    [KIND_STATE] = "kind,ts,dur,cpu,pid,tid,process,thread,state,waker,irq,io_wait,blocked_on",
    [KIND_SLICE] = "kind,ts,dur,pid,tid,process,thread,name,depth,track,peer",
    [KIND_COUNTER] = "kind,ts,cpu,pid,process,name,value,unit",
    [KIND_RAIL] = "kind,ts,name,label,subsystem,value,id",
    [KIND_BATTERY] = "kind,ts,name,value,unit",
    [KIND_ENERGY] = "kind,ts,name,uid,package,value",
    [KIND_GPU] = "kind,ts,dur,name,value,unit,id,gpu",
    [KIND_FRAME] = ("kind,ts,dur,pid,process,timeline,frame,display_frame,layer,jank_type,"
                    "present_type,on_time_finish"),
    [KIND_SAMPLE] = ("kind,ts,cpu,pid,tid,process,thread,stack,weight,weight_unit,stack_addr,"
                     "stack_sources"),
};

// The names that a list may have: those whose bit is set in `allowed`.
typedef struct {
    const char *what, *others;
    const char *const *names;
    uint64_t allowed;
} Choices;

static const Choices kind_choices = {"kind", "the kinds", kind_names, ALL_KINDS};
static const Choices column_choices = {"column", "the chosen kinds' columns", column_names,
                                       ((uint64_t)1 << COLUMN_COUNT) - 1};

static int position_of(Text name, Choices choices)
{
    name = text_trim(name);
    Buffer known = {0};
    for (uint64_t rest = choices.allowed; rest; rest &= rest - 1) {
        const char *choice = choices.names[__builtin_ctzll(rest)];
        if (strlen(choice) == name.size && strncasecmp(choice, name.data, name.size) == 0)
            return __builtin_ctzll(rest);
    }
    for (uint64_t rest = choices.allowed; rest; rest &= rest - 1)
        buffer_append_listed(&known, text_of(choices.names[__builtin_ctzll(rest)]));
    fail_usage("there is no %s '%.*s'; %s are %s", choices.what, TEXT_ARGS(name), choices.others,
               buffer_string(&known));
}

static uint64_t set_of(const char *list, Choices choices)
{
    uint64_t set = 0;
    for (Text rest = text_of(list), name; text_split(&rest, ',', &name);)
        set |= (uint64_t)1 << position_of(name, choices);
    return set;
}

Layout layout_choose(const char *kinds, const char *columns)
{
    Layout layout = {.kinds = kinds ? (Kinds)set_of(kinds, kind_choices) : ALL_KINDS};
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (layout.kinds >> kind & 1)
            layout.columns |= set_of(kind_columns[kind], column_choices);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        layout.places[column + 1] = (uint8_t)(layout.places[column] + layout_has(&layout, column));

    Choices in_header = column_choices;
    in_header.allowed = layout.columns;
    for (Text rest = columns ? text_of(columns) : (Text){0}, name; text_split(&rest, ',', &name);)
        ARRAY_PUSH(&layout.picked, (Column)position_of(name, in_header));
    return layout;
}

const char *layout_kind_name(Kind kind)
{
    return kind_names[kind];
}

const char *layout_column_name(Column column)
{
    return column_names[column];
}

void layout_list_kinds(Buffer *out, Kinds kinds)
{
    for (; kinds; kinds &= kinds - 1)
        buffer_printf(out, "%s%s", kind_names[__builtin_ctz(kinds)],
                      kinds & (kinds - 1) ? "," : "");
}
