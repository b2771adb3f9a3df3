#include "summary/summary.h"

#include "base/file.h"
#include "table/choice.h"
#include "timeline/fold.h"
#include "tsv/escape.h"

const char *summary_signature(const Summary *summary)
{
    return summary->signature ? summary->signature : summary->columns;
}

// Where several fit, the longest signature says most.
const Summary *summary_of(const Sheet *sheet)
{
    const Summary *found = NULL;
    FOR_SUMMARIES (summary)
        if (summary->key && sheet_has(sheet, summary_signature(summary)) &&
            (!found || strlen(summary_signature(summary)) > strlen(summary_signature(found))))
            found = summary;
    return found;
}

const Summary *summary_named(Text name)
{
    FOR_SUMMARIES (summary)
        if (text_is(name, summary->name))
            return summary;
    return NULL;
}

const char *summary_names(Buffer *out, bool only_compared)
{
    FOR_SUMMARIES (summary)
        if (only_compared ? summary->title : summary->key)
            buffer_append_listed(out, text_of(summary->name));
    return buffer_string(out);
}

Sheet summary_read(const int *tables, const char *name)
{
    int file = tables[summary_named(text_of(name)) - summary_list];
    return file >= 0 && file_size(file) > 0 ? sheet_read(tsv_open_temporary(file, name))
                                            : (Sheet){0};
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

bool summary_names_slice(const char *typed, Text folded)
{
    Buffer cell = {0};
    Buffer own = {0};
    tsv_escape_loose(&cell, text_of(typed));
    fold_name(&own, buffer_text(&cell));
    Text without_id = text_head(folded, folded.size - (text_ends_with(folded, " *") ? 2 : 0));
    bool names = text_equal(buffer_text(&own), folded) ||
                 choice_matches(buffer_text(&cell), folded) ||
                 choice_matches(buffer_text(&cell), without_id);
    buffer_free(&cell);
    buffer_free(&own);
    return names;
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
