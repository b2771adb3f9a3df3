#include "systrace/importer.h"

#include <inttypes.h>

#include "base/lines.h"
#include "base/parse.h"
#include "base/sniff.h"
#include "storage/recordings.h"
#include "storage/sorter.h"
#include "systrace/compressed.h"
#include "systrace/dump.h"
#include "systrace/events.h"

typedef struct {
    uint32_t session;
    TextEvent event;
} QueuedLine;

// The lines wait in a sorter, since each CPU's may be out of step with the others'.
typedef struct {
    Storage *storage;
    Sorter lines;
    uint32_t session; // counts the files
    SessionSpans recordings;
    bool has_wakings;
} Systrace;

typedef struct {
    Systrace *trace;
    Lines lines;
    bool is_page, is_in_block, has_header, was_cut, is_old_page;
    DumpTable dump;
    Range span;
    uint64_t events, promised_events, lost_events;
} SystraceFile;

// The number that follows `key` in the line, or 0.
static uint64_t number_after(Text line, const char *key)
{
    size_t start = text_find(line, key);
    Text rest = text_from(text_from(line, start), strlen(key));
    size_t size = 0;
    while (size < rest.size && rest.data[size] >= '0' && rest.data[size] <= '9')
        size++;
    uint64_t number;
    return parse_uint(text_head(rest, size), &number) ? number : 0;
}

// "# entries-in-buffer/entries-written: 900/1000   #P:8"
static void read_comment(SystraceFile *reader, Text line)
{
    reader->has_header |= text_starts_with(line, "# tracer:");
    if (!text_skip(&line, "# entries-in-buffer/entries-written"))
        return;
    uint64_t kept = number_after(line, ": ");
    reader->promised_events += kept;
    reader->lost_events += MAX(number_after(line, "/"), kept) - kept;
    uint64_t cpu_count = number_after(line, "#P:");
    if (cpu_count > 0 && cpu_count <= MAX_CPUS)
        cpus_note(&reader->trace->storage->cpus, (uint32_t)cpu_count - 1);
}

static void queue_event(SystraceFile *reader, const FtraceLine *line)
{
    Storage *storage = reader->trace->storage;
    if (line->cpu >= MAX_CPUS)
        fail("%s:%" PRIu64 ": an event of CPU %u, but the limit is %d CPUs; the trace is corrupt",
             storage->name, reader->lines.number, line->cpu, MAX_CPUS);
    cpus_note(&storage->cpus, line->cpu);
    reader->trace->has_wakings |= text_is(line->event, "sched_waking");
    reader->events++;
    range_widen(&reader->span, line->ts);
    if (!storage_needs(storage, FTRACE_KINDS))
        return;
    Text body;
    QueuedLine queued = {reader->trace->session, text_event_make(storage, line, &body)};
    sorter_add(&reader->trace->lines, line->ts, BYTES_OF(queued), body);
}

static void read_line(SystraceFile *reader, Text text)
{
    FtraceLine line;
    if (ftrace_line_parse(text, &line))
        queue_event(reader, &line);
    else if (text_starts_with(text, "#"))
        read_comment(reader, text);
    else if (text_starts_with(text, "CPU:") && text_contains(text, "[LOST "))
        reader->lost_events += MAX(number_after(text, "[LOST "), 1);
    else if (text_contains(text, " [0") && text_contains(text, "] ") && !text_contains(text, "\""))
        loss_tally(&reader->trace->storage->losses, TALLY_CORRUPT, FTRACE_GIVES, 1);
    else
        reader->dump = dump_read_line(reader->trace->storage, reader->dump, text);
}

// The viewer's own code mentions the tag too, but never at the start of a line.
static void read_page_line(SystraceFile *reader, Text text)
{
    // An event comes first, since a slice's name may hold a tag as well.
    FtraceLine line;
    if (reader->is_in_block && ftrace_line_parse(text, &line)) {
        queue_event(reader, &line);
        return;
    }
    if (text_starts_with(text_trim(text), "<script class=\"trace-data\"")) {
        reader->is_in_block = true;
        reader->dump = DUMP_NONE;
        text = text_from(text_from(text, text_find(text, ">")), 1);
    }
    reader->is_old_page |= text_starts_with(text_trim(text), "var linuxPerfData = ");
    if (!reader->is_in_block)
        return;
    if (text_ends_with(text_trim(text), "</script>") && !ftrace_line_parse(text, &line))
        reader->is_in_block = false;
    else
        read_line(reader, text);
}

// An editor may drop the last newline, so a last line counts unless there are signs of a cut.
static bool is_cut_line(const SystraceFile *reader)
{
    const Lines *lines = &reader->lines;
    return lines->lacks_last_newline && lines->next == lines->end &&
           (reader->is_in_block || input_was_cut(lines->input) ||
            reader->events + 1 < reader->promised_events);
}

static void report_losses(SystraceFile *reader)
{
    Storage *storage = reader->trace->storage;
    Loss loss = loss_named("kernel_overrun", FTRACE_GIVES);
    loss.value = (int64_t)MIN(reader->lost_events, INT64_MAX);
    if (reader->lost_events > 0)
        loss_add(&storage->losses, loss,
                 "the kernel's buffer overran, so %" PRId64 " events are missing; "
                 "record with a larger buffer (atrace -b KB)",
                 loss.value);
    if (reader->was_cut || reader->is_in_block || input_was_cut(reader->lines.input))
        loss_add_cut(&storage->losses);
}

static void read_file(void *importer, Input *input)
{
    Systrace *trace = importer;
    SystraceFile reader = {
        .trace = trace, .is_page = sniff(input) == FORMAT_HTML, .span = RANGE_EMPTY};
    reader.lines.input = reader.is_page ? input : systrace_decompress(input);
    for (Text text; lines_next(&reader.lines, &text);) {
        if (reader.lines.number == 1)
            text_skip(&text, "\xef\xbb\xbf");
        if (is_cut_line(&reader) && !text_contains(text, "</script>"))
            reader.was_cut = true;
        else if (reader.is_page)
            read_page_line(&reader, text);
        else
            read_line(&reader, text);
    }
    if (reader.events == 0 && reader.is_old_page)
        fail("%s: this is a systrace of before 2013, whose events are in a script; take them out "
             "with: sed -n 's/\\\\n\\\\$//p' trace.html | pftrace2tsv",
             input->name);
    if (reader.events == 0 && reader.is_page && !reader.has_header)
        fail("%s: this HTML page holds no ftrace events; check that it is a systrace", input->name);
    if (reader.events == 0)
        fail("%s: this systrace holds no events; record with some categories, such as sched gfx "
             "view",
             input->name);
    report_losses(&reader);
    input_close_above(reader.lines.input, input);
    lines_free(&reader.lines);
    ARRAY_PUSH(&trace->recordings, (SessionSpan){.span = reader.span});
    trace->session++;
}

static void *open_importer(Storage *storage)
{
    Systrace *trace = NEW(Systrace);
    trace->storage = storage;
    return trace;
}

static void finish(void *importer)
{
    Systrace *trace = importer;
    FtraceParser parser;
    ftrace_parser_init(&parser, trace->storage);
    recordings_finish(&trace->recordings, &trace->storage->losses);
    sorter_finish(&trace->lines);
    for (int64_t ts; (ts = sorter_next_ts(&trace->lines)) != NEVER;) {
        QueuedLine queued;
        Text body = sorter_take(&trace->lines, &queued, sizeof queued);
        ftrace_enter_session(&parser, queued.session);
        text_event_parse(&parser, &queued.event, ts, body, trace->has_wakings);
    }
    ftrace_parser_free(&parser);
    sorter_free(&trace->lines);
    free(trace);
}

const Importer systrace_importer = {open_importer, read_file, finish};
