// A gnuplot script for one plot, with its data in it. Text from a trace enters a script only
// through these functions, which leave gnuplot nothing to run or expand.
#ifndef PLOT_SCRIPT_H
#define PLOT_SCRIPT_H

#include "base/buffer.h"

// Pixels. SCRIPT_LETTER is about the width of a letter, for labels that must fit.
enum { SCRIPT_WIDTH = 900, SCRIPT_LETTER = 7 };

enum {
    SCRIPT_BLUE = 0x3b74b8,
    SCRIPT_RED = 0xd1433b,
    SCRIPT_GREY = 0x9aa4b1,
    SCRIPT_BLACK = 0x1f2933,
};

void script_begin(Buffer *script, int width, int height);

// Appends a cell as a string, cut to that many letters.
void script_text(Buffer *script, Text cell, size_t letters);

// Names a place on the y axis, which then shows no numbers.
void script_name_row(Buffer *script, Text cell, size_t letters, double y);

// A filled box, with as much of its label as fits in `pixels`.
typedef struct {
    double left, right, bottom, top;
    int colour;
    Text label;
    double pixels;
} ScriptBox;

void script_box(Buffer *script, const ScriptBox *box);

// Ends a script that has only boxes and labels.
void script_end_without_data(Buffer *script);

// Runs gnuplot, and appends the <svg> element that it draws.
void script_draw(Buffer *svg, Text script);

#endif
