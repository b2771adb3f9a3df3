// Decides which nodes are taken, and which columns they have. Only a document's first node carries
// a schema, even when the others are different tables.
#include "xctrace/export.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/decompress.h"
#include "base/parse.h"
#include "base/sniff.h"
#include "xctrace/flat.h"
#include "xctrace/resolve.h"
#include "xctrace/rows.h"
#include "xctrace/schemaless.h"
#include "xctrace/xml.h"

#define NO_TABLE "the export holds no table"

// Lines are handed on while they are still in the cache.
enum { SKIMMED_SIZE = 16 << 10 };

typedef struct {
    Input input;
    Words later;
    XmlClient client;
    XmlReader *reader; // NULL after the last document
    Buffer lines;
    Text unread; // of those lines
    ExportOptions options;
    Record record;
    Values values;
    uint64_t node_count, earlier_nodes;
    bool is_taken, has_rows, has_own_schema; // of the current node
    Schema schema;                           // the last one that could apply to the table
    OutputFields fields;                     // once rows are written under that schema
    SchemalessRows schemaless;               // the rows of nodes without one
    FlatColumns flat;
} Export;

static bool is_streaming(const Export *export)
{
    return export->fields.list.count > 0;
}

static _Noreturn void fail_other_columns(const Export *export, const Element *element)
{
    record_fail(&export->record, element,
                "node %" PRIu64 " has other columns than the nodes before it; "
                "choose one node with -n, which counts from 1",
                export->node_count);
}

static void enter_node(void *context, const Element *element)
{
    Export *export = context;
    if (!record_is(&export->record, element, "node"))
        record_fail(&export->record, element, "<%.*s> stands where a <node> should; export again",
                    TEXT_ARGS(record_name(&export->record, element->name)));
    export->node_count++;
    export->is_taken = !export->options.node || export->options.node == export->node_count;
    export->has_rows = export->has_own_schema = false;
    store_keep_all_packed(&export->values.store); // so that their values lie before the node
    export->values.node_start = store_next_value(&export->values.store);
}

static void take_schema(Export *export, const Element *element)
{
    if (export->has_rows)
        record_fail(&export->record, element, "a <schema> follows the rows; export the file again");
    if (export->options.node && export->options.node < export->node_count)
        return;
    Schema schema = schema_read(&export->record, element);
    export->has_own_schema = schema.columns.count > 0;
    bool is_settled = export->schema.columns.count > 0 || export->schemaless.row_ends.count > 0;
    if (is_settled && !export->options.node) {
        if (!schema_equal(&schema, &export->schema))
            fail_other_columns(export, element);
        schema_free(&schema);
    } else {
        schema_free(&export->schema);
        export->schema = schema;
    }
}

static void start_streaming(Export *export, const Schema *schema)
{
    export->fields = fields_make(schema, export->options.columns);
    rows_write_header(&export->lines, &export->fields);
}

// A node's first row shows whether the schema is that node's too.
static void check_first_row(Export *export, const Element *row)
{
    Values *values = &export->values;
    bool has_schema = export->schema.columns.count > 0;
    if (has_schema && (export->has_own_schema || schema_fits(&export->schema, values, row))) {
        if (is_streaming(export))
            return;
        schema_check_row(&export->schema, values, row);
        schema_infer_types(&export->schema, values, row);
        start_streaming(export, &export->schema);
    } else if ((has_schema && !export->options.node) ||
               !schemaless_fits(&export->schemaless, values, row)) {
        fail_other_columns(export, row);
    }
}

static void take_row(Export *export, const Element *row)
{
    Values *values = &export->values;
    resolve_row(values, row); // even in a node that is not taken, for its ids
    if (!export->is_taken)
        return;
    if (!export->has_rows)
        check_first_row(export, row);
    export->has_rows = true;
    if (!is_streaming(export)) {
        schemaless_add(&export->schemaless, values, row);
        return;
    }
    schema_check_row(&export->schema, values, row);
    // Sentinels in the first row may have hidden that a later node is another table.
    if (!export->has_own_schema && !schema_fits(&export->schema, values, row))
        fail_other_columns(export, row);
    rows_write(&export->lines, &export->fields, &values->store, values->cells.items);
    flat_learn(&export->flat, &export->schema, values, row);
}

static const char *skim_rows(void *context, const char *bytes, uint64_t *line)
{
    Export *export = context;
    Values *values = &export->values;
    if (!export->has_rows || export->flat.count == 0 || !export->has_own_schema)
        return bytes;
    while (export->lines.size < SKIMMED_SIZE) {
        bool starts_line = *bytes == '\n';
        const char *end = flat_read(&export->flat, values, bytes + starts_line);
        if (!end)
            break;
        rows_write(&export->lines, &export->fields, &values->store, values->cells.items);
        *line += starts_line;
        bytes = end;
    }
    return bytes;
}

static void take_record(void *context, const Element *element)
{
    Export *export = context;
    if (element->name == NAME_ROW)
        take_row(export, element);
    else if (record_is(&export->record, element, "schema"))
        take_schema(export, element);
    else
        record_fail(&export->record, element,
                    "<%.*s> stands where a <row> should; export one table, as xct-export does",
                    TEXT_ARGS(record_name(&export->record, element->name)));
}

static void start_document(Export *export)
{
    export->earlier_nodes = export->node_count;
    store_forget_ids(&export->values.store);
    export->reader = xml_open(export->input.source, &export->client, &export->record);
}

static void end_document(Export *export)
{
    export->reader = NULL;
    if (export->node_count == export->earlier_nodes)
        fail("%s: " NO_TABLE ", so its xpath matched nothing; list the tables with xctoc",
             export->record.file);
    if (export->later.count > 0) {
        input_close(export->input.source);
        export->input.source = decompress_if_packed(input_open(*export->later.items++));
        export->later.count--;
        start_document(export);
        return;
    }
    if (export->options.node > export->node_count)
        fail("%s: there is no node %" PRIu64 "; give -n a number from 1 to %" PRIu64,
             export->record.file, export->options.node, export->node_count);
    if (export->schemaless.row_ends.count > 0)
        start_streaming(export, &export->schemaless.schema);
    else if (export->schema.columns.count == 0)
        fail("%s: the table has neither rows nor a schema; the instrument recorded nothing",
             export->record.file);
    else if (!is_streaming(export))
        start_streaming(export, &export->schema);
}

Text export_next_lines(Input *table)
{
    Export *export = (Export *)table;
    Values *values = &export->values;
    export->lines.size = 0;
    while (export->lines.size == 0 && export->reader)
        if (!xml_step(export->reader))
            end_document(export);
    if (export->lines.size == 0 && schemaless_next(&export->schemaless, values))
        rows_write(&export->lines, &export->fields, &values->store, values->cells.items);
    return buffer_text(&export->lines);
}

static size_t produce(Input *table, char *bytes, size_t size)
{
    Text *unread = &((Export *)table)->unread;
    size_t count = 0;
    while (count < size && (unread->size > 0 || (*unread = export_next_lines(table)).size > 0)) {
        Text part = text_head(*unread, size - count);
        memcpy(bytes + count, part.data, part.size);
        *unread = text_from(*unread, part.size);
        count += part.size;
    }
    return count;
}

static void release(Input *table)
{
    Export *export = (Export *)table;
    if (export->reader)
        xml_close(export->reader);
    free(export->flat.items);
    schemaless_free(&export->schemaless);
    fields_free(&export->fields);
    schema_free(&export->schema);
    resolve_free(&export->values);
    record_free(&export->record);
    buffer_free(&export->lines);
}

bool export_is_in(Input *input)
{
    Text head = text_head(input_peek(input, XML_MAX_PREAMBLE_SIZE), XML_MAX_PREAMBLE_SIZE);
    return text_contains(head, "\n<trace-query-result") || sniff(input) == FORMAT_XCTRACE_EXPORT;
}

// What follows the first `opener`, up to `closer`.
static Text text_between(Text text, const char *opener, const char *closer)
{
    text = text_from(text_from(text, text_find(text, opener)), strlen(opener));
    return text_head(text, text_find(text, closer));
}

ExportHead export_peek(Input *input)
{
    Text start = text_head(input_peek(input, XML_MAX_PREAMBLE_SIZE), XML_MAX_PREAMBLE_SIZE);
    ExportHead head = {.is_absent =
                           sniff(input) == FORMAT_FAILURE && text_contains(start, NO_TABLE)};
    if (!export_is_in(input))
        return head;
    Text schema = text_between(text_between(start, "<schema ", ">"), "name=\"", "\"");
    snprintf(head.schema, sizeof head.schema, "%.*s", TEXT_ARGS(schema));
    parse_int(text_between(text_between(start, "<node ", ">"), "/run[", "]"), &head.run);
    head.is_absent = !text_contains(start, "<schema") && !text_contains(start, "<row") &&
                     (text_contains(start, "</trace-query-result>") ||
                      text_is(text_trim(text_between(start, "<trace-query-result", ">")), "/"));
    return head;
}

Input *export_open(Input *first, Words later, ExportOptions options)
{
    Export *export = input_new_layer(first, sizeof *export, produce);
    export->input.release = release;
    export->input.is_converted = true;
    export->later = later;
    export->options = options;
    export->client = (XmlClient){.root = "trace-query-result",
                                 .wanted = "an Instruments export",
                                 .record_depth = 2,
                                 .enter = enter_node,
                                 .take = take_record,
                                 .skim = skim_rows,
                                 .context = export,
                                 .libxml2_only = options.libxml2_only};
    record_init(&export->record);
    resolve_init(&export->values, &export->record, options.prefers_fmt);
    start_document(export);
    return &export->input;
}
