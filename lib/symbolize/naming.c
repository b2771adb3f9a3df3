// Copies a table, with names and source lines in place of the addresses in its stacks.
#include <inttypes.h>

#include "symbolize/symbolize.h"
#include "tsv/escape.h"
#include "tsv/number.h"
#include "tsv/writer.h"

void symbolize_read_names(Symbolizer *symbolizer, const char *path)
{
    const char *remedy = "give -n a table with the columns addr and symbol";
    TsvReader *table = tsv_open_file(path);
    int addr = tsv_require(table, "addr", remedy);
    int symbol = tsv_require(table, "symbol", remedy);
    int library = tsv_column(table, "library");
    int role = tsv_column(table, "role");
    int binary = tsv_column(table, "binary");
    int load_addr = tsv_column(table, "load_addr");
    int file = tsv_column(table, "file");
    int line = tsv_column(table, "line");
    while (tsv_next(table)) {
        Lookup name = {.binary = (uint32_t)symbolizer->binaries.count};
        if (!parse_hex(tsv_trimmed(table, addr), &name.address))
            tsv_fail(table, "'%.*s' is no address; write it as 0x104f03a4c",
                     TEXT_ARGS(tsv_cell(table, addr)));
        name.symbol = symbolize_keep_unescaped(symbolizer, tsv_trimmed(table, symbol));
        name.source.file = symbolize_keep_unescaped(symbolizer, tsv_trimmed(table, file));
        name.source.line = tsv_int_or(table, line, 0);
        Binary holder = {.path =
                             symbolize_keep_unescaped(symbolizer, tsv_trimmed(table, binary)).data};
        holder.has_load = parse_hex(tsv_trimmed(table, load_addr), &holder.load_address);
        ARRAY_PUSH(&symbolizer->binaries, holder);
        Text key = symbolize_key(symbolizer, tsv_trimmed(table, library), name.address,
                                 tsv_trimmed(table, role));
        if (name.symbol.size > 0 && intern_add(&symbolizer->keys, key) == symbolizer->lookups.count)
            ARRAY_PUSH(&symbolizer->lookups, name);
    }
    tsv_close(table);
}

// A name without a role is for leaves and callers.
static const Lookup *find_name(Symbolizer *symbolizer, const Site *site)
{
    const Text roles[] = {symbolize_role(site->is_leaf), TEXT("")};
    for (size_t i = 0; site->is_wanted && i < COUNT_OF(roles); i++) {
        Text key = symbolize_key(symbolizer, site->frame.library, site->address, roles[i]);
        uint32_t found = intern_find(&symbolizer->keys, key);
        if (found != INTERN_ABSENT && symbolizer->lookups.items[found].symbol.size > 0)
            return &symbolizer->lookups.items[found];
    }
    return NULL;
}

static void append_named(Buffer *stack, Buffer *sources, const Site *site, const Lookup *name,
                         Text path)
{
    Text library = site->frame.library.size ? TEXT("") : text_after_last(path, '/');
    buffer_append(stack, site->frame.library);
    tsv_escape_frame(stack, library);
    buffer_append(stack, site->frame.library.size || library.size ? TEXT("`") : TEXT(""));
    // An old export names only its leaves, and those must be spelt as the same function's callers.
    if (!site->lacks_name && site->frame.library.size > 0)
        buffer_append(stack, site->frame.symbol);
    else
        tsv_escape_frame(stack, name->symbol);
    if (site->source.size > 0 || name->source.file.size == 0)
        return;
    tsv_escape_frame(sources, name->source.file);
    if (name->source.line != 0)
        buffer_printf(sources, ":%" PRId64, name->source.line);
}

// `cells` has a new cell for each column, and one more for sources that have no column.
static void name_stack(Symbolizer *symbolizer, const TsvReader *table, const StackColumns *column,
                       Buffer *cells)
{
    Buffer *stack = &cells[column->stack];
    Buffer *sources =
        &cells[column->sources == TSV_ABSENT ? tsv_column_count(table) : column->sources];
    sources->size = 0;
    symbolize_read_sites(symbolizer, table, column);
    for (size_t i = 0; i < symbolizer->sites.count; i++) {
        const Site *site = &symbolizer->sites.items[i];
        const Lookup *name = find_name(symbolizer, site);
        const Binary *binary = name ? &symbolizer->binaries.items[name->binary] : NULL;
        buffer_append(sources, site->source);
        if (name)
            append_named(stack, sources, site, name, text_of(binary->path));
        else
            buffer_append(stack, site->whole);
        if (!site->is_leaf) {
            buffer_append_char(stack, ';');
            buffer_append_char(sources, ';');
        } else if (name) {
            if (column->binary != TSV_ABSENT && tsv_cell(table, column->binary).size == 0)
                tsv_escape(&cells[column->binary], text_of(binary->path));
            if (column->offset != TSV_ABSENT && binary->has_load && !symbolizer->is_perfetto)
                buffer_printf(&cells[column->offset], "0x%" PRIx64,
                              site->address - binary->load_address);
        }
    }
    if (sources->size < symbolizer->sites.count) // nothing but separators
        sources->size = 0;
}

void symbolize_copy_table(Symbolizer *symbolizer, Words files)
{
    TsvReader *table = symbolize_open(symbolizer, files);
    int width = tsv_column_count(table);
    Buffer *cells =
        memory_zeroed((size_t)width + 1, sizeof *cells); // empty where the old one stays
    tsv_begin();
    for (int i = 0; i < width; i++)
        tsv_put_cell(text_of(tsv_column_name(table, i)));
    tsv_end_row();
    while (tsv_next(table)) {
        for (size_t i = 0; i < symbolizer->columns.count; i++)
            name_stack(symbolizer, table, &symbolizer->columns.items[i], cells);
        for (int i = 0; i < width; i++) {
            tsv_put_cell(cells[i].size ? buffer_text(&cells[i]) : tsv_cell(table, i));
            cells[i].size = 0;
        }
        tsv_end_row();
    }
    for (int i = 0; i <= width; i++)
        buffer_free(&cells[i]);
    free(cells);
    tsv_close(table);
}
