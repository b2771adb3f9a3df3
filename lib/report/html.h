// Text, numbers and links for a page. Whatever comes from a trace enters it only through these.
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "base/buffer.h"

// Markup of our own, as it is.
void html_markup(Buffer *out, const char *markup);

// Both are safe within an element and within a quoted attribute.
void html_text(Buffer *out, const char *raw);
void html_cell(Buffer *out, Text cell);

// <element>raw</element>, where `element` is a bare name.
void html_element(Buffer *out, const char *element, const char *raw);

// With HTML_SIGNIFICANT for `decimals`, as many as give about four digits. NAN gives a dash.
enum { HTML_SIGNIFICANT = -1 };
void html_number(Buffer *out, double value, int decimals);

// A link to the file `stem` + `suffix`, relative to the page.
void html_link(Buffer *out, const char *stem, const char *suffix, const char *label);

#endif
