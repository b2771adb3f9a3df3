// Bytes that grow at the end. A buffer starts as {0}.
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

typedef struct {
    char *data;
    size_t size, capacity;
} Buffer;

// Returns room for `extra` more bytes. The caller adds what it used to `size`.
static inline char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (!buffer->data || extra > buffer->capacity - buffer->size)
        buffer->data = memory_grow(buffer->data, &buffer->capacity, buffer->size + extra, 1);
    return buffer->data + buffer->size;
}

static inline void buffer_append(Buffer *buffer, Text text)
{
    if (text.size)
        memcpy(buffer_reserve(buffer, text.size), text.data, text.size);
    buffer->size += text.size;
}

static inline void buffer_append_char(Buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->size++;
}

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer->data ? buffer->data : "", buffer->size};
}

void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

// Appends `item` to a list such as "a, b, c".
void buffer_append_listed(Buffer *buffer, Text item);

// The contents with a terminator, valid until the buffer changes.
const char *buffer_string(Buffer *buffer);

void buffer_free(Buffer *buffer);

#endif
