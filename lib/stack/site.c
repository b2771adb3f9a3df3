#include "stack/site.h"

#include "base/format.h"
#include "base/parse.h"
#include "tsv/writer.h"

SiteColumns site_find_columns(const TsvReader *table)
{
    SiteColumns columns = {0};
    for (int i = 0; i < tsv_column_count(table); i++)
        if (frame_names_stacks(text_of(tsv_column_name(table, i))))
            ARRAY_PUSH(&columns, frame_find_columns(table, tsv_column_name(table, i)));
    if (columns.count == 0)
        frame_find_columns(table, NULL);
    return columns;
}

static bool parse_address(Text text, uint64_t *address)
{
    return text_starts_with(text, "0x") && parse_hex(text, address);
}

void site_read_stack(Sites *sites, const TsvReader *table, const StackColumns *column)
{
    Text stack = tsv_trimmed(table, column->stack);
    Text sources = tsv_trimmed(table, column->sources);
    bool has_sources = sources.size > 0;
    sites->count = 0;
    for (Text whole; (sites->count || stack.size) && text_split(&stack, ';', &whole);) {
        Site site = {.frame = frame_split(whole), .whole = whole, .is_leaf = !stack.data};
        site.source = has_sources ? frame_next_source(table, &sources, site.is_leaf) : TEXT("");
        site.is_wanted = site.lacks_name = parse_address(site.frame.symbol, &site.address);
        // A leaf may be called after the start of its function, so its own column is surer.
        if (site.is_leaf && parse_address(tsv_trimmed(table, column->addr), &site.address))
            site.is_wanted |= site.source.size == 0;
        ARRAY_PUSH(sites, site);
    }
}

Text site_key(Buffer *room, Text library, uint64_t address, Text role)
{
    room->size = 0;
    buffer_append(room, (Text){(const char *)&address, sizeof address});
    buffer_append(room, role);
    buffer_append_char(room, '\t');
    buffer_append(room, library);
    return buffer_text(room);
}

void site_put_address(uint64_t address)
{
    char room[FORMAT_ROOM];
    tsv_put_cell((Text){room, (size_t)(format_hex(room, address) - room)});
}
