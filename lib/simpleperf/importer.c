// The file is "SIMPLEPERF", a version, and protobuf records, each after its size. A size of 0
// ends it. The symbols and threads come last, so the samples wait for them in a sorter.
#include "simpleperf/importer.h"

#include <inttypes.h>

#include "base/wire.h"
#include "simpleperf/symbols.h"
#include "storage/cells.h"
#include "storage/sorter.h"

enum { MAGIC_SIZE = 10, HEADER_SIZE = 12, VERSION = 1, MAX_RECORD_SIZE = 256 << 20 };
enum { RECORD_SAMPLE = 1, RECORD_LOST, RECORD_FILE, RECORD_THREAD, RECORD_META };
enum { SAMPLE_TIME = 1, SAMPLE_TID, SAMPLE_CALL, SAMPLE_EVENT_COUNT, SAMPLE_EVENT_TYPE };

// What the samples of one file refer to.
typedef struct {
    SymbolTables symbols;
    ARRAY(Name) event_types;
    Name package;
    bool has_off_cpu;
} SimpleperfReport;

typedef struct {
    Storage *storage;
    ARRAY(SimpleperfReport) reports;
    Sorter samples;
    ARRAY(Text) calls; // of the sample at hand, from its leaf
} Simpleperf;

static void read_meta(Storage *storage, SimpleperfReport *report, Text message)
{
    enum { EVENT_TYPE = 1, PACKAGE, SDK = 4, TRACE_OFFCPU = 6 };
    Wire wire = wire_of(message);
    for (WireField field; wire_next(&wire, &field);) {
        Name name = names_add(storage->names, wire_bytes(&field));
        if (field.number == EVENT_TYPE)
            ARRAY_PUSH(&report->event_types, name);
        else if (field.number == PACKAGE)
            report->package = name;
        else if (field.number == SDK)
            storage->device.sdk = name;
        else if (field.number == TRACE_OFFCPU)
            report->has_off_cpu = field.value != 0;
    }
}

// A process is named after its main thread, whose name may be only the end of the package's.
static void read_thread(Storage *storage, const SimpleperfReport *report, const Fields *fields)
{
    enum { TID = 1, PID, NAME };
    Tasks *tasks = &storage->tasks;
    ThreadId thread = tasks_bind(tasks, fields_int32(fields, TID), fields_int32(fields, PID));
    ProcessId process = tasks->threads.items[thread].process;
    Name name = names_add(storage->names, fields_text(fields, NAME));
    tasks_name_thread(tasks, thread, name, THREAD_NAME_PROCESS_TREE);
    tasks_name_process(tasks, process, report->package, PROCESS_NAME_DESCRIPTOR);
    if (fields_int32(fields, TID) == fields_int32(fields, PID) &&
        !text_ends_with(names_cell(storage->names, report->package),
                        names_cell(storage->names, name).data))
        tasks_name_process(tasks, process, name, PROCESS_NAME_SYSTEM);
}

static void read_lost(Storage *storage, const Fields *fields)
{
    enum { LOST_COUNT = 2 };
    Loss loss = loss_named("samples_lost", ONLY(SAMPLE));
    loss.value = (int64_t)MIN(fields_uint(fields, LOST_COUNT), INT64_MAX);
    if (loss.value > 0)
        loss_add(&storage->losses, loss,
                 "simpleperf lost %" PRId64 " samples; record with a lower -f or a higher -m",
                 loss.value);
}

// False if it is broken.
static bool read_record(Simpleperf *profile, Text bytes)
{
    uint32_t report_number = (uint32_t)profile->reports.count - 1;
    SimpleperfReport *report = ARRAY_LAST(&profile->reports);
    Wire wire = wire_of(bytes);
    WireField record;
    Fields fields;
    if (!wire_next(&wire, &record) || !fields_decode(&fields, wire_bytes(&record)))
        return false;
    if (record.number == RECORD_SAMPLE) {
        if (fields_uint(&fields, SAMPLE_TIME) >= NEVER)
            return false;
        sorter_add(&profile->samples, (int64_t)fields_uint(&fields, SAMPLE_TIME),
                   BYTES_OF(report_number), wire_bytes(&record));
    } else if (record.number == RECORD_FILE) {
        symbols_add_file(&report->symbols, wire_bytes(&record));
    } else if (record.number == RECORD_THREAD) {
        read_thread(profile->storage, report, &fields);
    } else if (record.number == RECORD_META) {
        read_meta(profile->storage, report, wire_bytes(&record));
    } else if (record.number == RECORD_LOST) {
        read_lost(profile->storage, &fields);
    }
    return true;
}

// False if the file ends before the record that ends it.
static bool read_records(Simpleperf *profile, Input *input)
{
    for (uint64_t size; input_take_number(input, sizeof(uint32_t), &size);) {
        Text bytes;
        if (size == 0)
            return true;
        if (size > MAX_RECORD_SIZE)
            fail("%s: byte %" PRIu64 ": a record is longer than the limit of %d MB, so this "
                 "simpleperf report is corrupt; copy or make it again",
                 input->name, input_offset(input), MAX_RECORD_SIZE >> 20);
        if (!input_take(input, size, &bytes))
            break;
        loss_tally(&profile->storage->losses, TALLY_CORRUPT, ALL_KINDS,
                   !read_record(profile, bytes));
    }
    return false;
}

static void read_file(void *importer, Input *input)
{
    Simpleperf *profile = importer;
    Text header;
    if (!input_take(input, HEADER_SIZE, &header))
        fail("%s: this simpleperf report is cut off in its header; copy it again", input->name);
    uint64_t version = text_little_endian(text_from(header, MAGIC_SIZE));
    if (version != VERSION)
        fail("%s: this simpleperf report is of version %" PRIu64 ", and only %d is read; make it "
             "with the simpleperf of an older NDK",
             input->name, version, VERSION);
    ARRAY_PUSH(&profile->reports, (SimpleperfReport){0});
    if (!read_records(profile, input) || input_was_cut(input))
        loss_add_cut(&profile->storage->losses);
    else if (input_peek(input, 1).size > 0)
        fail("%s: byte %" PRIu64 ": more follows the end of this simpleperf report; give each "
             "report as a file of its own",
             input->name, input_offset(input));
}

// With --trace-offcpu there is also a sample wherever a thread leaves the CPU. It took no time.
static void add_weight(Simpleperf *profile, const SimpleperfReport *report, const Fields *sample)
{
    uint64_t type = fields_uint(sample, SAMPLE_EVENT_TYPE);
    Name name = type < report->event_types.count ? report->event_types.items[type] : 0;
    Text event = names_cell(profile->storage->names, name);
    uint64_t count = fields_uint(sample, SAMPLE_EVENT_COUNT);
    if (report->has_off_cpu && text_is(event, "sched:sched_switch")) {
        loss_note_skipped(&profile->storage->losses, "time off the CPU");
        event = names_cell(profile->storage->names, report->event_types.items[0]);
        count = 0;
    }
    event = text_ends_with(event, ":u") || text_ends_with(event, ":k")
                ? text_head(event, event.size - 2)
                : event;
    bool is_counted = fields_has(sample, SAMPLE_EVENT_COUNT) && count <= INT64_MAX;
    Buffer *cells = &profile->storage->cells;
    cells_add_int(cells, is_counted ? (int64_t)count : 1);
    buffer_append(cells, !is_counted                                 ? TEXT("samples")
                         : text_lists("cpu-clock task-clock", event) ? TEXT("ns")
                         : text_is(event, "cpu-cycles")              ? TEXT("cycles")
                         : event.size > 0                            ? event
                                                                     : TEXT("events"));
    cells_end_cell(cells);
}

static void add_sample(Simpleperf *profile, const SimpleperfReport *report, int64_t ts, Text bytes)
{
    Storage *storage = profile->storage;
    Fields sample;
    fields_decode(&sample, bytes);
    StoredRow row = {.ts = ts,
                     .other = ROW_NO_OTHER,
                     .owner = tasks_lookup(&storage->tasks, fields_int32(&sample, SAMPLE_TID)),
                     .kind = KIND_SAMPLE};
    rows_widen_bounds(&storage->rows, ts);
    if (!rows_wants(&storage->rows, ONLY(SAMPLE)))
        return;
    profile->calls.count = 0;
    Wire wire = wire_of(bytes);
    for (WireField field; wire_next(&wire, &field);)
        if (field.number == SAMPLE_CALL)
            ARRAY_PUSH(&profile->calls, wire_bytes(&field));

    Buffer *cells = cells_start(&storage->cells);
    uint64_t address = 0;
    for (size_t i = profile->calls.count; i-- > 0;) {
        address = symbols_append_frame(&report->symbols, cells, profile->calls.items[i]);
        buffer_append(cells, i > 0 ? TEXT(";") : TEXT(""));
        if (cells->size > ROW_MAX_TEXT_SIZE)
            fail("a stack in the trace is longer than the limit of %d MB", ROW_MAX_TEXT_SIZE >> 20);
    }
    cells_end_cell(cells);
    add_weight(profile, report, &sample);
    if (profile->calls.count > 0)
        cells_append_hex(cells, address);
    rows_add_with_text(&storage->rows, row, buffer_text(cells));
}

static void *open_importer(Storage *storage)
{
    Simpleperf *profile = NEW(Simpleperf);
    profile->storage = storage;
    return profile;
}

static void finish(void *importer)
{
    Simpleperf *profile = importer;
    sorter_finish(&profile->samples);
    if (sorter_next_ts(&profile->samples) == NEVER)
        fail("%s: this simpleperf report holds no samples; record while the app is busy, or copy "
             "the file again if it was cut short",
             profile->storage->name);
    for (int64_t ts; (ts = sorter_next_ts(&profile->samples)) != NEVER;) {
        uint32_t report;
        Text bytes = sorter_take(&profile->samples, &report, sizeof report);
        add_sample(profile, &profile->reports.items[report], ts, bytes);
    }
    for (size_t i = 0; i < profile->reports.count; i++) {
        symbols_free(&profile->reports.items[i].symbols);
        free(profile->reports.items[i].event_types.items);
    }
    free(profile->reports.items);
    free(profile->calls.items);
    sorter_free(&profile->samples);
    free(profile);
}

const Importer simpleperf_importer = {open_importer, read_file, finish};
