#include "systrace/compressed.h"

#include "base/decompress.h"

enum { CHATTER_SIZE = 4096, SAMPLE_SIZE = 64 << 10, ZLIB_CHECK = 31 };

// A terminal, such as that of `adb shell`, puts a CR before each LF, in binary data too. On
// Windows a second one may be added. This layer takes them out again.
typedef struct {
    Input input;
    const char *line_end;
} LineEndLayer;

static size_t produce_plain(Input *input, char *bytes, size_t size)
{
    const char *line_end = ((LineEndLayer *)input)->line_end;
    Text ahead = input_peek(input->source, size + strlen(line_end));
    Text rest = ahead;
    size_t made = 0;
    for (; made < size && rest.size > 0; made++) {
        if (rest.data[0] == '\r' && text_starts_with(rest, line_end))
            rest = text_from(rest, strlen(line_end) - 1);
        bytes[made] = rest.data[0];
        rest = text_from(rest, 1);
    }
    input_skip(input->source, ahead.size - rest.size);
    return made;
}

static bool all_lines_end_with(Text text, const char *line_end)
{
    for (size_t at = 0; at < text.size; at++)
        if (text.data[at] == '\n' && !text_ends_with(text_head(text, at + 1), line_end))
            return false;
    return true;
}

static const char *changed_line_end(Text stream)
{
    return all_lines_end_with(stream, "\r\r\n") ? "\r\r\n"
           : all_lines_end_with(stream, "\r\n") ? "\r\n"
                                                : NULL;
}

Input *systrace_decompress(Input *input)
{
    Text sample = text_head(input_peek(input, SAMPLE_SIZE), SAMPLE_SIZE);
    Text head = text_head(sample, CHATTER_SIZE);
    Text marked = text_from(sample, MIN(text_find(head, "TRACE:\n"), text_find(head, "TRACE:\r")));
    Text rest = marked;
    if (!text_skip(&rest, "TRACE:"))
        return input;
    while (text_skip(&rest, "\r") || text_skip(&rest, "\n"))
        continue;
    if (rest.size < 2 || rest.data[0] != 'x' ||
        ('x' << 8 | (uint8_t)rest.data[1]) % ZLIB_CHECK != 0)
        return input;
    const char *line_end = changed_line_end(marked);
    input_skip(input, sample.size - rest.size);
    if (line_end) {
        LineEndLayer *layer = input_new_layer(input, sizeof *layer, produce_plain);
        layer->line_end = line_end;
        input = &layer->input;
    }
    return decompress(input, CODEC_ZLIB);
}
