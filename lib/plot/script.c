#include "plot/script.h"

#include <math.h>

#include "base/xml_text.h"
#include "table/subprocess.h"
#include "tsv/escape.h"

enum { Y_AXIS_PX = 48, X_AXIS_PX = 24, SWATCH_PX = 10, KEY_ENTRY_PX = 320 };

// In double quotes, these three start an escape, a command and a macro, so they go in octal. Their
// codes start with a 1, which matters: after "\0", gnuplot 5 reads three more digits and 6 two.
static bool is_special(char c)
{
    return c == '\\' || c == '`' || c == '@';
}

static void append_letter(Buffer *out, Text rest, size_t size)
{
    char c = rest.data[0];
    if (size == 0 || (unsigned char)c < ' ')
        buffer_append(out, TEXT("\xef\xbf\xbd"));
    else if (is_special(c))
        buffer_printf(out, "\\%o", (unsigned)c);
    else if (c == '"')
        buffer_append(out, TEXT("\\\""));
    else
        buffer_append(out, text_head(rest, size));
    // gnuplot takes "&#x" and "\U+" for codes, and leaves "]]>" as XML forbids it. A zero-width
    // joiner separates them.
    if (text_starts_with(rest, "&#") || text_starts_with(rest, "\\U") ||
        text_starts_with(rest, "]>"))
        buffer_append(out, TEXT("\xe2\x81\xa0"));
}

// By the byte that starts it, in one of the wider sans-serif fonts. From U+3000 on, it is square.
static double letter_px(char first)
{
    unsigned char byte = (unsigned char)first;
    if (byte >= 0x80)
        return byte >= 0xe3 ? 12 : byte >= 0xc0 ? SCRIPT_LETTER : 0;
    if (byte && strchr("mwMW%", first))
        return 11;
    if (byte && strchr("fijlrtI .,:;()", first))
        return 4.4;
    return byte >= 'A' && byte <= 'Z' ? 8.6 : 7.6;
}

static double text_px(Text text)
{
    double pixels = 0;
    for (size_t i = 0; i < text.size; i++)
        pixels += letter_px(text.data[i]);
    return pixels;
}

// Writes a cell at a place in pixels, and returns whether all of it fits.
static bool add_text(Script *script, Text cell, double x_px, double y_px, double room_px,
                     int colour)
{
    Buffer raw = {0};
    tsv_unescape(&raw, cell);
    bool fits = text_px(buffer_text(&raw)) <= fabs(room_px);
    double left_px = fits ? INFINITY : fabs(room_px) - 12;
    buffer_append(&script->commands, TEXT("set label \""));
    for (Text rest = buffer_text(&raw); rest.size > 0;) {
        size_t size = xml_text_character(rest);
        left_px -= letter_px(rest.data[0]);
        if (left_px < 0)
            break;
        append_letter(&script->commands, rest, size);
        rest = text_from(rest, MAX(size, 1));
    }
    buffer_printf(&script->commands, "%s\" at screen %.5f,%.5f %s front textcolor '#%06x'\n",
                  fits ? "" : "…", x_px / script->width, 1 - y_px / script->height,
                  room_px < 0 ? "right" : "left", (unsigned)colour);
    buffer_free(&raw);
    return fits;
}

static void add_hover(Script *script, Text cell, double x_px, double y_px, double width_px,
                      double height_px)
{
    Buffer raw = {0};
    tsv_unescape(&raw, cell);
    buffer_printf(&script->hovers, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f'><title>",
                  x_px, y_px, width_px, height_px);
    xml_text_append(&script->hovers, buffer_text(&raw));
    buffer_append(&script->hovers, TEXT("</title></rect>\n"));
    buffer_free(&raw);
}

static void add_label(Script *script, Text cell, double x_px, double y_px, double room_px,
                      int colour)
{
    if (cell.size > 0 && !add_text(script, cell, x_px, y_px, room_px, colour))
        add_hover(script, cell, x_px + fmin(room_px, 0), y_px - SCRIPT_LINE / 2.0, fabs(room_px),
                  SCRIPT_LINE);
}

// Returns where the key ends, in pixels from the top. The plot's height depends on that, so it is
// measured before it is drawn.
static double add_key(Script *script, double top_px, bool draws)
{
    const ScriptLayout *layout = &script->layout;
    double x_px = script->width;
    for (const KeyEntry *entry = layout->key; entry < layout->key + layout->key_count; entry++) {
        Text name = entry->name.size > 0 ? entry->name : TEXT("(no name)");
        double room_px = fmin(text_px(name), KEY_ENTRY_PX);
        if (x_px + SWATCH_PX + 4 + room_px > script->width) {
            x_px = 0;
            top_px += SCRIPT_LINE;
        }
        double y_px = top_px - SCRIPT_LINE / 2.0;
        if (draws) {
            buffer_printf(&script->commands,
                          "set object rectangle at screen %.5f,%.5f size screen %.5f,%.5f "
                          "fillcolor '#%06x' fillstyle solid noborder\n",
                          (x_px + SWATCH_PX / 2.0) / script->width, 1 - y_px / script->height,
                          (double)SWATCH_PX / script->width, (double)SWATCH_PX / script->height,
                          (unsigned)entry->colour);
            add_label(script, name, x_px + SWATCH_PX + 4, y_px, room_px, SCRIPT_BLACK);
        }
        x_px += SWATCH_PX + room_px + 16;
    }
    return top_px;
}

static void set_axes(Script *script)
{
    const ScriptLayout *layout = &script->layout;
    Buffer *out = &script->commands;
    buffer_printf(out, "set xrange [%.9g:%.9g]\n", layout->left, layout->right);
    if (isnan(layout->top))
        buffer_printf(out, "set yrange [%.9g:1<*]\n", layout->bottom);
    else
        buffer_printf(out, "set yrange [%.9g:%.9g]\n", layout->bottom, layout->top);
    if (layout->x_unit) {
        double least = (layout->right - layout->left) / (script->right_px - script->left_px) * 64;
        double decade = pow(10, floor(log10(least)));
        buffer_printf(out, "set border 1 linecolor '#%06x'\nset xtics %.9g format '%%.9g%s'\n",
                      (unsigned)SCRIPT_GREY,
                      decade * (least > 5 * decade   ? 10
                                : least > 2 * decade ? 5
                                                     : 2),
                      layout->x_unit);
    } else {
        buffer_append(out, TEXT("unset border\nunset xtics\n"));
    }
    buffer_append(out, layout->has_y_axis ? TEXT("set grid ytics linetype 1 linecolor '#e4e7eb'\n")
                                          : TEXT("unset ytics\n"));
}

void script_begin(Script *script, const ScriptLayout *layout)
{
    script->layout = *layout;
    double title_px = layout->title.size > 0 ? SCRIPT_LINE : 0;
    double axis_px = layout->x_unit ? X_AXIS_PX : 0;
    script->left_px = layout->has_y_axis ? Y_AXIS_PX : layout->x_unit ? 18 : 1;
    script->right_px = script->width - (layout->x_unit ? 26 : 1);
    script->top_px = add_key(script, title_px, false) + (layout->has_y_axis ? 10 : 4);
    double bottom_px = script->top_px + layout->height;
    bool has_foot = layout->note.size > 0 || (layout->has_y_axis && !layout->x_unit);
    script->height = (int)(bottom_px + axis_px) + (has_foot ? SCRIPT_LINE + 2 : 2);
    buffer_printf(&script->commands,
                  "set encoding utf8\n"
                  "set terminal svg size %d,%d dynamic noenhanced font 'sans-serif,12' "
                  "background 'white'\n"
                  "set tics nomirror out scale 0 textcolor '#%06x'\n"
                  "unset key\n"
                  "set style fill solid noborder\n"
                  "set lmargin at screen %.5f\nset rmargin at screen %.5f\n"
                  "set tmargin at screen %.5f\nset bmargin at screen %.5f\n",
                  script->width, script->height, (unsigned)SCRIPT_SOFT,
                  script->left_px / script->width, script->right_px / script->width,
                  1 - script->top_px / script->height, 1 - bottom_px / script->height);
    set_axes(script);
    add_label(script, layout->title, 0, SCRIPT_LINE / 2.0, script->width, SCRIPT_SOFT);
    add_key(script, title_px, true);
    add_label(script, layout->note, 0, script->height - SCRIPT_LINE / 2.0, script->width,
              SCRIPT_SOFT);
}

double script_pixels(const Script *script, double length)
{
    return length / (script->layout.right - script->layout.left) *
           (script->right_px - script->left_px);
}

static double x_px_of(const Script *script, double x)
{
    return script->left_px + script_pixels(script, x - script->layout.left);
}

static double y_px_of(const Script *script, double y)
{
    const ScriptLayout *layout = &script->layout;
    return script->top_px + (layout->top - y) / (layout->top - layout->bottom) * layout->height;
}

void script_label(Script *script, Text cell, double x, double y, double room_px)
{
    add_label(script, cell, x_px_of(script, x), y_px_of(script, y), room_px, SCRIPT_BLACK);
}

void script_box(Script *script, const ScriptBox *box)
{
    double x_px = x_px_of(script, box->left);
    double y_px = y_px_of(script, box->top);
    double width_px = script_pixels(script, box->right - box->left);
    double height_px = y_px_of(script, box->bottom) - y_px;
    buffer_printf(&script->commands,
                  "set object rectangle from %.9g,%.9g to %.9g,%.9g fillcolor '#%06x' "
                  "fillstyle solid %s linewidth 0.6\n",
                  box->left, box->bottom, box->right, box->top, (unsigned)box->colour,
                  width_px > 3 ? "border linecolor 'white'" : "noborder");
    if (box->label.size > 0 && width_px - 6 >= fmin(text_px(box->label), 4 * SCRIPT_LETTER))
        add_text(script, box->label, x_px + 3, y_px + height_px / 2, width_px - 6, SCRIPT_BLACK);
    Text hover = box->hover.size > 0 ? box->hover : box->label;
    if (hover.size > 0)
        add_hover(script, hover, x_px, y_px, width_px, height_px);
}

void script_end_without_data(Script *script)
{
    buffer_append(&script->commands, TEXT("plot NaN\n"));
}

// gnuplot's own titles would show its words under the pointer.
static void append_without_titles(Buffer *out, Text svg)
{
    for (size_t at; (at = text_find(svg, "<title>")) != TEXT_NOT_FOUND;) {
        buffer_append(out, text_head(svg, at));
        svg = text_from(svg, at);
        svg = text_from(svg, text_find(svg, "</title>"));
        text_skip(&svg, "</title>");
    }
    buffer_append(out, svg);
}

void script_draw(Buffer *svg, const Script *script)
{
    Buffer output = {0};
    // With -d, gnuplot leaves out the user's start-up file.
    int error =
        subprocess_run(WORDS("gnuplot", "-d"), buffer_text(&script->commands), &output, false);
    if (error == SUBPROCESS_FAILED)
        fail("gnuplot failed; plots need version 5.2 or later, with the svg terminal");
    if (error)
        fail("cannot run gnuplot: %s; install it (gnuplot-nox on Debian)", strerror(error));
    Text drawn = buffer_text(&output);
    if (!text_contains(drawn, "</svg>"))
        fail("gnuplot drew nothing; check that TMPDIR has room");
    drawn = text_from(drawn, text_find(drawn, "<svg"));
    append_without_titles(svg, text_head(drawn, text_find(drawn, "</svg>")));
    buffer_append(svg, TEXT("<g fill='none' pointer-events='all'>\n"));
    buffer_append(svg, buffer_text(&script->hovers));
    buffer_append(svg, TEXT("</g>\n</svg>\n"));
    buffer_free(&output);
}

void script_free(Script *script)
{
    buffer_free(&script->commands);
    buffer_free(&script->hovers);
}
