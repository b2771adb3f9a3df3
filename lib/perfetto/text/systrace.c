#include "perfetto/text/systrace.h"

#include <inttypes.h>

#include "base/decompress.h"
#include "base/lines.h"
#include "base/parse.h"
#include "base/sniff.h"
#include "perfetto/text/dump.h"
#include "perfetto/text/line.h"
#include "perfetto/trace.h"

enum { CHATTER_SIZE = 4096 };

typedef struct {
    Trace *trace;
    Lines lines;
    bool is_page, is_in_block, has_header, was_cut;
    DumpTable dump;
    uint64_t events, promised_events, lost_events;
} Reader;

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
static void read_comment(Reader *reader, Text line)
{
    reader->has_header |= text_starts_with(line, "# tracer:");
    if (!text_skip(&line, "# entries-in-buffer/entries-written"))
        return;
    uint64_t kept = number_after(line, ": ");
    reader->promised_events += kept;
    reader->lost_events += MAX(number_after(line, "/"), kept) - kept;
    uint64_t cpu_count = number_after(line, "#P:");
    if (cpu_count > 0 && cpu_count <= MAX_CPUS)
        cpus_note(&reader->trace->cpus, (uint32_t)cpu_count - 1);
}

static void queue_event(Reader *reader, Text text, const FtraceLine *line)
{
    Trace *trace = reader->trace;
    if (line->cpu >= MAX_CPUS)
        fail("%s:%" PRIu64 ": an event of CPU %u, but the limit is %d CPUs; the trace is corrupt",
             trace->name, reader->lines.number, line->cpu, MAX_CPUS);
    cpus_note(&trace->cpus, line->cpu);
    trace->has_text_wakings |= text_is(line->event, "sched_waking");
    reader->events++;
    Origin origin = {.type = PAYLOAD_TEXT_LINE, .session = session_number(&trace->sessions)};
    if (trace_needs(trace, FTRACE_KINDS))
        backlog_add(trace, origin, text, &(Moment){.value = line->ts});
}

static void read_line(Reader *reader, Text text)
{
    FtraceLine line;
    if (ftrace_line_parse(text, &line))
        queue_event(reader, text, &line);
    else if (text_starts_with(text, "#"))
        read_comment(reader, text);
    else if (text_starts_with(text, "CPU:") && text_contains(text, "[LOST "))
        reader->lost_events += MAX(number_after(text, "[LOST "), 1);
    else if (text_contains(text, " [0") && text_contains(text, "] ") && !text_contains(text, "\""))
        loss_tally(&reader->trace->losses, TALLY_CORRUPT, payload_kinds(PAYLOAD_FTRACE), 1);
    else
        reader->dump = dump_read_line(reader->trace, reader->dump, text);
}

// The viewer's own code mentions the tag too, but never at the start of a line.
static void read_page_line(Reader *reader, Text text)
{
    if (text_starts_with(text_trim(text), "<script class=\"trace-data\"")) {
        reader->is_in_block = true;
        reader->dump = DUMP_NONE;
        text = text_from(text_from(text, text_find(text, ">")), 1);
    }
    if (!reader->is_in_block)
        return;
    // A slice's name may hold the closing tag as well.
    FtraceLine line;
    if (text_ends_with(text_trim(text), "</script>") && !ftrace_line_parse(text, &line))
        reader->is_in_block = false;
    else
        read_line(reader, text);
}

// Passes atrace's chatter, and opens what `atrace -z` compressed.
static Input *open_events(Input *input)
{
    Text head = text_head(input_peek(input, CHATTER_SIZE), CHATTER_SIZE);
    Text rest = text_from(head, MIN(text_find(head, "TRACE:\n"), text_find(head, "TRACE:\r")));
    if (!text_skip(&rest, "TRACE:"))
        return input;
    while (text_skip(&rest, "\r") || text_skip(&rest, "\n"))
        continue;
    enum { ZLIB_CHECK = 31 };
    if (rest.size < 2 || rest.data[0] != 'x' ||
        ('x' << 8 | (uint8_t)rest.data[1]) % ZLIB_CHECK != 0)
        return input;
    input_skip(input, head.size - rest.size);
    return decompress(input, CODEC_ZLIB);
}

// An editor may drop the last newline, so a last line counts unless there are signs of a cut.
static bool is_cut_line(const Reader *reader)
{
    const Lines *lines = &reader->lines;
    return lines->lacks_last_newline && lines->next == lines->end &&
           (reader->is_in_block || input_was_cut(lines->input) ||
            reader->events + 1 < reader->promised_events);
}

static void report_losses(Reader *reader)
{
    Trace *trace = reader->trace;
    Loss loss = loss_named("kernel_overrun", payload_kinds(PAYLOAD_FTRACE));
    loss.value = (int64_t)MIN(reader->lost_events, INT64_MAX);
    if (reader->lost_events > 0)
        loss_add(trace, loss,
                 "the kernel's buffer overran, so %" PRId64 " events are missing; "
                 "record with a larger buffer (atrace -b KB)",
                 loss.value);
    session_end(trace,
                reader->was_cut || reader->is_in_block || input_was_cut(reader->lines.input));
}

void systrace_read(Trace *trace, Input *input)
{
    Reader reader = {.trace = trace, .is_page = sniff(input) == FORMAT_HTML};
    reader.lines.input = reader.is_page ? input : open_events(input);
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
    if (reader.events == 0 && reader.is_page && !reader.has_header)
        fail("%s: this HTML page holds no ftrace events; check that it is a systrace", input->name);
    if (reader.events == 0)
        fail("%s: this systrace holds no events; record with some categories, such as sched gfx "
             "view",
             input->name);
    report_losses(&reader);
    input_close_above(reader.lines.input, input);
    lines_free(&reader.lines);
}
