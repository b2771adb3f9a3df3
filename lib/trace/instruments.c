#include "trace/instruments.h"

static const struct {
    const char *schemas;
    const char *signatures; // lists of columns, separated by '|'; a table has all of one list
    const char *filters, *template, *mode; // the last is that of xct-record
} kinds[INSTRUMENTS_COUNT] = {
    [INSTRUMENTS_OTHER] = {.filters = "xct2tsv and tsvstat, or stacksum or gpuagg"},
    [INSTRUMENTS_RUNS] = {"", "run template",
                          .filters = "xctoc, or janksum with the table hitches"},
    [INSTRUMENTS_PERIODS] = {"life-cycle-period", "period", "startsum or startblame", "App Launch",
                             "launch"},
    [INSTRUMENTS_HITCHES] = {SCHEMAS_OF_HITCHES,
                             "is_system swap_id|narrative_description|latency_allowed|hitch_id",
                             "janksum or jankblame", "Animation Hitches", "hitches"},
    [INSTRUMENTS_LIFETIMES] = {"hitches-frame-lifetimes", "swap_id frame_color layout_qualifier",
                               .filters = "janksum, with the table hitches"},
    [INSTRUMENTS_HANGS] = {"potential-hangs", "hang_type", "hangblame", "Time Profiler", "cpu"},
    [INSTRUMENTS_PROFILE] = {"time-profile", "thread_state weight stack", .filters = "stacksum"},
    [INSTRUMENTS_STATES] = {"thread-state", "start thread state",
                            .filters = "tsvstat -g thread,state dur"},
    [INSTRUMENTS_SIGNPOSTS] = {"os-signpost", "event_type identifier name", "slicesum",
                               "Logging, or the instrument os_signpost", "cpu -i os_signpost"},
    [INSTRUMENTS_INTERVALS] = {SCHEMAS_OF_INTERVALS, "start_thread name category",
                               .filters = "slicesum"},
    [INSTRUMENTS_MEMORY] = {SCHEMAS_OF_MEMORY, "memory_physical_footprint", "memsum",
                            "Activity Monitor", "memory"},
    [INSTRUMENTS_IMPACTS] = {"ProcessSubsystemPowerImpact", "cpu_impact", "railsum",
                             "Power Profiler", "power"},
    [INSTRUMENTS_POWER_LEVEL] = {"SystemPowerLevel", "power_usage", "railsum", "Power Profiler",
                                 "power"},
};

static bool has_column(const TsvReader *table, Text name)
{
    for (int i = 0; i < tsv_column_count(table); i++)
        if (text_is(name, tsv_column_name(table, i)))
            return true;
    return false;
}

static bool has_signature(const TsvReader *table, const char *signatures)
{
    for (Text rest = text_of(signatures), names; text_split(&rest, '|', &names);) {
        bool has_all = true;
        for (Text name; text_split(&names, ' ', &name);)
            has_all &= has_column(table, name);
        if (has_all)
            return true;
    }
    return false;
}

InstrumentsKind instruments_kind(const TsvReader *table, const char *schema)
{
    if (!schema && has_column(table, TEXT("kind")))
        return INSTRUMENTS_NONE;
    for (InstrumentsKind kind = INSTRUMENTS_PERIODS; schema && kind < INSTRUMENTS_COUNT; kind++)
        if (text_lists(kinds[kind].schemas, text_of(schema)))
            return kind;
    // The other tables of Animation Hitches list every frame, in much the same columns.
    if (schema && text_starts_with(text_of(schema), "hitches-"))
        return INSTRUMENTS_OTHER;
    for (InstrumentsKind kind = INSTRUMENTS_RUNS; kind < INSTRUMENTS_COUNT; kind++)
        if (has_signature(table, kinds[kind].signatures))
            return kind;
    return schema || has_signature(table, "ts start|ts time|ts timestamp|ts sample_time|run xpath")
               ? INSTRUMENTS_OTHER
               : INSTRUMENTS_NONE;
}

void instruments_fail_unrecorded(const char *file, InstrumentsKind kind, const char *fault)
{
    Text schemas = text_of(kinds[kind].schemas);
    Text schema = text_head(schemas, text_find(schemas, " "));
    fail("%s: %s; record with the template %s, and export the table %.*s, as `xct-record %s` does",
         file, fault, kinds[kind].template, TEXT_ARGS(schema), kinds[kind].mode);
}

const char *instruments_filters(InstrumentsKind kind)
{
    return kinds[kind].filters;
}

void instruments_refuse(const TsvReader *table)
{
    InstrumentsKind kind = instruments_kind(table, NULL);
    if (kind != INSTRUMENTS_NONE)
        fail("%s: this table is from Instruments, and this filter is for Android; give it to %s",
             tsv_file_name(table), kinds[kind].filters);
}
