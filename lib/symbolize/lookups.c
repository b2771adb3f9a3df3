// Finds the addresses in a table's stacks that lack a name, and the binaries that may hold them.
#include "base/parse.h"
#include "symbolize/symbolize.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

enum { ARM_INSTRUCTION_SIZE = 4 };

static LoadAddress *load_of(Symbolizer *symbolizer, Text library)
{
    uint32_t number = intern_add(&symbolizer->texts, library);
    return ARRAY_AT(&symbolizer->loads, number);
}

static Text library_of(Symbolizer *symbolizer, const Binary *binary)
{
    symbolizer->scratch.size = 0;
    tsv_escape_frame(&symbolizer->scratch, text_after_last(text_of(binary->path), '/'));
    return buffer_text(&symbolizer->scratch);
}

// Returns whether the leaf's address is unaligned.
static bool add_stack(Symbolizer *symbolizer, const TsvReader *table, const StackColumns *column)
{
    // Of all that xct2tsv writes, only the raw callstacks have the leaf's exact address.
    bool is_profiled =
        column->offset != TSV_ABSENT && !strstr(tsv_column_name(table, column->stack), "callstack");
    symbolize_read_sites(symbolizer, table, column);
    Text library = TEXT("");
    for (size_t i = 0; i < symbolizer->sites.count; i++) {
        const Site *site = &symbolizer->sites.items[i];
        library = site->frame.library;
        if (!site->is_wanted)
            continue;
        Text key = symbolize_key(symbolizer, library, site->address, symbolize_role(site->is_leaf));
        if (intern_add(&symbolizer->keys, key) == symbolizer->lookups.count)
            ARRAY_PUSH(&symbolizer->lookups,
                       (Lookup){symbolize_keep(symbolizer, library), site->address,
                                .is_leaf = site->is_leaf, is_profiled});
    }
    uint64_t address;
    uint64_t offset;
    if (symbolizer->sites.count == 0 || !parse_hex(tsv_trimmed(table, column->addr), &address))
        return false;
    if (library.size > 0 && parse_hex(tsv_trimmed(table, column->offset), &offset)) {
        LoadAddress *load = load_of(symbolizer, library);
        *load =
            (LoadAddress){address - offset, true,
                          load->varies || (load->is_known && load->address != address - offset)};
    }
    return address % ARM_INSTRUCTION_SIZE != 0;
}

static void take_load_address(Binary *binary, LoadAddress shown, const char *file)
{
    if (shown.varies)
        fail("%s: %s was loaded at several addresses; give the rows of one process at a time", file,
             binary->operand);
    if (shown.is_known && binary->has_load && shown.address != binary->load_address)
        fail("%s: the table has another load address than %s; leave out the @ and what follows",
             file, binary->operand);
    binary->load_address = shown.is_known ? shown.address : binary->load_address;
    binary->has_load |= shown.is_known;
}

void symbolize_find_lookups(Symbolizer *symbolizer, Words files)
{
    TsvReader *table = symbolize_open(symbolizer, files);
    symbolizer->is_perfetto = tsv_column(table, "kind") != TSV_ABSENT;
    bool has_unaligned_leaf = false;
    while (tsv_next(table))
        for (size_t i = 0; i < symbolizer->columns.count; i++)
            has_unaligned_leaf |= add_stack(symbolizer, table, &symbolizer->columns.items[i]);
    for (size_t i = 0; i < symbolizer->binaries.count; i++) {
        Binary *binary = &symbolizer->binaries.items[i];
        take_load_address(binary, *load_of(symbolizer, library_of(symbolizer, binary)),
                          tsv_file_name(table));
    }
    tsv_close(table);
    // A return address is past its call. A profile's leaf is one past its instruction, except in
    // the exports of old Xcodes, where all leaves are aligned. A caller whose library is known may
    // be named by the start of its function, and so stays as it is.
    for (size_t i = 0; i < symbolizer->lookups.count; i++) {
        Lookup *lookup = &symbolizer->lookups.items[i];
        bool is_past =
            lookup->is_leaf ? lookup->is_profiled && has_unaligned_leaf : lookup->library.size == 0;
        lookup->lookup_address =
            lookup->address - (is_past && lookup->address && !symbolizer->is_perfetto);
    }
}

// A binary without a load address is asked about any bare address, as it was linked.
bool symbolize_may_hold(Symbolizer *symbolizer, const Binary *binary, const Lookup *lookup)
{
    if (lookup->library.size > 0) {
        LoadAddress shown = *load_of(symbolizer, lookup->library);
        return text_equal(lookup->library, library_of(symbolizer, binary)) ||
               (binary->has_load && shown.is_known && shown.address == binary->load_address);
    }
    for (size_t i = 0; binary->has_load && i < symbolizer->binaries.count; i++) {
        uint64_t other = symbolizer->binaries.items[i].load_address;
        if (other > binary->load_address && other <= lookup->address)
            return false;
    }
    return binary->load_address <= lookup->address;
}

static void write_lookups_of(Symbolizer *symbolizer, const Binary *binary)
{
    for (size_t i = 0; i < symbolizer->lookups.count; i++) {
        const Lookup *lookup = &symbolizer->lookups.items[i];
        if (!symbolize_may_hold(symbolizer, binary, lookup))
            continue;
        tsv_put_cell(lookup->library);
        frame_put_address(lookup->address);
        tsv_put_text(symbolize_role(lookup->is_leaf));
        tsv_put_int(binary - symbolizer->binaries.items + 1);
        tsv_put_string(binary->path);
        if (binary->has_load && !symbolizer->is_perfetto)
            frame_put_address(binary->load_address);
        else
            tsv_put_empty();
        frame_put_address(lookup->lookup_address);
        tsv_end_row();
    }
}

void symbolize_write_lookups(Symbolizer *symbolizer, Words files, Words operands)
{
    for (size_t i = 0; i < operands.count; i++) {
        Binary binary = {.operand = operands.items[i], .path = operands.items[i]};
        const char *mark = strrchr(binary.path, '@');
        binary.has_load = mark && text_starts_with(text_of(mark), "@0x") &&
                          parse_hex(text_of(mark + 1), &binary.load_address);
        if (binary.has_load)
            binary.path =
                symbolize_keep(symbolizer, (Text){binary.path, (size_t)(mark - binary.path)}).data;
        ARRAY_PUSH(&symbolizer->binaries, binary);
    }
    symbolize_find_lookups(symbolizer, files);
    tsv_write_header("library addr role number binary load_addr lookup_addr");
    for (size_t i = 0; i < operands.count; i++)
        write_lookups_of(symbolizer, &symbolizer->binaries.items[i]);
}
