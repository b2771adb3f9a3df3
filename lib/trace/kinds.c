#include "trace/kinds.h"

static const char *const kind_names[KIND_COUNT] = {
    "meta",    "loss", "cpu",     "process", "thread", "sched", "state",  "slice",
    "counter", "rail", "battery", "energy",  "gpu",    "frame", "sample", "alloc"};

// clang-format off
static const char *const column_names[COLUMN_COUNT] = {
    "kind", "ts", "dur", "cpu", "pid", "tid", "process", "thread", "state", "prio", "waker", "irq",
    "io_wait", "blocked_on", "name", "depth", "track", "peer", "label", "subsystem", "ppid", "uid",
    "package", "value", "unit", "text", "id", "gpu", "cluster", "capacity", "max_khz", "timeline",
    "frame", "display_frame", "layer", "jank_type", "present_type", "on_time_finish", "stack",
    "weight", "weight_unit", "stack_addr", "stack_sources", "affects"};
// clang-format on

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
    [KIND_ALLOC] = "kind,ts,pid,process,stack,weight,weight_unit",
};

// The position of `name` among those whose bit is set in `allowed`, or -1.
static int find(Text name, const char *const *names, uint64_t allowed)
{
    for (; allowed; allowed &= allowed - 1)
        if (text_is_any_case(text_trim(name), names[__builtin_ctzll(allowed)]))
            return __builtin_ctzll(allowed);
    return -1;
}

static int choose(Text name, const char *const *names, uint64_t allowed)
{
    if (find(name, names, allowed) >= 0)
        return find(name, names, allowed);
    Buffer known = {0};
    for (; allowed; allowed &= allowed - 1)
        buffer_append_listed(&known, text_of(names[__builtin_ctzll(allowed)]));
    bool is_kind = names == kind_names;
    fail_usage("there is no %s '%.*s'; %s are %s", is_kind ? "kind" : "column",
               TEXT_ARGS(text_trim(name)), is_kind ? "the kinds" : "the chosen kinds' columns",
               buffer_string(&known));
}

const char *kinds_name(Kind kind)
{
    return kind_names[kind];
}

const char *kinds_column_name(Column column)
{
    return column_names[column];
}

Kind kinds_find(Text name)
{
    int kind = find(name, kind_names, ALL_KINDS);
    return kind < 0 ? KIND_COUNT : (Kind)kind;
}

uint64_t kinds_columns(Kinds kinds)
{
    uint64_t columns = 0;
    for (; kinds; kinds &= kinds - 1)
        for (Text rest = text_of(kind_columns[__builtin_ctz(kinds)]), name;
             text_split(&rest, ',', &name);)
            columns |= (uint64_t)1 << choose(name, column_names, ALL_COLUMNS);
    return columns;
}

void kinds_list(Buffer *out, Kinds kinds)
{
    for (; kinds; kinds &= kinds - 1)
        buffer_printf(out, "%s%s", kind_names[__builtin_ctz(kinds)],
                      kinds & (kinds - 1) ? "," : "");
}

Kinds kinds_choose(const char *list)
{
    Kinds kinds = list ? 0 : ALL_KINDS;
    for (Text rest = list ? text_of(list) : (Text){0}, name; text_split(&rest, ',', &name);)
        kinds |= (Kinds)1 << choose(name, kind_names, ALL_KINDS);
    return kinds;
}

Columns kinds_choose_columns(Kinds kinds, const char *list)
{
    Columns columns = {0};
    uint64_t allowed = kinds_columns(kinds);
    for (Text rest = list ? text_of(list) : (Text){0}, name; text_split(&rest, ',', &name);)
        ARRAY_PUSH(&columns, (Column)choose(name, column_names, allowed));
    for (; !list && allowed; allowed &= allowed - 1)
        ARRAY_PUSH(&columns, (Column)__builtin_ctzll(allowed));
    return columns;
}
