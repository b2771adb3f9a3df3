#include "report/html.h"

#include <ctype.h>
#include <math.h>

#include "base/format.h"
#include "base/xml_text.h"
#include "plot/units.h"
#include "tsv/escape.h"

void html_markup(Buffer *out, const char *markup)
{
    buffer_append(out, text_of(markup));
}

void html_fill(Buffer *out, const char *markup, const char *const *strings)
{
    Buffer raw = {0};
    for (Text piece, rest = text_of(markup); text_split(&rest, '{', &piece);) {
        buffer_append(out, piece);
        raw.size = 0;
        if (text_skip(&rest, "cell}"))
            tsv_unescape(&raw, text_of(*strings++));
        else if (text_skip(&rest, "raw}"))
            buffer_append(&raw, text_of(*strings++));
        xml_text_append(out, buffer_text(&raw));
    }
    buffer_free(&raw);
}

void html_number(Buffer *out, double value, int decimals)
{
    if (!isfinite(value)) {
        html_markup(out, "–");
        return;
    }
    char digits[FORMAT_ROOM];
    if (decimals == HTML_SIGNIFICANT)
        decimals = units_decimals(value);
    buffer_append(out, (Text){digits, (size_t)(format_fixed(digits, value, decimals) - digits)});
}

void html_link(Buffer *out, const char *stem, const char *suffix, const char *label)
{
    html_markup(out, "<a href=\"");
    for (const unsigned char *c = (const unsigned char *)stem; *c; c++)
        if (isalnum(*c) || strchr("/.-_", *c))
            buffer_append_char(out, (char)*c);
        else
            buffer_printf(out, "%%%02X", *c);
    HTML(out, "{raw}\">{raw}</a>", suffix, label);
}
