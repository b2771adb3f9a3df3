#include "stack/frame.h"

#include "base/format.h"
#include "base/parse.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

SourceLine frame_split_source(Text source)
{
    Text digits = text_after_last(source, ':');
    uint64_t line;
    if (digits.size == source.size || !parse_uint(digits, &line) || line > INT64_MAX)
        return (SourceLine){source, FRAME_NO_LINE};
    return (SourceLine){text_head(source, source.size - digits.size - 1), (int64_t)line};
}

void frame_put_part(Text part)
{
    if (!memchr(part.data, '\\', part.size)) {
        tsv_put_cell(part);
        return;
    }
    Buffer raw = {0};
    tsv_unescape(&raw, part);
    tsv_put_text(buffer_text(&raw));
    buffer_free(&raw);
}

void frame_put_address(uint64_t address)
{
    char room[FORMAT_ROOM];
    tsv_put_cell((Text){room, (size_t)(format_hex(room, address) - room)});
}
