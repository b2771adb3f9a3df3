// Lists the addresses that lack a name, each with the binary to ask and the address to ask for.
#include "base/intern.h"
#include "base/parse.h"
#include "stack/site.h"
#include "stack/stackname.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

enum { ARM_INSTRUCTION_SIZE = 4 };

typedef struct {
    uint64_t address;
    bool is_known, varies;
} Load;

typedef struct {
    Text path;
    uint32_t library;
    Load load;
} Binary;

typedef struct {
    uint32_t library; // 0 for none
    uint64_t address;
    bool is_leaf, is_profiled;
} Wanted;

typedef struct {
    TsvReader *table;
    bool is_perfetto; // whose addresses in a library are exact, and as it was linked
    bool has_unaligned_leaf;
    Intern libraries, keys;
    ARRAY(Load) loads; // of each library, as the table shows them
    ARRAY(Wanted) wanted;
    ARRAY(Binary) binaries;
    Buffer scratch;
} Survey;

static void note_load(Survey *survey, const StackColumns *column, const Site *leaf)
{
    uint64_t address;
    uint64_t offset;
    if (!parse_hex(tsv_trimmed(survey->table, column->addr), &address))
        return;
    survey->has_unaligned_leaf |= address % ARM_INSTRUCTION_SIZE != 0;
    if (leaf->frame.library.size == 0 ||
        !parse_hex(tsv_trimmed(survey->table, column->offset), &offset))
        return;
    uint32_t library = intern_add(&survey->libraries, leaf->frame.library);
    Load *load = ARRAY_AT(&survey->loads, library);
    load->varies |= load->is_known && load->address != address - offset;
    load->address = address - offset;
    load->is_known = true;
}

static void note_stack(Survey *survey, const StackColumns *column, const Sites *sites)
{
    // Of all that xct2tsv writes, only the raw callstacks have the leaf's very address.
    bool is_profiled = column->offset != TSV_ABSENT &&
                       !strstr(tsv_column_name(survey->table, column->stack), "callstack");
    for (size_t i = 0; i < sites->count; i++) {
        const Site *site = &sites->items[i];
        if (site->is_leaf)
            note_load(survey, column, site);
        if (!site->is_wanted)
            continue;
        Text key = site_key(&survey->scratch, site->frame.library, site->address, site_role(site));
        if (intern_add(&survey->keys, key) == survey->wanted.count)
            ARRAY_PUSH(&survey->wanted,
                       (Wanted){intern_add(&survey->libraries, site->frame.library), site->address,
                                site->is_leaf, is_profiled});
    }
}

static Load load_of(Survey *survey, uint32_t library)
{
    return *ARRAY_AT(&survey->loads, library);
}

static void add_binary(Survey *survey, const char *operand)
{
    Binary binary = {.path = text_of(operand)};
    const char *mark = strrchr(operand, '@');
    binary.load.is_known = mark && text_starts_with(text_of(mark), "@0x") &&
                           parse_hex(text_of(mark + 1), &binary.load.address);
    if (binary.load.is_known)
        binary.path.size = (size_t)(mark - operand);
    survey->scratch.size = 0;
    tsv_escape_frame(&survey->scratch, frame_after_last(binary.path, '/'));
    binary.library = intern_add(&survey->libraries, buffer_text(&survey->scratch));
    Load shown = load_of(survey, binary.library);
    if (shown.varies)
        fail("%s: %s was loaded at several addresses; give the rows of one process at a time",
             tsv_file_name(survey->table), operand);
    if (shown.is_known && binary.load.is_known && shown.address != binary.load.address)
        fail("%s: the table has another load address than %s; leave out the @ and what follows",
             tsv_file_name(survey->table), operand);
    if (shown.is_known)
        binary.load = shown;
    ARRAY_PUSH(&survey->binaries, binary);
}

// A binary without a load address is asked about any bare address, as it was linked.
static bool may_hold(Survey *survey, const Binary *binary, const Wanted *wanted)
{
    Load load = binary->load;
    if (wanted->library != 0) {
        Load shown = load_of(survey, wanted->library);
        return wanted->library == binary->library ||
               (load.is_known && shown.is_known && shown.address == load.address);
    }
    for (size_t i = 0; load.is_known && i < survey->binaries.count; i++) {
        Load other = survey->binaries.items[i].load;
        if (other.address > load.address && other.address <= wanted->address)
            return false;
    }
    return load.address <= wanted->address;
}

// A return address is past its call. A profile's leaf is one past its instruction, except in the
// exports of old Xcodes, where all leaves are aligned. A caller whose library is known may be
// called after the start of its function, and so stays as it is.
static bool is_past_instruction(const Survey *survey, const Wanted *wanted)
{
    if (survey->is_perfetto || wanted->address == 0)
        return false;
    return wanted->is_leaf ? wanted->is_profiled && survey->has_unaligned_leaf
                           : wanted->library == 0;
}

static void write_wanted(const Survey *survey, const Wanted *wanted, const Binary *binary)
{
    tsv_put_cell(intern_text(&survey->libraries, wanted->library));
    site_put_address(wanted->address);
    tsv_put_text(site_role(&(Site){.is_leaf = wanted->is_leaf}));
    tsv_put_int(binary - survey->binaries.items + 1);
    tsv_put_text(binary->path);
    if (binary->load.is_known && !survey->is_perfetto)
        site_put_address(binary->load.address);
    else
        tsv_put_empty();
    site_put_address(wanted->address - is_past_instruction(survey, wanted));
    tsv_end_row();
}

static void read_rows(Survey *survey)
{
    SiteColumns columns = site_find_columns(survey->table);
    Sites sites = {0};
    while (tsv_next(survey->table)) {
        for (size_t i = 0; i < columns.count; i++) {
            site_read_stack(&sites, survey->table, &columns.items[i]);
            note_stack(survey, &columns.items[i], &sites);
        }
    }
    free(sites.items);
    free(columns.items);
}

void stackname_list(TsvReader *table, Words binaries)
{
    Survey survey = {.table = table, .is_perfetto = tsv_column(table, "kind") != TSV_ABSENT};
    intern_add(&survey.libraries, TEXT(""));
    read_rows(&survey);
    for (size_t i = 0; i < binaries.count; i++)
        add_binary(&survey, binaries.items[i]);
    tsv_write_header("library addr role number binary load_addr lookup_addr");
    for (size_t i = 0; i < survey.binaries.count; i++)
        for (size_t j = 0; j < survey.wanted.count; j++)
            if (may_hold(&survey, &survey.binaries.items[i], &survey.wanted.items[j]))
                write_wanted(&survey, &survey.wanted.items[j], &survey.binaries.items[i]);
    intern_free(&survey.libraries);
    intern_free(&survey.keys);
    free(survey.loads.items);
    free(survey.wanted.items);
    free(survey.binaries.items);
    buffer_free(&survey.scratch);
}
