// jankblame -g breakdown: where the time of all of a process's frames went, late or not.
#include "android/frame_path.h"
#include "android/frames.h"
#include "android/jankblame.h"
#include "android/names.h"
#include "blame/rows.h"
#include "timeline/choice.h"
#include "tsv/writer.h"

typedef struct {
    Name key; // the process
    int64_t frames;
    Breakdown breakdown;
} AllFrames;

typedef struct {
    Engine engine;
    Selector processes;
    Window window;
    ARRAY(FrameHistory) histories; // by stream
    KEYED(AllFrames) sums;
} BreakdownTable;

static void add_frame(void *context, const Frame *frame)
{
    BreakdownTable *table = context;
    Timeline *timeline = table->engine.timeline;
    if (!frame->is_counted || frame->is_cut ||
        !choice_has_process(&table->processes, frame->process))
        return;
    frame_path_find(
        &table->window, timeline, frame,
        frame_path_add_history(ARRAY_AT(&table->histories, frame_stream(frame)), frame));
    AllFrames first = {timeline_name(timeline, frame->process->name),
                       .breakdown.keeps_shares = true};
    AllFrames *sum = KEYED_AT(&table->sums, &first);
    sum->frames++;
    breakdown_add(&sum->breakdown, &table->engine, &table->window);
}

void jankblame_write_breakdown(Timeline *timeline, JankblameOptions options)
{
    BreakdownTable table = {
        android_engine(timeline),
        .processes = choice_of_processes(timeline, "process with frames", options.process)};
    frames_require_some(timeline, frames_find(timeline, add_frame, &table));
    selector_require_match(&table.processes);
    BlameRows rows = {0};
    for (uint32_t i = 0; i < table.sums.count; i++) {
        blame_rows_add(&rows, &table.sums.items[i].breakdown, BY_ALL, i);
        breakdown_free(&table.sums.items[i].breakdown);
    }
    blame_rows_sort(&rows);
    tsv_write_header(JANKBLAME_BREAKDOWN_COLUMNS);
    for (const BlameRow *row = rows.items; row < ARRAY_END(&rows); row++) {
        const AllFrames *sum = &table.sums.items[row->group];
        tsv_put_cell(timeline_text(timeline, sum->key));
        tsv_put_int(sum->frames);
        tsv_put_string(frame_phase_name((int)row->key.phase));
        blame_row_put(&table.engine, row, BY_ALL);
        tsv_put_fixed((double)row->ns / NS_PER_MS / (double)sum->frames, 6);
        tsv_end_row();
    }
    free(rows.items);
    KEYED_FREE(&table.sums);
    free(table.histories.items);
    free(table.window.path.items);
    selector_free(&table.processes);
    engine_free(&table.engine);
}
