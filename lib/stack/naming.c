// Copies a table, with names and source lines in place of the addresses in its stacks.
#include <inttypes.h>

#include "base/intern.h"
#include "stack/site.h"
#include "stack/stackname.h"
#include "tsv/escape.h"
#include "tsv/number.h"
#include "tsv/writer.h"

// The texts are cells, or parts of a stack. All but the symbol may be empty.
typedef struct {
    Text library, symbol, source, binary;
    uint64_t load_address;
    bool knows_load;
} Name;

typedef struct {
    Intern keys, texts;
    ARRAY(Name) names;
    Buffer scratch, raw;
    Sites sites;
    Buffer *new_cells; // for each column of the row; empty where the old cell stays
} Namer;

static Text keep(Namer *namer, Text text)
{
    return intern_text(&namer->texts, intern_add(&namer->texts, text));
}

// `line` follows after a colon, unless it is 0.
static Text keep_as_frame(Namer *namer, Text cell, int64_t line)
{
    namer->raw.size = namer->scratch.size = 0;
    tsv_unescape(&namer->raw, cell);
    tsv_escape_frame(&namer->scratch, buffer_text(&namer->raw));
    if (cell.size > 0 && line != 0)
        buffer_printf(&namer->scratch, ":%" PRId64, line);
    return keep(namer, buffer_text(&namer->scratch));
}

static void read_names(Namer *namer, const char *path)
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
        uint64_t address;
        if (!parse_hex(tsv_trimmed(table, addr), &address))
            tsv_fail(table, "'%.*s' is no address; write it as 0x104f03a4c",
                     TEXT_ARGS(tsv_cell(table, addr)));
        Name name = {.symbol = keep_as_frame(namer, tsv_trimmed(table, symbol), 0)};
        name.binary = keep(namer, tsv_trimmed(table, binary));
        name.library = keep_as_frame(namer, frame_after_last(name.binary, '/'), 0);
        name.source = keep_as_frame(namer, tsv_trimmed(table, file), tsv_int_or(table, line, 0));
        name.knows_load = parse_hex(tsv_trimmed(table, load_addr), &name.load_address);
        Text key = site_key(&namer->scratch, tsv_trimmed(table, library), address,
                            tsv_trimmed(table, role));
        if (name.symbol.size > 0 && intern_add(&namer->keys, key) == namer->names.count)
            ARRAY_PUSH(&namer->names, name);
    }
    tsv_close(table);
}

// A name without a role is for both.
static const Name *find_name(Namer *namer, const Site *site)
{
    const Text roles[] = {site_role(site), TEXT("")};
    for (size_t i = 0; site->is_wanted && i < COUNT_OF(roles); i++) {
        Text key = site_key(&namer->scratch, site->frame.library, site->address, roles[i]);
        uint32_t found = intern_find(&namer->keys, key);
        if (found != INTERN_ABSENT)
            return &namer->names.items[found];
    }
    return NULL;
}

static void append_frame(Buffer *stack, const Site *site, const Name *name)
{
    if (!name) {
        buffer_append(stack, site->whole);
        return;
    }
    Text library = site->frame.library.size ? site->frame.library : name->library;
    buffer_append(stack, library);
    if (library.size > 0)
        buffer_append_char(stack, '`');
    // An old export names only its leaves, and those must be spelt as the same function's callers.
    bool keeps_name = !site->lacks_name && site->frame.library.size > 0;
    buffer_append(stack, keeps_name ? site->frame.symbol : name->symbol);
}

static void describe_leaf(Namer *namer, const TsvReader *table, const StackColumns *column,
                          const Site *leaf, const Name *name)
{
    if (column->binary != TSV_ABSENT && tsv_cell(table, column->binary).size == 0)
        buffer_append(&namer->new_cells[column->binary], name->binary);
    if (column->offset != TSV_ABSENT && name->knows_load)
        buffer_printf(&namer->new_cells[column->offset], "0x%" PRIx64,
                      leaf->address - name->load_address);
}

static void name_stack(Namer *namer, const TsvReader *table, const StackColumns *column)
{
    Buffer *stack = &namer->new_cells[column->stack];
    Buffer *sources = &namer->raw;
    sources->size = 0;
    site_read_stack(&namer->sites, table, column);
    for (size_t i = 0; i < namer->sites.count; i++) {
        const Site *site = &namer->sites.items[i];
        const Name *name = find_name(namer, site);
        append_frame(stack, site, name);
        buffer_append(sources, name && site->source.size == 0 ? name->source : site->source);
        if (!site->is_leaf) {
            buffer_append_char(stack, ';');
            buffer_append_char(sources, ';');
        } else if (name) {
            describe_leaf(namer, table, column, site, name);
        }
    }
    if (column->sources != TSV_ABSENT && sources->size >= namer->sites.count)
        buffer_append(&namer->new_cells[column->sources], buffer_text(sources));
}

static void copy_rows(Namer *namer, TsvReader *table)
{
    SiteColumns columns = site_find_columns(table);
    tsv_begin();
    for (int i = 0; i < tsv_column_count(table); i++)
        tsv_put_cell(text_of(tsv_column_name(table, i)));
    tsv_end_row();
    while (tsv_next(table)) {
        for (size_t i = 0; i < columns.count; i++)
            name_stack(namer, table, &columns.items[i]);
        for (int i = 0; i < tsv_column_count(table); i++) {
            Buffer *cell = &namer->new_cells[i];
            tsv_put_cell(cell->size ? buffer_text(cell) : tsv_cell(table, i));
            cell->size = 0;
        }
        tsv_end_row();
    }
    free(columns.items);
}

void stackname_apply(TsvReader *table, const char *names_path)
{
    size_t width = (size_t)tsv_column_count(table);
    Namer namer = {.new_cells = memory_zeroed(width, sizeof(Buffer))};
    read_names(&namer, names_path);
    copy_rows(&namer, table);
    for (size_t i = 0; i < width; i++)
        buffer_free(&namer.new_cells[i]);
    free(namer.new_cells);
    intern_free(&namer.keys);
    intern_free(&namer.texts);
    free(namer.names.items);
    free(namer.sites.items);
    buffer_free(&namer.scratch);
    buffer_free(&namer.raw);
}
