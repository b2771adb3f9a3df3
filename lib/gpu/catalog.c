#include "gpu/catalog.h"

#include <inttypes.h>

#include "tsv/number.h"

static int first_column(const TsvReader *table, const char *name, const char *other_name)
{
    int column = tsv_column(table, name);
    return column != TSV_ABSENT ? column : tsv_column(table, other_name);
}

Catalog catalog_make(TsvReader *table)
{
    return (Catalog){.table = table,
                     .column = {.gpu = first_column(table, "accelerator_id", "gpu"),
                                .id = first_column(table, "counter_id", "id"),
                                .name = tsv_column(table, "name"),
                                .unit = tsv_column(table, "unit"),
                                .type = tsv_column(table, "type"),
                                .is_percentage = tsv_column(table, "is_percentage"),
                                .description = tsv_column(table, "description")}};
}

static Text keep(Catalog *catalog, Text text)
{
    return intern_text(&catalog->texts, intern_add(&catalog->texts, text));
}

// Instruments gives a unit such as GB/s only in a counter's description.
static Text rate_in(Text description)
{
    size_t at = text_find(description, "B/s");
    if (at == TEXT_NOT_FOUND)
        return TEXT("");
    size_t start = at;
    while (start > 0 && at - start < 2 && strchr("kKMGTi", description.data[start - 1]))
        start--;
    return (Text){description.data + start, at - start + strlen("B/s")};
}

static Text unit_of_row(const Catalog *catalog)
{
    const TsvReader *table = catalog->table;
    const CounterColumns *column = &catalog->column;
    Text is_percentage = tsv_trimmed(table, column->is_percentage);
    if (text_is_any_case(tsv_trimmed(table, column->type), "Percentage") ||
        text_is(is_percentage, "1") || text_is_any_case(is_percentage, "Yes"))
        return TEXT("%");
    Text unit = tsv_trimmed(table, column->unit);
    return unit.size ? unit : rate_in(tsv_cell(table, column->description));
}

// A name, or a number that a spreadsheet may have grouped.
static Text gpu_of_row(Catalog *catalog)
{
    char room[TSV_NUMBER_SIZE];
    Text gpu = tsv_trimmed(catalog->table, catalog->column.gpu);
    uint64_t plain;
    if (parse_uint(gpu, &plain) ||
        tsv_plain_number(catalog->table, catalog->column.gpu, room).size == 0)
        return keep(catalog, gpu);
    catalog->scratch.size = 0;
    buffer_printf(&catalog->scratch, "%" PRId64, tsv_int(catalog->table, catalog->column.gpu));
    return keep(catalog, buffer_text(&catalog->scratch));
}

static Text key_of(Catalog *catalog, Text gpu, int64_t id, Text name)
{
    catalog->scratch.size = 0;
    buffer_append(&catalog->scratch, gpu);
    buffer_printf(&catalog->scratch, "\t%" PRId64 "\t", id);
    buffer_append(&catalog->scratch, name);
    return buffer_text(&catalog->scratch);
}

static Counter counter_of_row(Catalog *catalog)
{
    Counter counter = {.gpu = gpu_of_row(catalog)};
    counter.name = keep(catalog, tsv_trimmed(catalog->table, catalog->column.name));
    counter.unit = keep(catalog, unit_of_row(catalog));
    counter.id = tsv_int_or(catalog->table, catalog->column.id, COUNTER_NO_ID);
    if (counter.id == COUNTER_NO_ID && counter.name.size == 0)
        tsv_fail(catalog->table, "this row has neither a counter's id nor its name; give it one");
    return counter;
}

static uint32_t add(Catalog *catalog, Counter counter, Text key)
{
    uint32_t number = intern_add(&catalog->keys, key);
    if (number == catalog->all.count)
        ARRAY_PUSH(&catalog->all, counter);
    return number;
}

// Copies whole words, which the padding of a cell allows, since these cells are too short to be
// worth a call to memcpy.
static char *copy_cell(char *out, Text cell)
{
    for (size_t at = 0; at < cell.size; at += sizeof(uint64_t))
        memcpy(out + at, cell.data + at, sizeof(uint64_t));
    out[cell.size] = '\t';
    return out + cell.size + 1;
}

uint32_t catalog_find_row(Catalog *catalog)
{
    Text gpu = tsv_cell(catalog->table, catalog->column.gpu);
    Text id = tsv_cell(catalog->table, catalog->column.id);
    Text name = tsv_cell(catalog->table, catalog->column.name);
    catalog->scratch.size = 0;
    char *start = buffer_reserve(&catalog->scratch, gpu.size + id.size + name.size + 16);
    char *end = copy_cell(copy_cell(copy_cell(start, gpu), id), name);
    uint32_t spelling = intern_add(&catalog->spellings, (Text){start, (size_t)(end - start)});
    if (spelling == catalog->counter_of_spelling.count) {
        Counter counter = counter_of_row(catalog);
        ARRAY_PUSH(&catalog->counter_of_spelling,
                   add(catalog, counter, key_of(catalog, counter.gpu, counter.id, counter.name)));
    }
    return catalog->counter_of_spelling.items[spelling];
}

// Each counter is filed under its GPU, and under none for values that do not say theirs.
static void add_info(Catalog *info)
{
    Counter counter = counter_of_row(info);
    uint32_t own = add(info, counter, key_of(info, counter.gpu, counter.id, TEXT("")));
    if (!text_equal(info->all.items[own].name, counter.name))
        tsv_fail(info->table,
                 "counter %" PRId64 " is named both '%.*s' and '%.*s'; give the "
                 "names of one run",
                 counter.id, TEXT_ARGS(info->all.items[own].name), TEXT_ARGS(counter.name));
    uint32_t any = add(info, counter, key_of(info, TEXT(""), counter.id, TEXT("")));
    if (!text_equal(info->all.items[any].name, counter.name))
        info->all.items[any].name = TEXT("");
}

Catalog catalog_read_info(const char *path)
{
    const char *remedy = "give -n what xct2tsv makes of the table gpu-counter-info";
    Catalog info = catalog_make(tsv_open_file(path));
    if (info.column.id == TSV_ABSENT)
        tsv_require(info.table, "counter_id", remedy);
    tsv_require(info.table, "name", remedy);
    while (tsv_next(info.table))
        add_info(&info);
    tsv_close(info.table);
    info.table = NULL;
    return info;
}

static void take_info(Catalog *catalog, Counter *counter, Catalog *info)
{
    // The intervals table calls a GPU by its name, which the info table does not have.
    uint64_t number;
    bool by_gpu = info->column.gpu != TSV_ABSENT && parse_uint(counter->gpu, &number);
    Text key = key_of(info, by_gpu ? counter->gpu : TEXT(""), counter->id, TEXT(""));
    uint32_t found = intern_find(&info->keys, key);
    if (found == INTERN_ABSENT)
        return;
    const Counter *described = &info->all.items[found];
    if (counter->name.size == 0)
        counter->name = keep(catalog, described->name);
    if (counter->unit.size == 0 && text_equal(counter->name, described->name))
        counter->unit = keep(catalog, described->unit);
}

void catalog_name(Catalog *catalog, Catalog *info)
{
    size_t unnamed = 0;
    for (size_t i = 0; i < catalog->all.count; i++) {
        Counter *counter = &catalog->all.items[i];
        if (info)
            take_info(catalog, counter, info);
        if (counter->name.size > 0)
            continue;
        catalog->scratch.size = 0;
        buffer_printf(&catalog->scratch, "counter %" PRId64, counter->id);
        counter->name = keep(catalog, buffer_text(&catalog->scratch));
        unnamed++;
    }
    const char *remedy =
        !info
            ? "run 'xct-export X.trace gpu-counter-info | xct2tsv > info.tsv', and add -n info.tsv"
        : info->all.count == 0
            ? "the table of -n is empty, so try the table metal-gpu-counter-intervals, or record "
              "again with a counter set chosen"
            : "the table of -n lacks their ids or their GPU, so export it from the same run";
    if (unnamed > 0)
        warning("%zu of %zu counters have no name; %s", unnamed, catalog->all.count, remedy);
}

int catalog_compare(const Counter *a, const Counter *b)
{
    int order = COMPARE(a->gpu.size, b->gpu.size); // so that numbers go by their value
    order = order ? order : text_compare(a->gpu, b->gpu);
    order = order ? order : COMPARE(a->id, b->id);
    return order ? order : text_compare(a->name, b->name);
}

void catalog_free(Catalog *catalog)
{
    free(catalog->all.items);
    intern_free(&catalog->texts);
    intern_free(&catalog->keys);
    intern_free(&catalog->spellings);
    free(catalog->counter_of_spelling.items);
    buffer_free(&catalog->scratch);
}
