// A gnuplot script for one plot, with its data in it. Text from a trace enters a script only
// through these functions, which leave gnuplot nothing to run or expand.
//
// gnuplot cannot give a shape a text to show under the pointer. So the margins are fixed, which
// tells where everything lands, and such texts are laid over the SVG that it draws.
#ifndef PLOT_SCRIPT_H
#define PLOT_SCRIPT_H

#include "base/buffer.h"

// Pixels. SCRIPT_LETTER is about the width of a letter, and SCRIPT_LINE the height of a line.
enum { SCRIPT_WIDE = 900, SCRIPT_NARROW = 360, SCRIPT_LETTER = 7, SCRIPT_LINE = 18 };

enum {
    SCRIPT_BLUE = 0x3b74b8,
    SCRIPT_LIGHT_BLUE = 0x8fb3dc,
    SCRIPT_RED = 0xd1433b,
    SCRIPT_GREY = 0x9aa4b1,
    SCRIPT_SOFT = 0x52606d,
    SCRIPT_BLACK = 0x1f2933,
};

typedef struct {
    Text name;
    int colour;
} KeyEntry;

// All texts are cells, and may be left out.
typedef struct {
    Text title;
    const KeyEntry *key;
    size_t key_count;
    Text note;                       // below the plot: what it leaves out
    double left, right, bottom, top; // the ranges of the axes; a `top` of NAN fits the data
    int height;                      // pixels, without the margins
    const char *x_unit;              // NULL for no x axis
    bool has_y_axis;
} ScriptLayout;

// It starts as {.width = pixels}.
typedef struct {
    int width, height;
    Buffer commands, hovers;
    ScriptLayout layout;
    double left_px, right_px, top_px; // of the area within the margins
} Script;

void script_begin(Script *script, const ScriptLayout *layout);

// The pixels that a length along the x axis takes.
double script_pixels(const Script *script, double length);

// Writes a cell from that point on, or up to it if `room_px` is negative. What does not fit is cut,
// and the pointer shows the whole.
void script_label(Script *script, Text cell, double x, double y, double room_px);

// A filled box, with as much of its label as fits. The pointer shows `hover`, or else the label.
typedef struct {
    double left, right, bottom, top;
    int colour;
    Text label, hover;
} ScriptBox;

void script_box(Script *script, const ScriptBox *box);

// Ends a script that has only boxes and labels.
void script_end_without_data(Script *script);

// Runs gnuplot, and appends the <svg> element that it draws.
void script_draw(Buffer *svg, const Script *script);

void script_free(Script *script);

#endif
