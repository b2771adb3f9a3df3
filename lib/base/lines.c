#include "base/lines.h"

#include <inttypes.h>

// A larger block would leave the cache before it is split.
enum { READ_SIZE = 128 << 10 };

// Turns each CR and CRLF into LF, in place, and returns the new size.
static size_t unify_line_ends(Lines *lines, char *bytes, size_t size)
{
    if (!lines->after_cr && !memchr(bytes, '\r', size))
        return size;
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        char c = bytes[i];
        if (c != '\n' || !lines->after_cr)
            bytes[kept++] = (char)(c == '\r' ? '\n' : c);
        lines->after_cr = c == '\r';
    }
    return kept;
}

// Moves the unfinished last line to the front.
static void keep_partial_line(Lines *lines)
{
    Buffer *block = &lines->block;
    if (!block->data) {
        memset(buffer_reserve(block, LINES_PADDING), '\n', LINES_PADDING);
        block->size = LINES_PADDING;
        return;
    }
    size_t size = (size_t)(block->data + block->size - lines->end);
    memmove(block->data + LINES_PADDING, lines->end, size);
    block->size = LINES_PADDING + size;
}

// Appends input until a line ends, and returns the offset after the last whole line.
static size_t read_whole_lines(Lines *lines)
{
    Buffer *block = &lines->block;
    for (;;) {
        if (block->size > LINES_MAX_SIZE)
            fail("%s:%" PRIu64 ": the line is longer than %d MB; check that it is the right file",
                 lines->input->name, lines->number + 1, LINES_MAX_SIZE >> 20);
        size_t start = block->size;
        char *room = buffer_reserve(block, READ_SIZE + LINES_PADDING);
        size_t count = input_read(lines->input, room, READ_SIZE);
        if (count == 0) {
            lines->lacks_last_newline |= start > LINES_PADDING;
            if (start > LINES_PADDING)
                buffer_append_char(block, '\n');
            return block->size;
        }
        block->size += unify_line_ends(lines, room, count);
        for (size_t end = block->size; end > start; end--)
            if (block->data[end - 1] == '\n')
                return end;
    }
}

bool lines_refill(Lines *lines)
{
    keep_partial_line(lines);
    size_t end = read_whole_lines(lines);
    memset(lines->block.data + lines->block.size, 0, LINES_PADDING);
    lines->next = lines->block.data + LINES_PADDING;
    lines->end = lines->block.data + end;
    lines->block_has_quote = memchr(lines->next, '"', end - LINES_PADDING) != NULL;
    return lines->next != lines->end;
}

void lines_free(Lines *lines)
{
    buffer_free(&lines->block);
}
