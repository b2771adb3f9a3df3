// The escapes of tabtrace-tsv(5). A cell is text in its escaped form; raw text is not.
#ifndef TSV_ESCAPE_H
#define TSV_ESCAPE_H

#include "base/buffer.h"

// Appends the cell for `raw`.
void tsv_escape(Buffer *out, Text raw);

// Appends a library or symbol as part of a stack, where ';' and '`' are escaped as well.
void tsv_escape_frame(Buffer *out, Text raw);

// Appends a cell that may have been typed: its escapes stay, and what lacks one gets it.
void tsv_escape_loose(Buffer *out, Text cell);

// Appends the raw text of `cell`. A backslash that starts no escape stands for itself.
void tsv_unescape(Buffer *out, Text cell);

// Whether `raw` is its own cell, as nearly all ASCII text is.
bool tsv_is_plain(Text raw);

#endif
