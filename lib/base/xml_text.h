// Text within XML, SVG or HTML.
#ifndef BASE_XML_TEXT_H
#define BASE_XML_TEXT_H

#include "base/buffer.h"

// The length of the character that starts `raw`, or 0 if it is no UTF-8 or XML forbids it.
size_t xml_text_character(Text raw);

// Appends raw text, so that it is safe within an element and within a quoted attribute.
void xml_text_append(Buffer *out, Text raw);

#endif
