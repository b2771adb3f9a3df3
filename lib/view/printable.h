// Text for a terminal: UTF-8 without control characters, measured in the terminal's character
// cells. The widths are Unicode's, so they are the same in any locale.
#ifndef VIEW_PRINTABLE_H
#define VIEW_PRINTABLE_H

#include "base/buffer.h"

// Appends `raw`, with an escape such as \n, \x1b or \u202e for whatever could steer a terminal,
// turn the line around or hide. The other functions take text that has been through this one.
void printable_append(Buffer *out, Text raw);

size_t printable_width(Text text);

// Appends at most `width` cells of the text, with an ellipsis where the rest was.
typedef enum { PRINTABLE_KEEP_START, PRINTABLE_KEEP_END } PrintableKeep;
void printable_append_cut(Buffer *out, Text text, size_t width, PrintableKeep keep);

// Takes a line of at most `width` cells, which is 2 or more, from the front of `rest`.
// It ends after a word, or after a frame of a stack, unless there is none.
Text printable_take_line(Text *rest, size_t width);

#endif
