// The sections of the page. Each adds nothing if there are no data for it.
#ifndef REPORT_SECTIONS_H
#define REPORT_SECTIONS_H

#include "report/page.h"

// changes.c
void section_changes(Page *page);
void section_budgets(Page *page);
void section_other_changes(Page *page, const Scenario *scenario);
void section_startup(Page *page, const Scenario *scenario);

// trends.c
void section_trends(Page *page, const Scenario *scenario);

// costs.c
void section_power(Page *page, const Scenario *scenario);
void section_gpu(Page *page, const Scenario *scenario);
void section_hot_functions(Page *page, const Scenario *scenario);

// frames.c: frame times, causes of jank and the worst frames, all from one run
void sections_of_frames(Page *page, const Scenario *scenario);

// recordings.c
size_t sections_count_losses(Page *page, const Scenario *scenario); // runs that lost data
void section_loss(Page *page, const Scenario *scenario);
void section_files(Page *page, const Scenario *scenario);

#endif
