#include "xctrace/toc.h"

#include <inttypes.h>

#include "base/decompress.h"
#include "base/parse.h"
#include "tsv/escape.h"
#include "tsv/selector.h"
#include "tsv/writer.h"
#include "xctrace/xml.h"

typedef struct {
    TocOptions options;
    Selector schemas;
    Record record;
    Buffer xpath, text, lines;
    int64_t run;
    bool has_header;
} Toc;

typedef struct {
    Text name, value;
} NamedAttribute;

static void start_row(Toc *toc, const char *header)
{
    if (!toc->has_header)
        buffer_printf(&toc->lines, "%s\n", header);
    toc->has_header = true;
    buffer_printf(&toc->lines, "%" PRId64, toc->run);
}

static void put(Toc *toc, Text raw)
{
    buffer_append_char(&toc->lines, '\t');
    tsv_escape(&toc->lines, raw);
}

static int compare_pairs(const void *a, const void *b)
{
    return text_compare(((const NamedAttribute *)a)->name, ((const NamedAttribute *)b)->name);
}

// xctrace writes them in no fixed order, so they are sorted.
static void append_attributes(Toc *toc, const Element *element, const char *except)
{
    ARRAY(NamedAttribute) pairs = {0};
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        const Attribute *attribute = &record_attributes(&toc->record, element)[i];
        Text name = record_name(&toc->record, attribute->name);
        if (!text_is(name, except))
            ARRAY_PUSH(&pairs, (NamedAttribute){name, attribute->value});
    }
    ARRAY_SORT(&pairs, compare_pairs);
    for (size_t i = 0; i < pairs.count; i++) {
        buffer_printf(&toc->text, "%s%s=", toc->text.size ? " " : "", pairs.items[i].name.data);
        buffer_append(&toc->text, pairs.items[i].value);
    }
    free(pairs.items);
}

// `key` is the attribute that names the table or detail, and `toc->text` starts its attributes.
static void write_entry(Toc *toc, const Element *element, const char *key)
{
    Text schema = record_attribute(&toc->record, element, key);
    if (!selector_matches(&toc->schemas, schema, SELECTOR_NO_ID))
        return;
    append_attributes(toc, element, key);
    start_row(toc, "run\tschema\txpath\tattributes");
    put(toc, schema);
    put(toc, buffer_text(&toc->xpath));
    put(toc, buffer_text(&toc->text));
    buffer_append_char(&toc->lines, '\n');
}

// Schemas repeat, and one table's attributes can be a subset of another's: only a position is sure.
static void write_tables(Toc *toc, const Element *data)
{
    size_t stem = toc->xpath.size;
    size_t position = 0;
    FOR_CHILDREN (table, data) {
        if (!record_is(&toc->record, table, "table"))
            continue;
        buffer_printf(&toc->xpath, "/data/table[%zu]", ++position);
        toc->text.size = 0;
        write_entry(toc, table, "schema");
        toc->xpath.size = stem;
    }
}

// Appends a step by name, as Apple documents it, or by position where a name would not do.
static void append_step(Toc *toc, const char *path, const Element *element, size_t position,
                        bool is_unique)
{
    Text name = record_value(&toc->record, element, NAME_NAME);
    if (is_unique && name.size > 0 && name.size < 200 && !text_contains(name, "\""))
        buffer_printf(&toc->xpath, "%s[@name=\"%.*s\"]", path, TEXT_ARGS(name));
    else
        buffer_printf(&toc->xpath, "%s[%zu]", path, position);
}

static bool has_unique_names(const Record *record, const Element *parent)
{
    Intern names = {0};
    size_t count = 0;
    FOR_CHILDREN (child, parent) {
        intern_add(&names, record_value(record, child, NAME_NAME));
        count++;
    }
    bool is_unique = intern_count(&names) == count;
    intern_free(&names);
    return is_unique;
}

static void write_details(Toc *toc, const Element *track)
{
    const Element *details = record_child(&toc->record, track, "details");
    if (!details)
        return;
    size_t stem = toc->xpath.size;
    size_t position = 0;
    bool is_unique = has_unique_names(&toc->record, details);
    FOR_CHILDREN (detail, details) {
        if (!record_is(&toc->record, detail, "detail"))
            continue;
        append_step(toc, "/details/detail", detail, ++position, is_unique);
        toc->text.size = 0;
        buffer_printf(&toc->text, "track=%.*s",
                      TEXT_ARGS(record_value(&toc->record, track, NAME_NAME)));
        write_entry(toc, detail, "name");
        toc->xpath.size = stem;
    }
}

static void write_tracks(Toc *toc, const Element *tracks)
{
    size_t stem = toc->xpath.size;
    size_t position = 0;
    bool is_unique = has_unique_names(&toc->record, tracks);
    FOR_CHILDREN (track, tracks) {
        if (!record_is(&toc->record, track, "track"))
            continue;
        append_step(toc, "/tracks/track", track, ++position, is_unique);
        write_details(toc, track);
        toc->xpath.size = stem;
    }
}

static void put_duration(Toc *toc, Text seconds)
{
    toc->text.size = 0;
    buffer_printf(&toc->text, "%.*ss", TEXT_ARGS(seconds));
    int64_t ns;
    put(toc, TEXT(""));
    if (parse_duration(buffer_text(&toc->text), &ns))
        buffer_printf(&toc->lines, "%" PRId64, ns);
}

static void describe_run(Toc *toc, const Element *run)
{
    static const char *const of_device[] = {"name", "model", "platform", "os-version"};
    static const char *const of_summary[] = {"duration", "start-date", "end-reason",
                                             "template-name", "instruments-version"};
    const Record *record = &toc->record;
    const Element *info = record_child(record, run, "info");
    const Element *target = record_child(record, info, "target");
    const Element *summary = record_child(record, info, "summary");
    const Element *process = record_child(record, target, "process");
    start_row(toc, "run\tdevice\tmodel\tplatform\tos_version\ttarget\tpid\tdur\tseconds\t"
                   "start_date\tend_reason\ttemplate\tinstruments_version");
    for (size_t i = 0; i < COUNT_OF(of_device); i++)
        put(toc, record_attribute(record, record_child(record, target, "device"), of_device[i]));
    put(toc, record_attribute(record, process, "name"));
    put(toc, record_attribute(record, process, "pid"));
    put_duration(toc, record_child_text(record, summary, "duration"));
    for (size_t i = 0; i < COUNT_OF(of_summary); i++)
        put(toc, record_child_text(record, summary, of_summary[i]));
    buffer_append_char(&toc->lines, '\n');
}

static void take_run(void *context, const Element *run)
{
    Toc *toc = context;
    const Record *record = &toc->record;
    if (!record_is(record, run, "run"))
        return;
    if (!parse_int(record_attribute(record, run, "number"), &toc->run))
        record_fail(record, run, "this <run> has no number; export the table of contents again");
    if (toc->options.describes_runs) {
        describe_run(toc, run);
        return;
    }
    toc->xpath.size = 0;
    buffer_printf(&toc->xpath, "/trace-toc/run[@number=\"%.*s\"]",
                  TEXT_ARGS(record_attribute(record, run, "number")));
    FOR_CHILDREN (child, run) {
        if (record_is(record, child, "data"))
            write_tables(toc, child);
        else if (record_is(record, child, "tracks"))
            write_tracks(toc, child);
    }
}

// Each run is written as soon as it is read.
static void write_run(void *context, const Element *run)
{
    Toc *toc = context;
    bool had_header = toc->has_header;
    take_run(toc, run);
    if (toc->has_header && !had_header)
        tsv_begin();
    if (toc->has_header)
        tsv_write_bytes(buffer_text(&toc->lines));
    toc->lines.size = 0;
}

static Toc start(TocOptions options)
{
    Toc toc = {.options = options, .schemas = selector_make("schema", options.schema)};
    record_init(&toc.record);
    return toc;
}

static void read_document(Toc *toc, Input *input, void (*take)(void *toc, const Element *run))
{
    XmlClient client = {.root = "trace-toc",
                        .wanted = "an Instruments table of contents",
                        .record_depth = 1,
                        .take = take,
                        .context = toc};
    for (XmlReader *reader = xml_open(input, &client, &toc->record); xml_step(reader);)
        continue;
}

// The caller frees the table's text.
static Buffer finish(Toc *toc)
{
    if (intern_count(&toc->schemas.names) > 0)
        selector_require_match(&toc->schemas);
    if (!toc->has_header)
        fail("%s: the trace has no run with a table; record it again", toc->record.file);
    selector_free(&toc->schemas);
    record_free(&toc->record);
    buffer_free(&toc->xpath);
    buffer_free(&toc->text);
    return toc->lines;
}

void toc_write(Words files, TocOptions options)
{
    Toc toc = start(options);
    for (size_t i = 0; i < MAX(files.count, 1); i++) {
        Input *input = decompress_if_packed(input_open(files.count ? files.items[i] : NULL));
        read_document(&toc, input, write_run);
        input_close(input);
    }
    Buffer lines = finish(&toc);
    buffer_free(&lines);
}

Input *toc_open_runs(Input *document)
{
    Toc toc = start((TocOptions){.describes_runs = true});
    read_document(&toc, document, take_run);
    Input *table = input_new_layer(document, sizeof *table, NULL);
    table->ahead = finish(&toc);
    table->ended = table->is_converted = true;
    return table;
}
