#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(buffer_reserve(buffer, size + 1), size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

void buffer_append_listed(Buffer *buffer, Text item)
{
    if (buffer->size)
        buffer_append(buffer, TEXT(", "));
    buffer_append(buffer, item);
}

const char *buffer_string(Buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}
