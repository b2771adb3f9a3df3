#include "base/xml_text.h"

size_t xml_text_character(Text raw)
{
    char first = raw.data[0];
    bool is_control = (unsigned char)first < ' ' && first != '\t' && first != '\n' && first != '\r';
    if (is_control || text_starts_with(raw, "\xef\xbf\xbe") ||
        text_starts_with(raw, "\xef\xbf\xbf"))
        return 0;
    return text_utf8_length(raw);
}

void xml_text_append(Buffer *out, Text raw)
{
    while (raw.size > 0) {
        size_t size = xml_text_character(raw);
        if (size == 0)
            buffer_append(out, TEXT("&#xfffd;"));
        else if (strchr("<>&\"'", raw.data[0]))
            buffer_printf(out, "&#%d;", raw.data[0]);
        else
            buffer_append(out, text_head(raw, size));
        raw = text_from(raw, MAX(size, 1));
    }
}
