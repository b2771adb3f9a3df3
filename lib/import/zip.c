#include "import/zip.h"

#include <zlib.h>

#include "base/decompress.h"

// Offsets in a local file header.
enum { FLAGS = 6, METHOD = 8, CRC = 14, PACKED_SIZE = 18, NAME_SIZE = 26, EXTRA_SIZE = 28 };
enum { HEADER_SIZE = 30 };
enum { FLAG_ENCRYPTED = 1, FLAG_HAS_DESCRIPTOR = 8 };
enum { METHOD_STORED = 0, METHOD_DEFLATED = 8 };
enum { EXTRA_ZIP64 = 1 };

typedef struct {
    Input input;
    Input *archive;
    uint64_t left; // of a stored member; UINT64_MAX where the deflate stream knows its own end
    uint32_t expected_crc, crc;
    bool has_descriptor, is_zip64;
} ZipMember;

static uint64_t number_at(Text bytes, size_t offset, size_t size)
{
    uint64_t number = 0;
    if (offset + size <= bytes.size)
        memcpy(&number, bytes.data + offset, size);
    return number;
}

// The CRC and the sizes follow the data if the writer could not seek back.
static void read_descriptor(ZipMember *member)
{
    size_t size = member->is_zip64 ? 20 : 12;
    Text bytes = input_peek(member->archive, 28);
    size_t start = text_starts_with(bytes, "PK\x07\x08") ? 4 : 0;
    if (!member->is_zip64 && member->input.produced > UINT32_MAX)
        size = 20;
    member->input.was_cut |= bytes.size < start + size;
    member->expected_crc = (uint32_t)number_at(bytes, start, 4);
    input_skip(member->archive, MIN(start + size, bytes.size));
}

static size_t produce_member(Input *input, char *bytes, size_t size)
{
    ZipMember *member = (ZipMember *)input;
    size = member->left ? input_read(input->source, bytes, MIN(size, member->left)) : 0;
    if (member->left != UINT64_MAX) {
        member->left -= size;
        input->was_cut = size == 0 && member->left > 0;
    }
    member->crc = (uint32_t)crc32_z(member->crc, (const Bytef *)bytes, size);
    if (size == 0 && member->has_descriptor)
        read_descriptor(member);
    if (size == 0 && member->crc != member->expected_crc && !input_was_cut(input))
        fail("%s: the zip is corrupt (a checksum differs); copy or download it again", input->name);
    return size;
}

static void read_zip64_size(ZipMember *member, Text extra)
{
    for (; extra.size >= 4; extra = text_from(extra, 4 + number_at(extra, 2, 2))) {
        if (number_at(extra, 0, 2) != EXTRA_ZIP64)
            continue;
        member->is_zip64 = true;
        if (member->left == UINT32_MAX)
            member->left = number_at(extra, 4, 8);
    }
}

Input *zip_next_member(Input *archive, Buffer *name)
{
    Text header = input_peek(archive, HEADER_SIZE);
    size_t name_size = number_at(header, NAME_SIZE, 2);
    size_t size = HEADER_SIZE + name_size + number_at(header, EXTRA_SIZE, 2);
    header = text_head(input_peek(archive, size), size);
    if (!text_starts_with(header, "PK\x03\x04") || header.size < size)
        return NULL;
    name->size = 0;
    buffer_append(name, text_head(text_from(header, HEADER_SIZE), name_size));

    uint64_t flags = number_at(header, FLAGS, 2);
    uint64_t method = number_at(header, METHOD, 2);
    if (flags & FLAG_ENCRYPTED || (method != METHOD_STORED && method != METHOD_DEFLATED))
        fail("%s: this zip is encrypted or uses a rare method; unpack it first", archive->name);
    Input *data = method == METHOD_DEFLATED ? decompress(archive, CODEC_DEFLATE) : archive;
    ZipMember *member = input_new_layer(data, sizeof *member, produce_member);
    member->archive = archive;
    member->left = method == METHOD_DEFLATED ? UINT64_MAX : number_at(header, PACKED_SIZE, 4);
    member->expected_crc = (uint32_t)number_at(header, CRC, 4);
    member->has_descriptor = flags & FLAG_HAS_DESCRIPTOR;
    read_zip64_size(member, text_from(header, HEADER_SIZE + name_size));
    input_skip(archive, size);
    if (member->has_descriptor && member->left == 0 &&
        !text_starts_with(input_peek(archive, 4), "PK\x07\x08"))
        fail("%s: this zip does not say where its members end; unpack it first", archive->name);
    return &member->input;
}
