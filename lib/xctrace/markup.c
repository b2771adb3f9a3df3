#include "xctrace/markup.h"

// The quote that is open after `c`, or 0.
static char follow_quote(char quote, char c)
{
    if (c == quote)
        return 0;
    if (!quote && (c == '"' || c == '\''))
        return c;
    return quote;
}

// The size of the tag that starts `markup`, or 0.
static size_t measure_tag(Text markup, MarkupPiece *piece)
{
    char quote = 0;
    for (size_t at = 1; at < markup.size; at++) {
        char c = markup.data[at];
        quote = follow_quote(quote, c);
        if (quote)
            continue;
        piece->attribute_count += c == '=';
        piece->has_percent_name |= c == '%';
        if (c == '>') {
            piece->events = markup.data[at - 1] == '/' ? 2 : 1;
            return at + 1;
        }
    }
    return 0;
}

static size_t measure_markup(Text markup, MarkupPiece *piece)
{
    static const struct {
        const char *opener, *closer;
    } others[] = {{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}, {"<!", ">"}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        Text rest = markup;
        if (!text_skip(&rest, others[i].opener))
            continue;
        size_t at = text_find(rest, others[i].closer);
        return at == TEXT_NOT_FOUND ? 0 : markup.size - rest.size + at + strlen(others[i].closer);
    }
    return measure_tag(markup, piece);
}

MarkupPiece markup_first_piece(Text bytes)
{
    MarkupPiece piece = {0};
    const char *opener = memchr(bytes.data, '<', bytes.size);
    if (!opener)
        return piece;
    piece.markup_start = (size_t)(opener - bytes.data);
    size_t size = measure_markup(text_from(bytes, piece.markup_start), &piece);
    piece.text = text_head(bytes, size ? piece.markup_start + size : 0);
    return piece;
}

void markup_respell(Buffer *out, const MarkupPiece *piece)
{
    buffer_append(out, text_head(piece->text, piece->markup_start));
    char quote = 0;
    for (size_t at = piece->markup_start; at < piece->text.size; at++) {
        const char *c = piece->text.data + at;
        quote = follow_quote(quote, *c);
        buffer_append(out, *c == '%' && !quote ? TEXT("pct") : (Text){c, 1});
    }
}
