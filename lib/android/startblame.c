#include "android/startblame.h"

#include "android/launch_path.h"
#include "android/launches.h"
#include "android/names.h"
#include "blame/evidence.h"
#include "blame/stacks.h"
#include "tsv/writer.h"

// Those that reached the display that is asked for.
static Launches displayed_launches(Timeline *timeline, StartblameOptions options)
{
    Launches launches = launches_find(timeline, options.process);
    size_t count = launches.count;
    launches.count = 0;
    for (const Launch *launch = launches.items; launch && launch < launches.items + count; launch++)
        if ((options.to_full_display ? launch->full_ts : launch->initial_ts) != LAUNCH_NEVER)
            launches.items[launches.count++] = *launch;
    const char *lack =
        options.to_full_display ? "no frame after reportFullyDrawn" : "no frame of the app";
    const char *remedy = options.to_full_display
                             ? "have the app call it and record for longer, or leave out --full"
                             : "record the atrace categories am, view and gfx, with atrace_apps "
                               "and linux.process_stats";
    if (launches.count == 0)
        fail("%s was found for any launch; %s", lack, remedy);
    if (launches.count < count)
        warning("%s was found for %zu of %zu launches, which are left out; %s", lack,
                count - launches.count, count, remedy);
    return launches;
}

static void put_rows(Engine *engine, const Launch *launch, const BlameRows *rows,
                     BlameGrouping grouping)
{
    for (const BlameRow *row = rows->items; row < ARRAY_END(rows); row++) {
        tsv_put_cell(launch->package);
        tsv_put_string(launch_type_name(launch->type));
        if (grouping <= BY_PHASE)
            tsv_put_string(launch_phase_name(row->key.phase));
        blame_row_put(engine, row, grouping);
        tsv_put_int(launch->range.ts);
        tsv_put_int(launch->process->pid);
        tsv_end_row();
    }
}

void startblame_write_rows(Timeline *timeline, StartblameOptions options)
{
    Launches launches = displayed_launches(timeline, options);
    Engine engine = android_engine(timeline);
    buffer_printf(&engine.text, "package type %s%s ts pid",
                  options.grouping <= BY_PHASE ? "phase " : "",
                  blame_rows_columns(options.grouping));
    tsv_write_header(buffer_string(&engine.text));
    Window window = {0};
    BlameRows rows = {0};
    int64_t unknown_ns = 0;
    for (size_t i = 0; i < launches.count; i++, rows.count = 0) {
        Breakdown breakdown = {.keeps_shares = true};
        launch_path_find(&window, timeline, &launches.items[i], options.to_full_display);
        breakdown_add(&breakdown, &engine, &window);
        unknown_ns += blame_rows_add(&rows, &breakdown, options.grouping, 0);
        blame_rows_sort(&rows);
        put_rows(&engine, &launches.items[i], &rows, options.grouping);
        breakdown_free(&breakdown);
    }
    evidence_warn_of_gaps(timeline, unknown_ns);
    free(rows.items);
    free(window.path.items);
    free(launches.items);
    engine_free(&engine);
}

void startblame_write_stacks(Timeline *timeline, StartblameOptions options)
{
    Launches launches = displayed_launches(timeline, options);
    Engine engine = android_engine(timeline);
    Window window = {0};
    WallStacks stacks = {0};
    for (size_t i = 0; i < launches.count; i++) {
        launch_path_find(&window, timeline, &launches.items[i], options.to_full_display);
        stacks_add(&stacks, &engine, &window);
    }
    stacks_write(&stacks, timeline);
    evidence_warn_of_gaps(timeline, stacks.unknown_ns);
    free(window.path.items);
    free(launches.items);
    engine_free(&engine);
}
