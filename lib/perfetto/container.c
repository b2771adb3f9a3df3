#include "perfetto/container.h"

#include "base/decompress.h"
#include "base/sniff.h"
#include "perfetto/order/intake.h"
#include "perfetto/text/systrace.h"
#include "perfetto/wire/zip.h"

static bool is_trace(Format format)
{
    return format == FORMAT_PERFETTO || format == FORMAT_SYSTRACE || format == FORMAT_HTML;
}

static void read_trace(Trace *trace, Input *input)
{
    if (sniff(input) == FORMAT_PERFETTO)
        intake_read(trace, input);
    else
        systrace_read(trace, input);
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

// `found` is the path of the trace that an earlier member held, if any.
static void read_member(Trace *trace, Input *member, Text path, Buffer *found)
{
    Input *content = decompress_if_packed(member);
    Format format = sniff(content);
    if (format == FORMAT_BUGREPORT || text_is(path, "main_entry.txt") ||
        (text_starts_with(path, "bugreport-") && text_ends_with(path, ".txt")))
        fail("%s: this is an Android bugreport, not a trace; unzip it, and take the trace from "
             "FS/data/misc/perfetto-traces",
             member->name);
    if (is_trace(format) && found->data)
        fail("%s: this zip holds several traces (%.*s and %.*s); unzip it, and convert each one",
             member->name, TEXT_ARGS(buffer_text(found)), TEXT_ARGS(path));
    if (is_trace(format)) {
        buffer_append(found, path.size ? path : TEXT("-"));
        read_trace(trace, content);
    }
    input_close_above(content, member);
}

static void read_zip(Trace *trace, Input *archive)
{
    Buffer path = {0};
    Buffer found = {0};
    for (Input *member; (member = zip_next_member(archive, &path));) {
        if (!is_hidden(buffer_text(&path)))
            read_member(trace, member, buffer_text(&path), &found);
        pass_over(member);
        input_close_above(member, archive);
    }
    if (!found.data)
        fail("%s: this zip holds no Perfetto trace or systrace; check that it is the right file",
             archive->name);
    buffer_free(&path);
    buffer_free(&found);
}

void container_read(Trace *trace, Input *input)
{
    input->tolerates_cut = true;
    Input *content = decompress_if_packed(input);
    Format format = sniff(content);
    if (format == FORMAT_ZIP)
        read_zip(trace, content);
    else if (is_trace(format))
        read_trace(trace, content);
    else if (input_was_cut(content))
        fail("%s: the compressed data is cut short; copy or download the file again", input->name);
    else
        sniff_refuse(content, "a Perfetto trace or a systrace");
    input_close_above(content, input);
}
