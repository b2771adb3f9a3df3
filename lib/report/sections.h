// The sections of the page. Each adds nothing if there are no data for it.
#ifndef REPORT_SECTIONS_H
#define REPORT_SECTIONS_H

#include "report/page.h"

// changes.c
void section_lead(Page *page); // what got worse most, and why
void section_changes(Page *page);
void section_budgets(Page *page);
void section_other_changes(Page *page, const Scenario *scenario);

// launches.c
void section_startup(Page *page, const Scenario *scenario);

// trends.c
void section_trends(Page *page, const Scenario *scenario);

// costs.c
void section_power(Page *page, const Scenario *scenario);
void section_power_impact(Page *page, const Scenario *scenario);
void section_memory(Page *page, const Scenario *scenario);
void section_gpu(Page *page, const Scenario *scenario);

// profiles.c
void section_hot_functions(Page *page, const Scenario *scenario);
void section_heap(Page *page, const Scenario *scenario);

// frames.c
void sections_of_frames(Page *page, const Scenario *scenario); // times, causes and the worst ones
void section_hangs(Page *page, const Scenario *scenario);

// recordings.c
size_t sections_count_losses(Page *page, const Scenario *scenario); // runs that lost data
void section_loss(Page *page, const Scenario *scenario);
void section_files(Page *page, const Scenario *scenario);

#endif
