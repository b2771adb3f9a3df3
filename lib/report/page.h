// The page as it is being written, and the blocks that its sections are made of.
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "nightly/outcome.h"
#include "plot/plot.h"
#include "report/html.h"

typedef struct {
    const char *name;
    Runs runs, baseline; // of the newest build, and of the one that it is compared with
    const char *app;     // a glob
} Scenario;

typedef ARRAY(Scenario) Scenarios;

typedef struct {
    Buffer *out;
    NightlyJob *job;
    const Outcome *outcome;
    Scenarios scenarios;
} Page;

// A phone has no room for a minor number.
typedef enum { CELL_TEXT, CELL_NUMBER, CELL_MINOR, CELL_CHANGE, CELL_SHARE } CellStyle;

// A list of columns ends with {0}.
typedef struct {
    const char *name, *title;
    CellStyle style;
    int decimals;
} PageColumn;

// The one that a cell names, or NULL if the newest build lacks it.
const Scenario *page_scenario(const Page *page, Text cell);

// Reads a table that the page has worked out itself, and frees its text.
Sheet page_sheet(Buffer *table);

// `name` is the section's class.
void page_open_section(Page *page, const char *name, const char *title);
void page_close_section(Page *page);

// The line below a table or plot: what it shows, and links to `stem` as TSV and CSV.
void page_source(Page *page, const char *caption, const char *stem);

// The first `most` rows, without the columns that are empty in all of those.
void page_table(Page *page, const Sheet *sheet, size_t most, const PageColumn *columns);

// A verdict as a coloured word.
void page_verdict(Page *page, Text verdict);

// Draws the script and frees it. `label` tells a screen reader what the plot shows.
void page_draw(Page *page, Script *script, const char *class, const char *label);

// Draws it for a wide window and for a phone. The style sheet shows the one whose text is legible.
void page_plot(Page *page, const Plot *plot, const char *label);

#endif
