// The slices that -s names, as windows that open and close: one window for each distinct name.
#ifndef POWER_SECTIONS_H
#define POWER_SECTIONS_H

#include "power/event_queue.h"
#include "tsv/selector.h"

// How many sections of different names may be open at once.
enum { SECTIONS_MAX_OPEN = 1000 };

#define SECTIONS_UNMEASURED                                                                        \
    "no section lies between two samples; record power from before it until after it"

typedef struct {
    uint32_t name;
    int64_t end_ns;
} OpenSection;

typedef struct {
    Selector selector;
    bool is_one_window; // all names are window 0
    Intern names;
    ARRAY(OpenSection) open; // the one that ends first is last
    uint64_t unfinished;
    int64_t shortest_ns, first_ns, last_ns;
    uint32_t shortest_name;
} Sections;

Sections sections_make(const char *pattern);

// Whether the slice is a section that lasts. A negative `dur` never ended.
bool sections_match(Sections *sections, Text name, int64_t dur);

// Opens one, after those that end by `ts` were closed.
void sections_open(Sections *sections, PowerQueue *queue, Text name, int64_t ts, int64_t dur);

// When the next one ends, or INT64_MAX.
static inline int64_t sections_next_end_ts(const Sections *sections)
{
    return sections->open.count > 0 ? ARRAY_LAST(&sections->open)->end_ns : INT64_MAX;
}

void sections_close_until(Sections *sections, PowerQueue *queue, int64_t ts);

// Fails if there was no section. Warns of those that are too short for samples taken every
// `period_ns`, or reach outside the measured time.
void sections_check(const Sections *sections, double period_ns, int64_t first_sample_ns,
                    int64_t last_sample_ns);

void sections_free(Sections *sections);

#endif
