#include "power/sections.h"

#include <inttypes.h>

Sections sections_make(const char *pattern)
{
    return (Sections){.selector = selector_make("slice", pattern),
                      .shortest_ns = INT64_MAX,
                      .first_ns = INT64_MAX,
                      .last_ns = INT64_MIN};
}

static void keep_open(Sections *sections, OpenSection section)
{
    size_t at = 0;
    while (at < sections->open.count && sections->open.items[at].name != section.name)
        at++;
    if (at == SECTIONS_MAX_OPEN)
        fail("more than %d sections of different names overlap; give -s a narrower pattern",
             SECTIONS_MAX_OPEN);
    if (at == sections->open.count)
        ARRAY_PUSH(&sections->open, section);
    OpenSection *open = sections->open.items;
    section.end_ns = MAX(section.end_ns, open[at].end_ns);
    for (; at > 0 && open[at - 1].end_ns < section.end_ns; at--)
        open[at] = open[at - 1];
    open[at] = section;
}

bool sections_match(Sections *sections, Text name, int64_t dur)
{
    if (!selector_matches(&sections->selector, name, SELECTOR_NO_ID))
        return false;
    sections->unfinished += dur < 0;
    return dur > 0;
}

void sections_open(Sections *sections, PowerQueue *queue, Text name, int64_t ts, int64_t dur)
{
    uint32_t number = intern_add(&sections->names, name);
    uint32_t window = sections->is_one_window ? 0 : number;
    event_queue_add(queue, (PowerEvent){.type = EVENT_OPEN, .subject = window, .start_ns = ts});
    keep_open(sections, (OpenSection){window, ts + dur});
    sections->first_ns = MIN(sections->first_ns, ts);
    sections->last_ns = MAX(sections->last_ns, ts + dur);
    if (dur < sections->shortest_ns) {
        sections->shortest_ns = dur;
        sections->shortest_name = number;
    }
}

void sections_close_until(Sections *sections, PowerQueue *queue, int64_t ts)
{
    while (sections->open.count > 0 && ARRAY_LAST(&sections->open)->end_ns <= ts) {
        OpenSection ended = sections->open.items[--sections->open.count];
        event_queue_add(
            queue,
            (PowerEvent){.type = EVENT_CLOSE, .subject = ended.name, .start_ns = ended.end_ns});
    }
}

void sections_check(const Sections *sections, double period_ns, int64_t first_sample_ns,
                    int64_t last_sample_ns)
{
    const char *pattern = sections->selector.pattern;
    if (intern_count(&sections->selector.names) == 0)
        fail("the input has no slices, so none matches '%s'; record the app's sections "
             "(atrace_apps), and keep the kind slice if you give pftrace2tsv -k",
             pattern);
    selector_require_match(&sections->selector);
    if (intern_count(&sections->names) == 0)
        fail("every slice that matches '%s' is an instant or never ends; name a section that "
             "lasts, and record until it has ended",
             pattern);
    if (sections->unfinished > 0)
        warning("sections that never end are left out (%" PRIu64 " of them); record for longer",
                sections->unfinished);
    if ((double)sections->shortest_ns < period_ns)
        warning("a section '%.*s' lasts %.3f ms, which is shorter than the sampling period of "
                "%.0f ms, so its figures are mostly those of the work around it; measure a "
                "longer section",
                TEXT_ARGS(intern_text(&sections->names, sections->shortest_name)),
                (double)sections->shortest_ns / 1e6, period_ns / 1e6);
    if (sections->first_ns < first_sample_ns || sections->last_ns > last_sample_ns)
        warning("a section starts before the first sample or ends after the last, and that part "
                "is left out; record from earlier, or for longer");
}

void sections_free(Sections *sections)
{
    selector_free(&sections->selector);
    intern_free(&sections->names);
    free(sections->open.items);
}
