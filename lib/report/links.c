#include "report/links.h"

TracePlace links_place_of(const Sheet *sheet, size_t row, double ms)
{
    return (TracePlace){sheet_number(sheet, row, "ts"), 1e6 * ms,
                        sheet_number(sheet, row, "slice_ts"), NAN};
}

// Within the folder of traces; NULL for exports, for figures alone, and if the trace was deleted.
static const char *trace_of(const NightlyJob *job, const Run *run)
{
    for (size_t i = 0; i < run->files.count; i++) {
        Text path = text_of(run->files.items[i]);
        Text name = text_after_last(path, '/');
        if (!text_contains(name, ".xml") && !text_ends_with(name, "benchmarkData.json") &&
            text_skip(&path, job->options.traces))
            return path.data + strspn(path.data, "/");
    }
    return NULL;
}

void links_add(Page *page, const Run *run, const TracePlace *place)
{
    const char *folder = page->job->options.trace_url;
    const char *trace = folder && run ? trace_of(page->job, run) : NULL;
    if (!trace)
        return;
    Buffer *out = page->out;
    Buffer url = {0};
    buffer_printf(&url, "%s%s", folder, text_ends_with(text_of(folder), "/") ? "" : "/");
    html_percent_encode(&url, trace, "/");
    html_markup(out, " <a class=\"trace\" href=\"https://ui.perfetto.dev/#!/?url=");
    html_percent_encode(out, buffer_string(&url), "");
    if (place && place->ts >= 0 && place->dur > 0)
        buffer_printf(out, "&amp;visStart=%.0f&amp;visEnd=%.0f", place->ts, place->ts + place->dur);
    if (place && (place->slice_ts >= 0 || place->ts >= 0))
        buffer_printf(out, "&amp;ts=%.0f", place->slice_ts >= 0 ? place->slice_ts : place->ts);
    // The UI selects nothing unless a duration is exact, and needs none.
    if (place && place->slice_dur >= 0)
        buffer_printf(out, "&amp;dur=%.0f", place->slice_dur);
    html_markup(out, "\">Perfetto</a>");
    buffer_free(&url);
}
