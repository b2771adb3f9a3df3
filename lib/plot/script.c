#include "plot/script.h"

#include "table/subprocess.h"
#include "tsv/escape.h"

void script_begin(Buffer *script, int width, int height)
{
    buffer_printf(script,
                  "set encoding utf8\n"
                  "set terminal svg size %d,%d dynamic noenhanced font 'sans-serif,12' "
                  "background 'white'\n"
                  "set border 1 linecolor '#9aa4b1'\n"
                  "set tics nomirror out scale 0 textcolor '#52606d'\n"
                  "set grid ytics linetype 1 linecolor '#e4e7eb'\n"
                  "set key above left horizontal Left reverse samplen 1\n"
                  "set style fill solid noborder\n",
                  width, height);
}

// In double quotes, these three start an escape, a command and a macro, so they go in octal. Their
// codes start with a 1, which matters: after "\0", gnuplot 5 reads three more digits and 6 two.
static bool is_special(char c)
{
    return c == '\\' || c == '`' || c == '@';
}

static void append_letter(Buffer *script, Text rest, size_t size)
{
    char c = rest.data[0];
    bool is_in_xml = (unsigned char)c >= ' ' && !text_starts_with(rest, "\xef\xbf\xbe") &&
                     !text_starts_with(rest, "\xef\xbf\xbf");
    if (size == 0 || !is_in_xml)
        buffer_append(script, TEXT("\xef\xbf\xbd"));
    else if (is_special(c))
        buffer_printf(script, "\\%o", (unsigned)c);
    else if (c == '"')
        buffer_append(script, TEXT("\\\""));
    else
        buffer_append(script, text_head(rest, size));
    // gnuplot takes "&#x" and "\U+" for codes, and leaves "]]>" as XML forbids it. A zero-width
    // joiner separates them.
    if (text_starts_with(rest, "&#") || text_starts_with(rest, "\\U") ||
        text_starts_with(rest, "]>"))
        buffer_append(script, TEXT("\xe2\x81\xa0"));
}

void script_text(Buffer *script, Text cell, size_t letters)
{
    Buffer raw = {0};
    tsv_unescape(&raw, cell);
    buffer_append_char(script, '"');
    for (Text rest = buffer_text(&raw); rest.size > 0; letters--) {
        size_t size = text_utf8_length(rest);
        if (letters <= 1 && rest.size > MAX(size, 1)) {
            buffer_append(script, TEXT("…"));
            break;
        }
        append_letter(script, rest, size);
        rest = text_from(rest, MAX(size, 1));
    }
    buffer_append_char(script, '"');
    buffer_free(&raw);
}

// A label and not a tic, whose text gnuplot would take for a format.
void script_name_row(Buffer *script, Text cell, size_t letters, double y)
{
    buffer_append(script, TEXT("unset ytics\nset label "));
    script_text(script, cell, letters);
    buffer_printf(script, " at graph 0, first %.2f right offset -0.8,0\n", y);
}

void script_box(Buffer *script, const ScriptBox *box)
{
    buffer_printf(script,
                  "set object rectangle from %.6f,%.6f to %.6f,%.6f fillcolor '#%06x' "
                  "fillstyle solid %s linewidth 0.6\n",
                  box->left, box->bottom, box->right, box->top, (unsigned)box->colour,
                  box->pixels > 3 ? "border linecolor 'white'" : "noborder");
    double letters = (box->pixels - 6) / (double)SCRIPT_LETTER;
    if (letters < 3 || box->label.size == 0)
        return;
    buffer_append(script, TEXT("set label "));
    script_text(script, box->label, (size_t)letters);
    buffer_printf(script, " at %.6f,%.6f left front offset 0.4,0 textcolor '#%06x'\n", box->left,
                  (box->bottom + box->top) / 2, (unsigned)SCRIPT_BLACK);
}

void script_end_without_data(Buffer *script)
{
    buffer_append(script, TEXT("plot NaN notitle\n"));
}

void script_draw(Buffer *svg, Text script)
{
    Buffer output = {0};
    // With -d, gnuplot leaves out the user's start-up file.
    int error = subprocess_run(WORDS("gnuplot", "-d"), script, &output, false);
    if (error == SUBPROCESS_FAILED)
        fail("gnuplot failed; plots need version 5.2 or later, with the svg terminal");
    if (error)
        fail("cannot run gnuplot: %s; install it (gnuplot-nox on Debian)", strerror(error));
    Text drawn = buffer_text(&output);
    if (!text_contains(drawn, "</svg>"))
        fail("gnuplot drew nothing; check that TMPDIR has room");
    buffer_append(svg, text_from(drawn, text_find(drawn, "<svg")));
    buffer_free(&output);
}
