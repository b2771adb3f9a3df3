#include "base/sniff.h"

enum { SNIFF_SIZE = 4096, TAR_MAGIC_OFFSET = 257 };

static bool is_control(char c)
{
    return (unsigned char)c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\033';
}

// A stray control byte does not make text binary.
static bool is_binary(Text head)
{
    size_t controls = 0;
    for (size_t i = 0; i < head.size; i++)
        controls += is_control(head.data[i]);
    return controls * 32 > head.size;
}

// The size of the "0a LENGTH PACKET" that starts `bytes`, or 0 if that is not one.
static size_t framed_packet_size(Text bytes)
{
    size_t length = 0;
    for (size_t i = 1; i < MIN(bytes.size, 6) && bytes.data[0] == '\n'; i++) {
        length |= (size_t)(bytes.data[i] & 0x7f) << (7 * (i - 1));
        if (!(bytes.data[i] & 0x80))
            return i + 1 + length;
    }
    return 0;
}

// A trace has no magic, and starts as a text with an empty first line does.
static bool is_perfetto(Text head)
{
    if (head.data[0] != '\n')
        return false;
    if (is_binary(head) || is_binary(text_head(head, 64)))
        return true;
    size_t packets = 0;
    size_t at = 0;
    for (size_t size; at < head.size && (size = framed_packet_size(text_from(head, at))); packets++)
        at += size;
    size_t controls = 0;
    for (size_t i = 0; i < head.size; i++)
        controls += is_control(head.data[i]);
    return packets > 0 && at >= head.size && controls > 0;
}

// "  task-12  [003] d..2  51.000123: event: ...", where the header was cut off.
static bool has_ftrace_line(Text head)
{
    Text line;
    for (int count = 0; count < 4 && text_split(&head, '\n', &line); count++) {
        size_t close = text_find(line, "] ");
        if (close != TEXT_NOT_FOUND && close > 5 && line.data[close - 4] == '[' &&
            line.data[close - 5] == ' ' && line.data[close - 3] == '0' &&
            text_contains(text_from(line, close), ": "))
            return true;
    }
    return false;
}

static Format sniff_text(Text head)
{
    text_skip(&head, "\xef\xbb\xbf");
    Text body = text_trim(head);
    Text first_line = text_head(body, text_find(body, "\n"));
    if (body.size == 0)
        return head.size < SNIFF_SIZE / 2 ? FORMAT_EMPTY : FORMAT_TEXT;
    if (text_starts_with(body, "#error:"))
        return FORMAT_FAILURE;
    if (text_contains(first_line, "\t") && body.data[0] != '<')
        return FORMAT_TABLE;
    if (text_contains(body, "<trace-query-result"))
        return FORMAT_XCTRACE_EXPORT;
    if (text_contains(body, "<trace-toc"))
        return FORMAT_XCTRACE_TOC;
    if (text_starts_with(body, "<!DOCTYPE html") || text_starts_with(body, "<!DOCTYPE HTML") ||
        text_starts_with(body, "<!doctype html") || text_starts_with(body, "<html"))
        return FORMAT_HTML;
    if (text_starts_with(body, "<?xml"))
        return FORMAT_XML;
    if (text_contains(body, "== dumpstate:"))
        return FORMAT_BUGREPORT;
    if (text_contains(body, "# tracer:") || has_ftrace_line(body))
        return FORMAT_SYSTRACE;
    return FORMAT_TEXT;
}

// An object, or an array of objects. A trace whose first packet has 123 bytes starts with "\n{"
// too.
static bool is_json(Text head)
{
    text_skip(&head, "\xef\xbb\xbf");
    Text body = text_trim(head);
    bool is_array = text_skip(&body, "[");
    body = text_trim(body);
    return (text_starts_with(body, "{") || (is_array && text_is(body, "]"))) && !is_binary(head) &&
           !is_perfetto(head);
}

// atrace prints a little chatter, this marker, and then text or zlib data.
static bool is_atrace_output(Text head)
{
    size_t marker = MIN(text_find(head, "TRACE:\n"), text_find(head, "TRACE:\r"));
    return marker != TEXT_NOT_FOUND && !is_binary(text_head(head, marker)) &&
           !text_contains(text_head(head, marker), "\t") &&
           !text_contains(text_head(head, marker), "<");
}

Format sniff(Input *input)
{
    Text head = text_head(input_peek(input, SNIFF_SIZE), SNIFF_SIZE);
    if (head.size == 0)
        return FORMAT_EMPTY;
    if (text_starts_with(head, "\x1f\x8b"))
        return FORMAT_GZIP;
    if (text_starts_with(head, "\x28\xb5\x2f\xfd") || text_starts_with(head, "P*M\x18"))
        return FORMAT_ZSTD;
    if (text_starts_with(head, "PK\x03\x04") || text_starts_with(head, "PK\x05\x06"))
        return FORMAT_ZIP;
    if (text_starts_with(text_from(head, TAR_MAGIC_OFFSET), "ustar") && is_binary(head))
        return FORMAT_TAR;
    if (text_starts_with(head, "\xff\xfe") || text_starts_with(head, "\xfe\xff"))
        return FORMAT_UTF16;
    if (text_starts_with(head, "SIMPLEPERF"))
        return FORMAT_SIMPLEPERF;
    if (text_starts_with(head, "*version\n") ||
        (text_starts_with(head, "SLOW") && is_binary(text_head(head, 16))))
        return FORMAT_METHOD_TRACE;
    if (text_starts_with(head, "PERFILE2"))
        return FORMAT_PERF_DATA;
    if (text_starts_with(head, "JAVA PROFILE 1."))
        return FORMAT_HPROF;
    if (is_json(head))
        return FORMAT_JSON;
    if (is_atrace_output(head))
        return FORMAT_SYSTRACE;
    if (is_perfetto(head))
        return FORMAT_PERFETTO;
    return is_binary(head) ? FORMAT_BINARY : sniff_text(head);
}

void sniff_refuse(Input *input, const char *wanted)
{
    static const struct {
        const char *what, *remedy;
    } formats[] = {
        [FORMAT_GZIP] = {"gzip data", "decompress it first"},
        [FORMAT_ZSTD] = {"zstd data", "decompress it first"},
        [FORMAT_ZIP] = {"a zip archive or a spreadsheet's own file",
                        "pipe a zipped trace through pftrace2tsv, and save a sheet as CSV"},
        [FORMAT_TAR] = {"a tar archive", "unpack it first"},
        [FORMAT_PERFETTO] = {"a Perfetto trace", "pipe it through pftrace2tsv"},
        [FORMAT_SYSTRACE] = {"a text systrace", "pipe it through pftrace2tsv"},
        [FORMAT_SIMPLEPERF] = {"a simpleperf report", "pipe it through pftrace2tsv"},
        [FORMAT_METHOD_TRACE] = {"an ART method trace", "pipe it through pftrace2tsv"},
        [FORMAT_PERF_DATA] = {"a raw perf.data",
                              "convert it with: simpleperf report-sample --protobuf "
                              "--show-callchain -i perf.data -o perf.trace"},
        [FORMAT_HPROF] = {"a Java heap dump (hprof)",
                          "open it in Android Studio, or record allocations with heapprofd"},
        [FORMAT_HTML] = {"an HTML page", "if it is a systrace, pipe it through pftrace2tsv"},
        [FORMAT_XCTRACE_EXPORT] = {"an Instruments export", "pipe it through xct2tsv"},
        [FORMAT_XCTRACE_TOC] = {"an Instruments table of contents",
                                "list it with xctoc, and export a table with xct-export"},
        [FORMAT_XML] = {"XML of an unknown kind", "export Instruments data with xct-export"},
        [FORMAT_JSON] = {"JSON, perhaps a JSON trace", "if it is one, pipe it through pftrace2tsv"},
        [FORMAT_BUGREPORT] = {"an Android bugreport",
                              "take the trace from FS/data/misc/perfetto-traces in its zip"},
        [FORMAT_UTF16] = {"UTF-16 text", "save it as UTF-8"},
        [FORMAT_TABLE] = {"a table",
                          "give it to a summary such as railsum, jankblame, gpuagg or tsvstat"},
        [FORMAT_TEXT] = {"text of an unknown kind", "check that it is the right file"},
        [FORMAT_BINARY] = {"binary data of an unknown kind", "check that it is the right file"},
    };
    Format format = sniff(input);
    Text head = input_peek(input, SNIFF_SIZE);
    if (format == FORMAT_EMPTY)
        fail("%s: the input is empty, and not %s; if a command before this one failed, its own "
             "message says why",
             input->name, wanted);
    if (format == FORMAT_FAILURE) {
        head = text_from(head, text_find(head, "#error:") + strlen("#error:"));
        head = text_trim(text_head(head, MIN(text_find(head, "\n"), SNIFF_SIZE)));
        fail("%s: an earlier stage failed: %.*s", input->name, (int)head.size, head.data);
    }
    fail("%s: this is %s, not %s; %s", input->name, formats[format].what, wanted,
         formats[format].remedy);
}
