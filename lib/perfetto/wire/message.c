#include "perfetto/wire/message.h"

#include <stdalign.h>

#include "base/fail.h"

enum { BLOCK_SIZE = 64 << 10 };

static void *allocate(void *context, size_t size)
{
    Messages *messages = context;
    size = (size + alignof(max_align_t)) & ~(alignof(max_align_t) - 1);
    messages->used_size += size;
    if (messages->used_size > MESSAGES_MAX_SIZE)
        fail("a packet would take more than %d MB of memory, which no real one does; "
             "the trace is corrupt, so copy or record it again",
             MESSAGES_MAX_SIZE >> 20);
    if (size > messages->room_size) {
        messages->room_size = MAX(size, BLOCK_SIZE);
        messages->room = memory_resize(NULL, messages->room_size, 1);
        ARRAY_PUSH(&messages->blocks, messages->room);
    }
    messages->room += size;
    messages->room_size -= size;
    return messages->room - size;
}

static void keep(void *context, void *block)
{
    (void)context;
    (void)block;
}

void *messages_unpack(Messages *messages, const ProtobufCMessageDescriptor *type, Text bytes)
{
    ProtobufCAllocator arena = {allocate, keep, messages};
    void *message =
        protobuf_c_message_unpack(type, &arena, bytes.size, (const uint8_t *)bytes.data);
    messages->broken_count += message == NULL;
    return message;
}

void messages_clear(Messages *messages)
{
    while (messages->blocks.count > 1)
        free(messages->blocks.items[--messages->blocks.count]);
    messages->room = messages->blocks.count ? messages->blocks.items[0] : NULL;
    messages->room_size = messages->blocks.count ? BLOCK_SIZE : 0;
    messages->used_size = 0;
}

void messages_free(Messages *messages)
{
    messages_clear(messages);
    free(messages->room);
    free(messages->blocks.items);
}
