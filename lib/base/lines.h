// Splits a stream into lines, whether they end in LF, CRLF or CR.
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include <stdint.h>

#include "base/input.h"

// LINES_PADDING bytes before and after a line may be read.
enum { LINES_MAX_SIZE = 64 << 20, LINES_PADDING = 64 };

// It starts as {.input = input}, and does not own the input.
typedef struct {
    Input *input;
    Buffer block;
    const char *next, *end; // the lines that are read in and not yet taken
    uint64_t number;        // of the last line taken
    bool after_cr;
    bool block_has_quote;
    bool lacks_last_newline;
} Lines;

// Reads more, and returns false at the end of the input.
bool lines_refill(Lines *lines);

// Takes the next line, without its end. It is valid until the next call.
static inline bool lines_next(Lines *lines, Text *line)
{
    if (lines->next == lines->end && !lines_refill(lines))
        return false;
    const char *newline = memchr(lines->next, '\n', (size_t)(lines->end - lines->next));
    *line = (Text){lines->next, (size_t)(newline - lines->next)};
    lines->next = newline + 1;
    lines->number++;
    return true;
}

void lines_free(Lines *lines);

#endif
