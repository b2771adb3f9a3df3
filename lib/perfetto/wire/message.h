// Messages unpacked by protobuf-c. They share one arena, so none is freed by itself.
#ifndef PERFETTO_WIRE_MESSAGE_H
#define PERFETTO_WIRE_MESSAGE_H

#include "base/memory.h"
#include "base/text.h"
#include "perfetto/trace.pb-c.h"

// What the messages of one packet may take, once unpacked.
enum { MESSAGES_MAX_SIZE = 384 << 20 };

// It starts as {0}.
typedef struct {
    ARRAY(void *) blocks;
    char *room;
    size_t room_size, used_size;
    uint64_t broken_count;
} Messages;

// The message, valid until messages_clear. NULL if it is broken, which is counted.
#define UNPACK(messages, type, bytes) messages_unpack(messages, &pb__##type##__descriptor, bytes)
void *messages_unpack(Messages *messages, const ProtobufCMessageDescriptor *type, Text bytes);

void messages_clear(Messages *messages);
void messages_free(Messages *messages);

// A text field of a message. Its data is NULL if it is absent, and only then.
#define MESSAGE_TEXT(message, field)                                                               \
    ((message)->has_##field ? message_text((message)->field) : (Text){0})

static inline Text message_text(ProtobufCBinaryData bytes)
{
    return (Text){bytes.len ? (const char *)bytes.data : "", bytes.len};
}

#endif
