#include "import/import.h"

#include "base/decompress.h"
#include "base/sniff.h"
#include "base/thread_pool.h"
#include "import/container.h"
#include "import/table.h"
#include "xctrace/export.h"
#include "xctrace/toc.h"

typedef struct {
    Words files;
    Input *first;
    bool warns;
} TraceFiles;

static Input *open_file(Words files, size_t number)
{
    Input *input = input_open(files.count ? files.items[number] : NULL);
    input->tolerates_cut = true;
    return decompress_if_packed(input);
}

static void import_files(void *context, Storage *storage)
{
    TraceFiles *traces = context;
    OpenImporter open = {.storage = storage};
    ARRAY(Input *) inputs = {0};
    for (size_t i = 0; i < MAX(traces->files.count, 1); i++) {
        ARRAY_PUSH(&inputs, i == 0 ? traces->first : open_file(traces->files, i));
        storage->name = inputs.items[i]->name;
        container_read(&open, inputs.items[i]);
    }
    open.importer->finish(open.state);
    losses_finish(&storage->losses);
    losses_warn_of_skipped(&storage->losses, storage->name);
    if (traces->warns)
        losses_warn(&storage->losses, storage->name, storage->rows.wanted);
    for (size_t i = 0; i < inputs.count; i++)
        input_close(inputs.items[i]);
    free(inputs.items);
    free(traces);
}

static Source *open_traces(TraceFiles traces, StoredSourceOptions options)
{
    TraceFiles *kept = NEW(TraceFiles);
    *kept = traces;
    options.threads = options.threads ? options.threads : thread_pool_cores();
    return stored_source_open(traces.first->name, options, import_files, kept);
}

Source *import_open_trace(Words files, StoredSourceOptions options)
{
    return open_traces((TraceFiles){files, open_file(files, 0), true}, options);
}

static Input *as_table(Input *input)
{
    return export_is_in(input) ? export_open(input, (Words){0}, (ExportOptions){0}) : input;
}

Source *import_open(Words files)
{
    Input *first = open_file(files, 0);
    if (container_takes(sniff(first)))
        return open_traces((TraceFiles){files, first, false}, (StoredSourceOptions){0});
    input_refuse_cut(first);
    return table_source_open(tsv_open_input(first, files, as_table));
}

static Input *as_table_or_runs(Input *input)
{
    return sniff(input) == FORMAT_XCTRACE_TOC ? toc_open_runs(input) : as_table(input);
}

// Its kind is INSTRUMENTS_NONE if it is a table from elsewhere, which goes on in `files`.
static InstrumentsTable open_table(Input *input, Words files)
{
    input_refuse_cut(input);
    ExportHead head = export_peek(input);
    InstrumentsTable table = {.kind = INSTRUMENTS_ABSENT, .file = input->name, .run = head.run};
    if (head.is_absent) {
        input_close(input);
        return table;
    }
    bool is_export = export_is_in(input);
    table.reader = tsv_open_input(input, files, as_table_or_runs);
    table.kind = instruments_kind(table.reader, is_export ? head.schema : NULL);
    if (table.kind != INSTRUMENTS_NONE)
        tsv_end_with_this_file(table.reader);
    return table;
}

Source *import_open_either(Words files, InstrumentsTables *tables)
{
    Input *first = open_file(files, 0);
    if (container_takes(sniff(first)))
        return open_traces((TraceFiles){files, first, false}, (StoredSourceOptions){0});
    InstrumentsTable table = open_table(first, files);
    if (table.kind == INSTRUMENTS_NONE)
        return table_source_open(table.reader);
    ARRAY_PUSH(tables, table);
    for (size_t i = 1; i < files.count; i++) {
        Input *input = open_file(files, i);
        if (container_takes(sniff(input)) ||
            (table = open_table(input, files)).kind == INSTRUMENTS_NONE)
            fail("%s: this is not from Instruments, as %s is; give the exports of one run",
                 files.items[i], tables->items[0].file);
        ARRAY_PUSH(tables, table);
    }
    return NULL;
}
