#include "apple/launches.h"

// Instruments ends a period this long before the next begins.
enum { SEAM_NS = 1 };

typedef enum {
    STAGE_INITIALIZING,
    STAGE_LAUNCHING,
    STAGE_FOREGROUND,
    STAGE_BACKGROUND,
    STAGE_OTHER
} LifeStage;

typedef struct {
    LaunchPeriod period;
    AppleProcess process;
    LifeStage stage;
} PeriodRow;

typedef ARRAY(PeriodRow) PeriodRows;

// Takes the stage off a period such as "Launching - UIKit Initialization".
static LifeStage take_stage(Text *period)
{
    static const char *const names[] = {"Initializing", "Launching", "Foreground", "Background"};
    LifeStage stage = 0;
    while (stage < STAGE_OTHER && !text_skip(period, names[stage]))
        stage++;
    if (!text_skip(period, " - "))
        text_skip(period, " \xe2\x80\x93 ");
    if (period->size == 0 && stage < STAGE_OTHER)
        *period = text_of(names[stage]);
    return stage;
}

static int earliest_first(const void *left, const void *right)
{
    const PeriodRow *a = left;
    const PeriodRow *b = right;
    return FIRST_ORDER(COMPARE(a->period.range.ts, b->period.range.ts),
                       COMPARE(a->period.range.end, b->period.range.end),
                       COMPARE(a->process.pid, b->process.pid),
                       text_compare(a->period.phase, b->period.phase));
}

static PeriodRows read_rows(AppleRecording *recording)
{
    PeriodRows rows = {0};
    Cursor row = recording_read(recording, INSTRUMENTS_PERIODS);
    int period = cursor_require(&row, "period");
    while (cursor_next(&row)) {
        Text phase = cursor_keep(&row, period);
        LifeStage stage = take_stage(&phase);
        Range range = stage < STAGE_FOREGROUND
                          ? cursor_range(&row)
                          : (Range){row.ts, row.ts + MAX(cursor_ns(&row, row.at.dur), 0)};
        ARRAY_PUSH(&rows, (PeriodRow){{range, phase, false}, row.process, stage});
    }
    ARRAY_SORT(&rows, earliest_first);
    return rows;
}

static void add_period(AppleLaunch *launch, LaunchPeriod period)
{
    int64_t end = launch->periods.count ? ARRAY_LAST(&launch->periods)->range.end : launch->ts;
    if (period.range.ts > end + SEAM_NS)
        ARRAY_PUSH(&launch->periods, (LaunchPeriod){{end, period.range.ts}, TEXT("(gap)"), true});
    else
        period.range.ts = end;
    period.range.end = MAX(period.range.end, period.range.ts);
    ARRAY_PUSH(&launch->periods, period);
    if (text_is(period.phase, "Initial Frame Rendering"))
        launch->frame_ts = period.range.end;
}

static void add_row(AppleLaunch *launch, const PeriodRow *row)
{
    launch->process = row->process;
    launch->is_cold |= row->stage == STAGE_INITIALIZING;
    if (row->stage == STAGE_FOREGROUND && launch->foreground_ts == ROW_NONE)
        launch->foreground_ts = row->period.range.ts;
    if (launch->foreground_ts == ROW_NONE)
        add_period(launch, row->period);
}

AppleLaunches apple_launches_read(AppleRecording *recording, const char *process)
{
    PeriodRows rows = read_rows(recording);
    Selector processes = recording_choose(recording, process);
    AppleLaunches launches = {0};
    Map of_pid = {0};
    const PeriodRow *unknown = NULL;
    for (const PeriodRow *row = rows.items; row < ARRAY_END(&rows); row++) {
        if (!apple_is_chosen(&processes, row->process))
            continue;
        uint64_t pid = (uint64_t)row->process.pid;
        if (row->stage < STAGE_FOREGROUND && map_number(&of_pid, pid) == launches.count)
            ARRAY_PUSH(&launches, (AppleLaunch){.ts = row->period.range.ts,
                                                .frame_ts = ROW_NONE,
                                                .foreground_ts = ROW_NONE});
        if (map_get(&of_pid, pid) < launches.count)
            add_row(&launches.items[map_get(&of_pid, pid)], row);
        else if (row->stage == STAGE_OTHER && !unknown)
            unknown = row;
    }
    for (AppleLaunch *launch = launches.items; launch < ARRAY_END(&launches); launch++)
        while (launch->periods.count && ARRAY_LAST(&launch->periods)->range.end > launch->frame_ts)
            launch->periods.count--;
    recording_end_choice(recording, &processes);
    if (launches.count == 0)
        instruments_fail_unrecorded(recording->file, INSTRUMENTS_PERIODS,
                                    "there is no launch, so the app was running already");
    if (unknown)
        warning("the period '%.*s' comes before the launch, and is not counted",
                TEXT_ARGS(unknown->period.phase));
    map_free(&of_pid);
    free(rows.items);
    return launches;
}

void apple_launches_free(AppleLaunches *launches)
{
    for (size_t i = 0; i < launches->count; i++)
        free(launches->items[i].periods.items);
    free(launches->items);
}
