#include "perfetto/wire/stream.h"

#include <inttypes.h>

#include "base/wire.h"

enum { TRACE_PACKET = 1, MAX_FRAMING_SIZE = 2 * WIRE_MAX_VARINT_SIZE };

static _Noreturn void fail_corrupt(const PacketStream *stream, const char *what)
{
    if (stream->count == 0 || stream->inner)
        fail("%s: not a Perfetto trace, or a corrupt one: %s; copy or record it again",
             stream->input->name, what);
    fail("%s: byte %" PRIu64 ": the trace is corrupt: %s; copy or record it again, or keep what "
         "comes before with head -c %" PRIu64,
         stream->input->name, stream->offset, what, stream->offset);
}

// The size of the field that starts `head`, or more than `head` has if that is too short to tell.
static size_t field_size(const PacketStream *stream, Text head)
{
    Wire wire = wire_of(head);
    uint64_t tag = 0;
    uint64_t value = 0;
    bool has_tag = wire_varint(&wire, &tag);
    WireType type = (WireType)(tag & 7);
    bool is_fixed = type == WIRE_FIXED32 || type == WIRE_FIXED64;
    if (has_tag && (tag < 8 || !(is_fixed || type == WIRE_VARINT || type == WIRE_BYTES)))
        fail_corrupt(stream, "no packet starts here");
    if (!has_tag || (!is_fixed && !wire_varint(&wire, &value)))
        return head.size + 1;
    if (type == WIRE_BYTES && value > STREAM_MAX_PACKET_SIZE)
        fail_corrupt(stream, "a packet's length is past the limit of 128 MB");
    size_t fixed_size = type == WIRE_FIXED64 ? 8 : 4;
    return (size_t)(wire.at - head.data) + (is_fixed ? fixed_size : type == WIRE_BYTES ? value : 0);
}

// Takes the next field of the Trace message, and returns its size: 0 at the end or at a cut.
static size_t take_field(PacketStream *stream, Input *input, WireField *field)
{
    Text head = text_head(input_peek(input, MAX_FRAMING_SIZE), MAX_FRAMING_SIZE);
    size_t size = field_size(stream, head);
    Text bytes = text_head(input_peek(input, size), size);
    if (bytes.size < size) {
        stream->cut_size += bytes.size;
        return 0;
    }
    Wire wire = wire_of(bytes);
    if (!wire_next(&wire, field))
        fail_corrupt(stream, "no packet starts here");
    input_skip(input, size);
    return size;
}

static bool take_packet(PacketStream *stream, Input *input, Packet *packet)
{
    WireField field;
    for (size_t size; (size = take_field(stream, input, &field));) {
        bool is_packet = field.number == TRACE_PACKET && wire_bytes(&field).size > 0;
        if (is_packet && !packet_decode(packet, wire_bytes(&field)))
            fail_corrupt(stream, "a packet's fields do not fit its length");
        *(stream->inner ? &stream->inner_size : &stream->offset) += size;
        if (stream->inner)
            decompress_check_ratio(input->name, input_raw_size(stream->input), stream->inner_size);
        if (is_packet)
            return true;
    }
    return false;
}

static bool is_compressed(const Packet *packet)
{
    return packet->type == PAYLOAD_DEFLATED || packet->type == PAYLOAD_ZSTD;
}

static void inflate_later(PacketStream *stream, const Packet *packet)
{
    if (!stream->inflater)
        stream->inflater = inflater_make(stream->input->name, stream->threads);
    inflater_add(stream->inflater, packet->payload,
                 packet->type == PAYLOAD_ZSTD ? CODEC_ZSTD : CODEC_ZLIB);
}

// Takes the input's next packet if it is whole, compressed, and worth another core's while.
// Any other waits for its turn, so that the first fault is the one that is reported.
static bool take_compressed_early(PacketStream *stream, Packet *packet)
{
    enum { LEAST_SIZE = 1 << 10, MOST_SIZE = 2 << 20 };
    Text bytes = input_peek(stream->input, MAX_FRAMING_SIZE);
    Wire wire = wire_of(bytes);
    uint64_t tag;
    uint64_t size;
    if (!wire_varint(&wire, &tag) || tag != (TRACE_PACKET << 3 | WIRE_BYTES) ||
        !wire_varint(&wire, &size) || size < LEAST_SIZE || size > MOST_SIZE)
        return false;
    size_t framing_size = (size_t)(wire.at - bytes.data);
    bytes =
        text_head(text_from(input_peek(stream->input, framing_size + size), framing_size), size);
    if (bytes.size < size || !packet_decode(packet, bytes) || !is_compressed(packet))
        return false;
    input_skip(stream->input, framing_size + size);
    stream->offset += framing_size + size;
    return true;
}

static void open_next_inner(PacketStream *stream)
{
    for (Packet packet;
         inflater_has_room(stream->inflater) && take_compressed_early(stream, &packet);)
        inflate_later(stream, &packet);
    stream->inner = inflater_take(stream->inflater);
}

bool stream_next(PacketStream *stream, Packet *packet)
{
    for (;;) {
        while (stream->inner && !take_packet(stream, stream->inner, packet)) {
            input_close(stream->inner);
            open_next_inner(stream);
        }
        if (!stream->inner && !take_packet(stream, stream->input, packet)) {
            inflater_free(stream->inflater);
            stream->inflater = NULL;
            return false;
        }
        stream->count++;
        if (!is_compressed(packet))
            return true;
        if (stream->inner)
            fail_corrupt(stream, "compressed packets hold compressed packets");
        inflate_later(stream, packet);
        open_next_inner(stream);
    }
}

bool stream_locate(const PacketStream *stream, const Packet *packet, Text bytes, uint64_t *offset)
{
    *offset = stream->offset - (uint64_t)(packet->bytes.data + packet->bytes.size - bytes.data);
    return !stream->inner;
}
