#include "symbolize/symbolize.h"

#include "base/parse.h"
#include "tsv/escape.h"

Text symbolize_keep(Symbolizer *symbolizer, Text text)
{
    return intern_text(&symbolizer->texts, intern_add(&symbolizer->texts, text));
}

Text symbolize_keep_unescaped(Symbolizer *symbolizer, Text cell)
{
    symbolizer->scratch.size = 0;
    tsv_unescape(&symbolizer->scratch, cell);
    return symbolize_keep(symbolizer, buffer_text(&symbolizer->scratch));
}

TsvReader *symbolize_open(Symbolizer *symbolizer, Words files)
{
    TsvReader *table = tsv_open(files);
    symbolizer->columns.count = 0;
    tsv_require(table, stack_columns_usual(table),
                "give it what xct2tsv makes of a table such as time-profile, or the sample rows "
                "of pftrace2tsv");
    for (int i = 0; i < tsv_column_count(table); i++)
        if (stack_columns_rank(text_of(tsv_column_name(table, i))))
            ARRAY_PUSH(&symbolizer->columns, stack_columns_find(table, tsv_column_name(table, i)));
    return table;
}

static bool parse_address(Text text, uint64_t *address)
{
    return text_starts_with(text, "0x") && parse_hex(text, address);
}

void symbolize_read_sites(Symbolizer *symbolizer, const TsvReader *table,
                          const StackColumns *column)
{
    Text stack = tsv_trimmed(table, column->stack);
    Text sources = tsv_trimmed(table, column->sources);
    bool has_sources = sources.size > 0;
    symbolizer->sites.count = 0;
    for (Text whole; (symbolizer->sites.count || stack.size) && text_split(&stack, ';', &whole);) {
        Site site = {.frame = frame_split(whole), .whole = whole, .is_leaf = !stack.data};
        site.source = TEXT("");
        if (has_sources && !frame_next_source(&sources, site.is_leaf, &site.source))
            tsv_fail(table, FRAME_SOURCES_DIFFER);
        site.is_wanted = site.lacks_name = parse_address(site.frame.symbol, &site.address);
        // A leaf may be named by the start of its function, so prefer its address column.
        if (site.is_leaf && parse_address(tsv_trimmed(table, column->addr), &site.address))
            site.is_wanted |= site.source.size == 0;
        ARRAY_PUSH(&symbolizer->sites, site);
    }
}

Text symbolize_key(Symbolizer *symbolizer, Text library, uint64_t address, Text role)
{
    Buffer *key = &symbolizer->scratch;
    key->size = 0;
    buffer_append(key, (Text){(const char *)&address, sizeof address});
    buffer_append(key, role);
    buffer_append_char(key, '\t');
    buffer_append(key, library);
    return buffer_text(key);
}

void symbolize_free(Symbolizer *symbolizer)
{
    free(symbolizer->binaries.items);
    free(symbolizer->lookups.items);
    intern_free(&symbolizer->keys);
    intern_free(&symbolizer->texts);
    free(symbolizer->loads.items);
    free(symbolizer->columns.items);
    free(symbolizer->sites.items);
    buffer_free(&symbolizer->scratch);
}
