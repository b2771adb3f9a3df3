// The stacks of tabtrace-tsv(5): frames from root to leaf, each library`symbol or a symbol alone.
#ifndef STACK_FRAME_H
#define STACK_FRAME_H

#include "base/buffer.h"
#include "tsv/reader.h"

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

// What follows the last `separator`, or all of the text.
static inline Text frame_after_last(Text text, char separator)
{
    size_t start = text.size;
    while (start > 0 && text.data[start - 1] != separator)
        start--;
    return text_from(text, start);
}

// The last frame of a stack, or the last of its sources.
static inline Text frame_leaf(Text stack)
{
    return frame_after_last(stack, ';');
}

enum { FRAME_NO_LINE = -1 };

typedef struct {
    Text file;
    int64_t line;
} SourceLine;

// Splits "file:line". Any other text is a file with FRAME_NO_LINE.
SourceLine frame_split_source(Text source);

// Takes the source of the stack's next frame, and fails unless the two end together.
Text frame_next_source(const TsvReader *table, Text *sources, bool is_leaf);

// Writes a part of a frame as a field, where ';' and '`' need no escape.
void frame_put_part(Text part);
void frame_put_address(uint64_t address);

// A column of stacks, and those that are derived from it. Any of the latter may be absent.
typedef struct {
    int stack, sources, addr, binary, offset;
} StackColumns;

// Whether a column of that name holds stacks.
bool frame_names_stacks(Text name);

// `name` is the column of stacks. With NULL it is `stack`, or else the user stack or backtrace.
StackColumns frame_find_columns(const TsvReader *table, const char *name);

#endif
