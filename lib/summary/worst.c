#include "summary/worst.h"

#include "android/jankblame.h"
#include "table/choice.h"
#include "tsv/selector.h"

enum { WORST_COUNT = 3 };

// The table of frames has the busiest process first.
static Text pid_of_app(const Sheet *frames, const char *process)
{
    Selector app = selector_make("process", process);
    for (size_t row = 0; row < frames->row_count; row++)
        if (selector_matches(&app, sheet_text(frames, row, "process"),
                             (int64_t)sheet_number(frames, row, "pid")))
            return sheet_text(frames, row, "pid");
    return TEXT("");
}

// A frame that only followed a late one has nothing to show.
void worst_write(const SummaryInput *input)
{
    Sheet frames = summary_read(input->tables, "frames");
    Sheet jank = summary_read(input->tables, "jank");
    Text pid = pid_of_app(&frames, input->process);
    Choice rows = choice_all(&jank);
    choice_where_is(&rows, &jank, "pid", pid);
    bool has_budget = rows.count > 0 && sheet_text(&jank, rows.items[0], "overrun_ms").size > 0;
    choice_sort(&rows, &jank, has_budget ? "overrun_ms" : "dur_ms");
    size_t count = 0;
    for (size_t i = 0; i < rows.count && count < WORST_COUNT; i++) {
        if (text_lists("knock-on buffer-stuffing", sheet_text(&jank, rows.items[i], "cause")))
            continue;
        jankblame_write_slices(input->timeline,
                               (JankblameOptions){pid.data, .frame = (int64_t)sheet_number(
                                                                &jank, rows.items[i], "frame")});
        count++;
    }
    if (count == 0)
        fail("the app has no late frame to explain");
    free(rows.items);
}
