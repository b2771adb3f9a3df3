#include "gpu/catalog.h"

#include <inttypes.h>

#include "base/parse.h"

static Name copy_name(Catalog *catalog, const Source *from, Name name)
{
    return names_add_cell(&catalog->source->names, text_trim(source_text(from, name)));
}

static GpuCounter counter_of_row(Catalog *catalog, const Source *from)
{
    const Series *series = source_series(from, from->row.owner);
    Name name = copy_name(catalog, from, series->name);
    if (series->id == ROW_NONE && !name)
        source_fail(from, "this row has neither a counter's id nor its name; give it one");
    return (GpuCounter){{series->id, copy_name(catalog, from, series->gpu), name},
                        name,
                        copy_name(catalog, from, series->unit)};
}

uint32_t catalog_find_row(Catalog *catalog)
{
    uint32_t *known = ARRAY_AT(&catalog->counter_of_series, catalog->source->row.owner);
    if (*known == 0) {
        GpuCounter counter = counter_of_row(catalog, catalog->source);
        const GpuCounter *kept = KEYED_AT(&catalog->all, &counter);
        *known = (uint32_t)(kept - catalog->all.items) + 1;
    }
    return *known - 1;
}

// Each counter is filed under its GPU, and under none for values that do not say theirs.
static void describe(Catalog *catalog, const Source *info)
{
    GpuCounter counter = counter_of_row(catalog, info);
    counter.key.name = 0;
    Name first = KEYED_AT(&catalog->described, &counter)->name;
    if (first != counter.name)
        source_fail(info,
                    "counter %" PRId64 " is named both '%.*s' and '%.*s'; give the "
                    "names of one run",
                    counter.key.id, TEXT_ARGS(source_text(catalog->source, first)),
                    TEXT_ARGS(source_text(catalog->source, counter.name)));
    counter.key.gpu = 0;
    GpuCounter *any = KEYED_AT(&catalog->described, &counter);
    if (any->name != counter.name)
        any->name = 0;
}

void catalog_read_info(Catalog *catalog, Source *info)
{
    const char *remedy = "give -n the table gpu-counter-info";
    source_require(info, "id", remedy);
    source_require(info, "name", remedy);
    source_start(info, (Request){.kinds = ONLY(GPU),
                                 .unchecked = ONLY(GPU),
                                 .only_kind = KIND_GPU,
                                 .allows_no_ts = true,
                                 .ignored = COLUMN_BIT(TS) | COLUMN_BIT(DUR) | COLUMN_BIT(VALUE)});
    while (source_next(info))
        describe(catalog, info);
    catalog->has_info = true;
    catalog->has_gpus_in_info = source_has(info, COLUMN_GPU);
}

static void take_info(Catalog *catalog, GpuCounter *counter)
{
    // The intervals table calls a GPU by its name, which the info table does not have.
    uint64_t number;
    bool by_gpu = catalog->has_gpus_in_info &&
                  parse_uint(source_text(catalog->source, counter->key.gpu), &number);
    GpuCounter wanted = {.key = {counter->key.id, by_gpu ? counter->key.gpu : 0, 0}};
    const GpuCounter *described = KEYED_AT(&catalog->described, &wanted);
    if (!counter->name)
        counter->name = described->name;
    if (!counter->unit && counter->name == described->name)
        counter->unit = described->unit;
}

void catalog_name(Catalog *catalog)
{
    const char *remedy =
        !catalog->has_info
            ? "run 'xct-export X.trace gpu-counter-info > info.xml', and add -n info.xml"
        : catalog->described.count == 0
            ? "the table of -n is empty, so try the table metal-gpu-counter-intervals, or record "
              "again with a counter set chosen"
            : "the table of -n lacks their ids or their GPU, so export it from the same run";
    Names *names = &catalog->source->names;
    size_t unnamed = 0;
    for (size_t i = 0; i < catalog->all.count; i++) {
        GpuCounter *counter = &catalog->all.items[i];
        take_info(catalog, counter);
        if (counter->name)
            continue;
        Text id = names_cell(names, names_number(names, counter->key.id));
        counter->name = names_join(names, "counter ", id, "");
        unnamed++;
    }
    if (unnamed > 0)
        warning("%zu of %zu counters have no name; %s", unnamed, catalog->all.count, remedy);
}

void catalog_free(Catalog *catalog)
{
    KEYED_FREE(&catalog->all);
    KEYED_FREE(&catalog->described);
    free(catalog->counter_of_series.items);
}
