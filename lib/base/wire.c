#include "base/wire.h"

bool fields_decode(Fields *fields, Text message)
{
    fields->numbers = fields->texts = 0;
    Wire wire = wire_of(message);
    for (WireField field; wire_next(&wire, &field);) {
        if (field.number < FIELDS_COUNT && field.type == WIRE_VARINT)
            fields_set_number(fields, field.number, field.value);
        else if (field.number < FIELDS_COUNT && field.type == WIRE_BYTES)
            fields_set_text(fields, field.number, wire_bytes(&field));
    }
    return wire_is_done(&wire);
}

static void put_varint(Buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_append_char(out, (char)(value | 0x80));
    buffer_append_char(out, (char)value);
}

void wire_put_number(Buffer *out, uint32_t number, uint64_t value)
{
    put_varint(out, number << 3 | WIRE_VARINT);
    put_varint(out, value);
}

void wire_put_bytes(Buffer *out, uint32_t number, Text bytes)
{
    put_varint(out, number << 3 | WIRE_BYTES);
    put_varint(out, bytes.size);
    buffer_append(out, bytes);
}
