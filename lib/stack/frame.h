// The stacks of tabtrace-tsv(5): frames from root to leaf, each library`symbol or a symbol alone.
#ifndef STACK_FRAME_H
#define STACK_FRAME_H

#include "base/buffer.h"
#include "tsv/reader.h"

// Both are parts of a cell, and the library may be empty.
typedef struct {
    Text library, symbol;
} Frame;

static inline Frame frame_split(Text frame)
{
    const char *mark = memchr(frame.data, '`', frame.size);
    if (!mark)
        return (Frame){TEXT(""), frame};
    size_t size = (size_t)(mark - frame.data);
    return (Frame){text_head(frame, size), text_from(frame, size + 1)};
}

// What follows the last ';' of a stack, or of its sources.
static inline Text frame_leaf(Text stack)
{
    size_t start = stack.size;
    while (start > 0 && stack.data[start - 1] != ';')
        start--;
    return text_from(stack, start);
}

// Writes a part of a frame as a field, where ';' and '`' need no escape.
void frame_put_part(Text part);

// A column of stacks, and those that are derived from it. Any of the latter may be absent.
typedef struct {
    int stack, sources, addr, binary, offset;
} StackColumns;

// `name` is the column of stacks. With NULL it is `stack`, or else the user stack or backtrace.
StackColumns frame_find_columns(const TsvReader *table, const char *name);

#endif
