#include "report/explanations.h"

#include "report/links.h"
#include "report/wording.h"

static void write_name(Buffer *out, Text cell)
{
    HTML(out, "<b>{name}</b>", cell.data);
}

static const Run *run_of(NightlyJob *job, const Sheet *explain, size_t row)
{
    for (const Run *run = job->runs.items; run < ARRAY_END(&job->runs); run++)
        if ((run->build == job->newest || run->build == job->baseline) &&
            choice_is(sheet_text(explain, row, "run"),
                      job_format(job, "%s/%s", run->build, run->name)))
            return run;
    return NULL;
}

// What has no one place, such as a rail's power, links to a whole trace.
static void add_link(Page *page, const Sheet *explain, size_t row)
{
    const Run *run = run_of(page->job, explain, row);
    const Scenario *scenario = page_scenario(page, sheet_text(explain, row, "scenario"));
    double ts = sheet_number(explain, row, "slice_ts");
    double ms =
        fmax(sheet_number(explain, row, "part_old"), sheet_number(explain, row, "part_new"));
    if (run)
        links_add(page, run, &(TracePlace){ts, 1e6 * fmax(ms, 1), ts, NAN});
    else if (scenario)
        links_add(page, scenario->runs.first, NULL);
}

void explanations_add(Page *page, size_t row)
{
    wording_explanation(page->out, &page->outcome->explain, row, write_name);
    add_link(page, &page->outcome->explain, row);
}
