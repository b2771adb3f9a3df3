#include "compare/summary.h"

// The first whose signature fits is the one.
static const Summary summaries[] = {
    {"rails subsystems total battery", "name samples seconds energy_mj avg_mw", "name",
     "avg_mw cpu_mw avg_ma energy_mj peak_mw", false},
    {"blame", "cpu_ms energy_mj avg_mw share_pct", "package process thread", "avg_mw cpu_ms", true},
    {"freq", "name cpu state time_ms", "name cpu state", "time_ms", true},
    {"frames", "process frames janky jank_pct", "process",
     "cpu_p50_ms cpu_p90_ms cpu_p99_ms overrun_p50_ms overrun_p90_ms overrun_p99_ms dur_p50_ms "
     "dur_p90_ms dur_p99_ms jank_pct",
     false},
    {"times", "process frame dur_ms cpu_ms budget_ms janky", "process", "cpu_ms dur_ms overrun_ms",
     false},
    {"jank", "frame process cause evidence", "process cause", "overrun_ms", true},
    {"causes", "cause frames", "process cause slice culprit", "frames overrun_ms", true},
    {"start", "package type ttid_ms", "package type", "ttid_ms ttfd_ms", false},
    {"gpu", "counter samples mean max", "counter", "mean p90", false},
    {"heavy", "symbol self total", "symbol library path file line addr", "self total", true},
    {"folded", "stack weight", "stack", "weight", true},
};

const Summary *summary_of(const Sheet *sheet)
{
    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        if (sheet_has(sheet, summaries[i].signature))
            return &summaries[i];
    return NULL;
}

const Summary *summary_named(Text table)
{
    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        if (text_lists(summaries[i].tables, table))
            return &summaries[i];
    return NULL;
}

void summary_append_tables(Buffer *out)
{
    Text table;
    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        for (Text rest = text_of(summaries[i].tables); text_split(&rest, ' ', &table);)
            buffer_append_listed(out, table);
}

int summary_name_column(const Sheet *sheet)
{
    const Summary *summary = summary_of(sheet);
    if (!summary || sheet_column_has_text(sheet, 0) || text_is(sheet->names.items[0], "frame"))
        return 0;
    Text key;
    for (Text rest = text_of(summary->key); text_split(&rest, ' ', &key);)
        if (sheet_column(sheet, key) != TSV_ABSENT)
            return sheet_column(sheet, key);
    return 0;
}

void summary_add_measures(Intern *measures, const Sheet *sheet)
{
    size_t name_column = (size_t)summary_name_column(sheet);
    for (size_t i = 0; i < sheet->names.count; i++) {
        Text name = sheet->names.items[i];
        if (i != name_column && !summary_is_identifier(name) &&
            !text_lists("label subsystem unit", name) && !sheet_column_has_text(sheet, (int)i))
            intern_add(measures, name);
    }
}

bool summary_is_identifier(Text column)
{
    return text_lists("pid tid ts", column) || text_ends_with(column, "_pid") ||
           text_ends_with(column, "_tid");
}

bool summary_more_is_better(Text name, Text measure)
{
    return text_is(measure, "fps") ||
           (text_starts_with(name, "cpuidle") && text_is(measure, "time_ms"));
}
