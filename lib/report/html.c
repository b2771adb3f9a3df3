#include "report/html.h"

#include <ctype.h>
#include <math.h>

#include "base/format.h"
#include "base/xml_text.h"
#include "stack/demangle.h"
#include "tsv/escape.h"

void html_markup(Buffer *out, const char *markup)
{
    buffer_append(out, text_of(markup));
}

void html_fill(Buffer *out, const char *markup, const char *const *strings)
{
    Buffer raw = {0};
    Buffer name = {0};
    for (Text piece, rest = text_of(markup); text_split(&rest, '{', &piece);) {
        buffer_append(out, piece);
        raw.size = 0;
        name.size = 0;
        if (text_skip(&rest, "cell}")) {
            tsv_unescape(&raw, text_of(*strings++));
        } else if (text_skip(&rest, "name}")) {
            demangle_symbol(&name, text_of(*strings++));
            tsv_unescape(&raw, buffer_text(&name));
        } else if (text_skip(&rest, "raw}")) {
            buffer_append(&raw, text_of(*strings++));
        }
        xml_text_append(out, buffer_text(&raw));
    }
    buffer_free(&raw);
    buffer_free(&name);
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

void html_quantity(Buffer *out, double value, ReadableUnit unit)
{
    html_number(out, value / unit.divisor, HTML_SIGNIFICANT);
    if (isfinite(value) && unit.name.size > 0)
        HTML(out, "<span class=\"unit\">&nbsp;{cell}</span>", unit.name.data);
}

void html_change(Buffer *out, double value, ReadableUnit unit)
{
    html_markup(out, value > 0 ? "+" : "");
    html_quantity(out, value, unit);
}

void html_percent_encode(Buffer *out, const char *raw, const char *kept)
{
    for (const unsigned char *c = (const unsigned char *)raw; *c; c++)
        if (isalnum(*c) || strchr("-._", *c) || strchr(kept, *c))
            buffer_append_char(out, (char)*c);
        else
            buffer_printf(out, "%%%02X", *c);
}

void html_link(Buffer *out, const char *stem, const char *suffix, const char *label)
{
    html_markup(out, "<a href=\"");
    html_percent_encode(out, stem, "/");
    HTML(out, "{raw}\">{raw}</a>", suffix, label);
}
