// The page as it is being written, and the blocks that its sections are made of.
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "nightly/outcome.h"
#include "plot/plot.h"
#include "report/html.h"

typedef struct {
    Buffer *out;
    NightlyJob *job;
    const Outcome *outcome;
} Page;

typedef struct {
    const char *name;
    Runs runs;       // of the newest build
    const char *app; // a glob
} Scenario;

typedef enum { CELL_TEXT, CELL_NUMBER, CELL_SHARE, CELL_VERDICT } CellStyle;

// A list of columns ends with {0}.
typedef struct {
    const char *name, *title;
    CellStyle style;
    int decimals;
} PageColumn;

// `name` is the section's class.
void page_open_section(Page *page, const char *name, const char *title);
void page_close_section(Page *page);

// The line below a table or plot: what it shows, and links to `stem` as TSV and CSV.
void page_source(Page *page, const char *caption, const char *stem);

// The first `most` of the rows, without the columns that are empty in all of those.
void page_table(Page *page, const Sheet *sheet, const Choice *rows, size_t most,
                const PageColumn *columns);

// A verdict as a coloured word.
void page_verdict(Page *page, Text verdict);

// Draws the script and frees it. `label` tells a screen reader what the plot shows.
void page_draw(Page *page, Script *script, const char *class, const char *label);

// Draws it for a wide window and for a phone. The style sheet shows the one whose text is legible.
void page_plot(Page *page, const Plot *plot, const char *label);

#endif
