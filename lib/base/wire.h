// Protobuf's wire format, walked in place.
#ifndef BASE_WIRE_H
#define BASE_WIRE_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/varint.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

typedef struct {
    uint32_t number;
    WireType type;
    uint64_t value;   // of WIRE_BYTES, the size
    const char *data; // of WIRE_BYTES only
} WireField;

// Takes the next field. At the end or at a broken field it returns false, and stays there.
static inline __attribute__((always_inline)) bool wire_next(Wire *wire, WireField *field)
{
    Wire rest = *wire;
    uint64_t tag;
    if (wire_is_done(wire) || !wire_varint(&rest, &tag) || tag < 8 || tag > UINT32_MAX)
        return false;
    *field = (WireField){.number = (uint32_t)tag >> 3, .type = (WireType)(tag & 7)};
    uint64_t size = 0;
    if (field->type == WIRE_VARINT || field->type == WIRE_BYTES) {
        if (!wire_varint(&rest, &field->value))
            return false;
        size = field->type == WIRE_BYTES ? field->value : 0;
    } else if (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32) {
        size = field->type == WIRE_FIXED64 ? 8 : 4;
    } else {
        return false;
    }
    if (size > (uint64_t)(rest.end - rest.at))
        return false;
    field->data = rest.at;
    wire->at = rest.at + size;
    return true;
}

// Empty unless the field is of WIRE_BYTES.
static inline Text wire_bytes(const WireField *field)
{
    return (Text){field->data, field->type == WIRE_BYTES ? field->value : 0};
}

// These append a field.
void wire_put_number(Buffer *out, uint32_t number, uint64_t value);
void wire_put_bytes(Buffer *out, uint32_t number, Text bytes);

// The fields of a flat message, by number. Higher numbers than these are skipped.
enum { FIELDS_COUNT = 32 };

typedef struct {
    uint32_t numbers, texts;       // bit N is set if field N is there, as that
    uint64_t values[FIELDS_COUNT]; // a number, or the size of a text
    const char *data[FIELDS_COUNT];
} Fields;

static inline void fields_set_number(Fields *fields, uint32_t number, uint64_t value)
{
    fields->numbers |= 1U << number;
    fields->texts &= ~(1U << number);
    fields->values[number] = value;
}

static inline void fields_set_text(Fields *fields, uint32_t number, Text text)
{
    fields->texts |= 1U << number;
    fields->numbers &= ~(1U << number);
    fields->values[number] = text.size;
    fields->data[number] = text.data;
}

// False if the message is broken.
bool fields_decode(Fields *fields, Text message);

static inline bool fields_has(const Fields *fields, uint32_t number)
{
    return (fields->numbers | fields->texts) >> number & 1;
}

// What is absent is 0, or a text whose data is NULL.
static inline uint64_t fields_uint(const Fields *fields, uint32_t number)
{
    return fields->numbers >> number & 1 ? fields->values[number] : 0;
}

static inline int32_t fields_int32(const Fields *fields, uint32_t number)
{
    return (int32_t)fields_uint(fields, number);
}

static inline Text fields_text(const Fields *fields, uint32_t number)
{
    return fields->texts >> number & 1 ? (Text){fields->data[number], fields->values[number]}
                                       : (Text){0};
}

#endif
