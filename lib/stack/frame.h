// The stacks of tabtrace-tsv(5): frames from root to leaf, each library`symbol or a symbol alone.
#ifndef STACK_FRAME_H
#define STACK_FRAME_H

#include <stdint.h>

#include "base/buffer.h"

// Both are parts of a cell, and the library may be empty.
typedef struct {
    Text library, symbol;
} StackFrame;

static inline StackFrame frame_split(Text frame)
{
    const char *mark = memchr(frame.data, '`', frame.size);
    if (!mark)
        return (StackFrame){TEXT(""), frame};
    size_t size = (size_t)(mark - frame.data);
    return (StackFrame){text_head(frame, size), text_from(frame, size + 1)};
}

// The last frame of a stack, or the last of its sources.
static inline Text frame_leaf(Text stack)
{
    return text_after_last(stack, ';');
}

enum { FRAME_NO_LINE = -1 };

typedef struct {
    Text file;
    int64_t line;
} SourceLine;

// Splits "file:line". Any other text is a file with FRAME_NO_LINE.
SourceLine frame_split_source(Text source);

#define FRAME_SOURCES_DIFFER "this stack and its sources differ in length; convert the export again"

// Takes the source of the stack's next frame. False unless the two end together.
static inline bool frame_next_source(Text *sources, bool is_leaf, Text *source)
{
    return text_split(sources, ';', source) && is_leaf == !sources->data;
}

// Writes a part of a frame as a field, where ';' and '`' need no escape.
void frame_put_part(Text part);
void frame_put_address(uint64_t address);

#endif
