#include "import/container.h"

#include "art/importer.h"
#include "base/decompress.h"
#include "import/zip.h"
#include "perfetto/importer.h"
#include "simpleperf/importer.h"
#include "systrace/importer.h"
#include "json/importer.h"

static const Importer *importer_of(Format format)
{
    switch (format) {
    case FORMAT_PERFETTO:
        return &perfetto_importer;
    case FORMAT_SYSTRACE:
    case FORMAT_HTML:
        return &systrace_importer;
    case FORMAT_SIMPLEPERF:
        return &simpleperf_importer;
    case FORMAT_METHOD_TRACE:
        return &art_importer;
    case FORMAT_JSON:
        return &json_importer;
    default:
        return NULL;
    }
}

bool container_takes(Format format)
{
    return format == FORMAT_ZIP || importer_of(format);
}

static void read_trace(OpenImporter *open, Input *input)
{
    const Importer *importer = importer_of(sniff(input));
    if (open->importer && open->importer != importer)
        fail("%s: this is in another format than the file before it, so they are not one "
             "recording; convert each by itself",
             input->name);
    if (!open->importer)
        open->state = importer->open(open->storage);
    open->importer = importer;
    importer->read(open->state, input);
}

static void pass_over(Input *input)
{
    for (size_t size; (size = input_peek(input, 1).size) > 0;)
        input_skip(input, size);
}

// Such as the __MACOSX/._trace that the Finder adds.
static bool is_hidden(Text path)
{
    for (Text part; text_split(&path, '/', &part);)
        if (text_starts_with(part, ".") && !text_is(part, ".") && !text_is(part, ".."))
            return true;
    return false;
}

// The JSON beside a trace, such as Macrobenchmark's results, is no second trace.
static bool starts_with_events(Input *json)
{
    enum { HEAD_SIZE = 64 << 10 };
    Text head = text_head(input_peek(json, HEAD_SIZE), HEAD_SIZE);
    return text_contains(head, "\"traceEvents\"") || text_contains(head, "\"ph\"");
}

// `found` is the path of the trace that an earlier member held, if any.
static void read_member(OpenImporter *open, Input *member, Text path, Buffer *found)
{
    Input *content = decompress_if_packed(member);
    Format format = sniff(content);
    if (format == FORMAT_BUGREPORT || text_is(path, "main_entry.txt") ||
        (text_starts_with(path, "bugreport-") && text_ends_with(path, ".txt")))
        fail("%s: this is an Android bugreport, not a trace; unzip it, and take the trace from "
             "FS/data/misc/perfetto-traces",
             member->name);
    bool is_trace =
        format == FORMAT_JSON ? starts_with_events(content) : importer_of(format) != NULL;
    if (is_trace && found->data)
        fail("%s: this zip holds several traces (%.*s and %.*s); unzip it, and convert each one",
             member->name, TEXT_ARGS(buffer_text(found)), TEXT_ARGS(path));
    if (is_trace) {
        buffer_append(found, path.size ? path : TEXT("-"));
        read_trace(open, content);
    }
    input_close_above(content, member);
}

static void read_zip(OpenImporter *open, Input *archive)
{
    Buffer path = {0};
    Buffer found = {0};
    for (Input *member; (member = zip_next_member(archive, &path));) {
        if (!is_hidden(buffer_text(&path)))
            read_member(open, member, buffer_text(&path), &found);
        pass_over(member);
        input_close_above(member, archive);
    }
    if (!found.data)
        fail("%s: this zip holds no Perfetto trace or other supported trace; check that it is the "
             "right file",
             archive->name);
    buffer_free(&path);
    buffer_free(&found);
}

void container_read(OpenImporter *open, Input *input)
{
    Format format = sniff(input);
    if (!container_takes(format)) {
        input_refuse_cut(input);
        sniff_refuse(input, "a Perfetto trace or another supported trace");
    }
    (format == FORMAT_ZIP ? read_zip : read_trace)(open, input);
}
