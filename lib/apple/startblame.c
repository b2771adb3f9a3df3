// startblame: every nanosecond of a launch, by phase and by what the main thread did in it.
#include "apple/answers.h"
#include "apple/finding.h"
#include "apple/launches.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

// All periods of one name in one launch. It has the position of its activity.
typedef struct {
    struct {
        uint32_t launch;
        Name name;
    } key;
    const LaunchPeriod *longest;
} LaunchPhase;

typedef struct {
    struct {
        uint32_t launch, cause;
        Name phase, culprit;
    } key;
    uint32_t phase, number;
    int64_t ns;
} PhaseRow;

typedef struct {
    AppleRecording recording;
    AppleLaunches launches;
    KEYED(LaunchPhase) phases;
    Activities activities;
    KEYED(PhaseRow) rows;
} LaunchBlame;

static void add_phases(LaunchBlame *blame, uint32_t number)
{
    const AppleLaunch *launch = &blame->launches.items[number];
    for (size_t i = 0; i < launch->periods.count; i++) {
        const LaunchPeriod *period = &launch->periods.items[i];
        LaunchPhase first = {{number, names_add_cell(&blame->recording.names, period->phase)},
                             period};
        LaunchPhase *phase = KEYED_AT(&blame->phases, &first);
        uint32_t activity = (uint32_t)(phase - blame->phases.items);
        if (activity == blame->activities.list.count)
            activities_add(&blame->activities, launch->process, ROW_NONE, TEXT("Main Thread"));
        activities_add_span(&blame->activities, activity, period->range);
        if (range_ns(period->range) > range_ns(phase->longest->range))
            phase->longest = period;
    }
}

static void add_rows(LaunchBlame *blame, uint32_t number, BlameGrouping by)
{
    const LaunchPhase *phase = &blame->phases.items[number];
    const ThreadActivity *activity = &blame->activities.list.items[number];
    for (Cause cause = 0; cause < CAUSE_BOOKED_COUNT; cause++) {
        Name culprit =
            names_add_cell(&blame->recording.names, finding_hotspot(activity, cause).function);
        PhaseRow first = {{phase->key.launch, by == BY_ALL || by == BY_CAUSE ? cause : 0,
                           by == BY_CAUSE || by == BY_CULPRIT ? 0 : phase->key.name,
                           by == BY_ALL || by == BY_CULPRIT ? culprit : 0},
                          number,
                          (uint32_t)blame->rows.count,
                          0};
        if (activity->ns[cause] > 0)
            KEYED_AT(&blame->rows, &first)->ns += activity->ns[cause];
    }
}

static int largest_first(const void *left, const void *right)
{
    const PhaseRow *a = left;
    const PhaseRow *b = right;
    return FIRST_ORDER(COMPARE(a->key.launch, b->key.launch), COMPARE(b->ns, a->ns),
                       COMPARE(a->number, b->number));
}

static void blame_launches(LaunchBlame *blame, InstrumentsTables tables, StartblameOptions options)
{
    blame->recording = recording_open(tables, INSTRUMENTS_PERIODS);
    blame->launches = apple_launches_read(&blame->recording, options.process);
    size_t undrawn = 0;
    for (uint32_t i = 0; i < blame->launches.count; i++) {
        undrawn += blame->launches.items[i].frame_ts == ROW_NONE;
        add_phases(blame, i);
    }
    if (undrawn == blame->launches.count)
        instruments_fail_unrecorded(blame->recording.file, INSTRUMENTS_PERIODS,
                                    "no launch got as far as its Initial Frame Rendering");
    if (undrawn > 0)
        warning("launches that drew no frame are left out (%zu of them)", undrawn);
    activities_measure(&blame->activities, &blame->recording, NULL);
    if (options.grouping != BY_PHASE && options.grouping != BY_SLICE)
        activities_warn_of_unknown(&blame->activities);
    for (uint32_t i = 0; i < blame->phases.count; i++)
        add_rows(blame, i, options.grouping);
    ARRAY_SORT(&blame->rows, largest_first);
}

static void free_blame(LaunchBlame *blame)
{
    KEYED_FREE(&blame->rows);
    activities_free(&blame->activities);
    KEYED_FREE(&blame->phases);
    apple_launches_free(&blame->launches);
    recording_close(&blame->recording);
}

static void put_place(const LaunchBlame *blame, const PhaseRow *row)
{
    const ThreadActivity *activity = &blame->activities.list.items[row->phase];
    const LaunchPeriod *longest = blame->phases.items[row->phase].longest;
    Hotspot hotspot = finding_hotspot(activity, (Cause)row->key.cause);
    Buffer detail = {0};
    hotspot_append(&detail, &hotspot);
    if (longest->is_gap)
        buffer_printf(&detail, "%sbetween %.*s and %.*s", detail.size ? ", " : "",
                      TEXT_ARGS(longest[-1].phase), TEXT_ARGS(longest[1].phase));
    tsv_put_cell(buffer_text(&detail));
    tsv_put_int_or_none(activity->tid);
    tsv_put_int(longest->range.ts);
    buffer_free(&detail);
}

static void put_row(const LaunchBlame *blame, const PhaseRow *row, BlameGrouping by)
{
    const AppleLaunch *launch = &blame->launches.items[row->key.launch];
    const Names *names = &blame->recording.names;
    tsv_put_cell(launch->process.name);
    tsv_put_string(apple_launch_type(launch));
    if (by <= BY_PHASE)
        tsv_put_cell(names_cell(names, row->key.phase));
    if (by == BY_ALL || by == BY_SLICE) // a period is the only slice that Instruments gives
        tsv_put_cell(names_cell(names, row->key.phase));
    if (by == BY_ALL || by == BY_CAUSE)
        tsv_put_string(cause_name((Cause)row->key.cause));
    if (by == BY_ALL || by == BY_CULPRIT)
        tsv_put_cell(names_cell(names, row->key.culprit));
    tsv_put_ms(row->ns);
    tsv_put_fixed(100 * (double)row->ns / (double)(launch->frame_ts - launch->ts), 2);
    if (by == BY_ALL)
        put_place(blame, row);
    tsv_put_int(launch->ts);
    tsv_put_int_or_none(launch->process.pid);
    tsv_end_row();
}

void apple_startblame(InstrumentsTables tables, StartblameOptions options)
{
    LaunchBlame blame = {0};
    blame_launches(&blame, tables, options);
    Buffer header = {0};
    buffer_printf(&header, "package type %s%s ts pid", options.grouping <= BY_PHASE ? "phase " : "",
                  blame_rows_columns(options.grouping));
    tsv_write_header(buffer_string(&header));
    for (size_t i = 0; i < blame.rows.count; i++)
        put_row(&blame, &blame.rows.items[i], options.grouping);
    buffer_free(&header);
    free_blame(&blame);
}

static void append_frame(Buffer *stack, Text cell)
{
    Buffer raw = {0};
    tsv_unescape(&raw, cell);
    buffer_append(stack, text_of(stack->size && raw.size ? ";" : ""));
    tsv_escape_frame(stack, buffer_text(&raw));
    buffer_free(&raw);
}

void apple_startblame_stacks(InstrumentsTables tables, StartblameOptions options)
{
    LaunchBlame blame = {0};
    blame_launches(&blame, tables, options);
    tsv_write_header("stack weight weight_unit");
    for (const PhaseRow *row = blame.rows.items; row < ARRAY_END(&blame.rows); row++) {
        Buffer stack = {0};
        append_frame(&stack, names_cell(&blame.recording.names, row->key.phase));
        append_frame(&stack, text_of(cause_name((Cause)row->key.cause)));
        append_frame(&stack, names_cell(&blame.recording.names, row->key.culprit));
        tsv_put_cell(buffer_text(&stack));
        tsv_put_int(row->ns);
        tsv_put_string("ns");
        tsv_end_row();
        buffer_free(&stack);
    }
    free_blame(&blame);
}
