// Text, numbers and links for a page. Whatever comes from a trace enters it only through these.
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "plot/units.h"

// Markup of our own, as it is.
void html_markup(Buffer *out, const char *markup);

// Appends markup of our own with the next string in place of each {raw} or {cell}, escaped so that
// it is safe within an element and within a quoted attribute. A {name} is a cell to demangle.
#define HTML(out, markup, ...) html_fill(out, markup, (const char *const[]){__VA_ARGS__})
void html_fill(Buffer *out, const char *markup, const char *const *strings);

// With HTML_SIGNIFICANT for `decimals`, as many as give about four digits. NAN gives a dash.
enum { HTML_SIGNIFICANT = -1 };
void html_number(Buffer *out, double value, int decimals);

// A value with its unit, and the same with its sign.
void html_quantity(Buffer *out, double value, ReadableUnit unit);
void html_change(Buffer *out, double value, ReadableUnit unit);

// As a part of a URL. Letters, digits, "-._" and those of `kept` stay as they are.
void html_percent_encode(Buffer *out, const char *raw, const char *kept);

// A link to the file `stem` + `suffix`, relative to the page.
void html_link(Buffer *out, const char *stem, const char *suffix, const char *label);

#endif
