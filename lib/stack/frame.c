#include "stack/frame.h"

#include "base/format.h"
#include "base/parse.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

SourceLine frame_split_source(Text source)
{
    Text digits = frame_after_last(source, ':');
    uint64_t line;
    if (digits.size == source.size || !parse_uint(digits, &line) || line > INT64_MAX)
        return (SourceLine){source, FRAME_NO_LINE};
    return (SourceLine){text_head(source, source.size - digits.size - 1), (int64_t)line};
}

Text frame_next_source(const TsvReader *table, Text *sources, bool is_leaf)
{
    Text source = TEXT("");
    if (!text_split(sources, ';', &source) || is_leaf != !sources->data)
        tsv_fail(table, "this stack and its sources differ in length; convert the export again");
    return source;
}

void frame_put_part(Text part)
{
    if (!memchr(part.data, '\\', part.size)) {
        tsv_put_cell(part);
        return;
    }
    Buffer raw = {0};
    tsv_unescape(&raw, part);
    tsv_put_text(buffer_text(&raw));
    buffer_free(&raw);
}

void frame_put_address(uint64_t address)
{
    char room[FORMAT_ROOM];
    tsv_put_cell((Text){room, (size_t)(format_hex(room, address) - room)});
}

bool frame_names_stacks(Text name)
{
    return text_ends_with(name, "stack") || text_ends_with(name, "backtrace");
}

// How well a column's name suits the stack that a user means: 0 is not at all.
static int rank_name(Text name)
{
    if (text_is(name, "stack"))
        return 5;
    if (!frame_names_stacks(name))
        return 0;
    if (text_contains(name, "user"))
        return 4;
    if (text_is(name, "backtrace"))
        return 3;
    return text_contains(name, "kernel") ? 1 : 2;
}

static int find_stack(const TsvReader *table)
{
    const char *best = "stack";
    int best_rank = 0;
    for (int column = 0; column < tsv_column_count(table); column++) {
        int rank = rank_name(text_of(tsv_column_name(table, column)));
        if (rank > best_rank) {
            best = tsv_column_name(table, column);
            best_rank = rank;
        }
    }
    return tsv_require(table, best,
                       "give it what xct2tsv makes of a table such as time-profile, or the sample "
                       "rows of pftrace2tsv");
}

static int find_derived(const TsvReader *table, int stack, const char *suffix)
{
    Buffer name = {0};
    buffer_printf(&name, "%s_%s", tsv_column_name(table, stack), suffix);
    int column = tsv_column(table, buffer_string(&name));
    buffer_free(&name);
    return column;
}

StackColumns frame_find_columns(const TsvReader *table, const char *name)
{
    int stack = name ? tsv_require(table, name, "give --stack one of those") : find_stack(table);
    return (StackColumns){stack, find_derived(table, stack, "sources"),
                          find_derived(table, stack, "addr"), find_derived(table, stack, "binary"),
                          find_derived(table, stack, "offset")};
}
