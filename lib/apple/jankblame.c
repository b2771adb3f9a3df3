// jankblame: why each hitch came about.
//
// A hitch starts when its frame was due, so the cause lies before it. The search runs from the
// start of a hang that overlaps it, else from the start of the frame, else from two refreshes
// earlier.
#include "apple/answers.h"
#include "apple/finding.h"
#include "apple/hangs.h"
#include "apple/hitches.h"
#include "tsv/writer.h"

typedef struct {
    const Hitch *hitch;
    const AppleHang *hang;          // or NULL
    const ThreadActivity *activity; // NULL if the app had no part in it
    ThreadFinding finding;
} BlamedHitch;

typedef struct {
    AppleRecording recording;
    Hitches hitches;
    AppleHangs hangs;
    Activities activities;
    ARRAY(BlamedHitch) blamed;
} HitchBlame;

typedef struct {
    struct {
        int64_t ts;
        Name process, culprit;
        uint64_t cause;
    } key;
    Text process, culprit;
    int64_t count;
    double overrun_ns;
} HitchGroup;

// As in "Potentially expensive app update(s)", "Expensive Commit(s)" and "Pre-Commit(s) latency".
static bool suspects_app(const Hitch *hitch)
{
    Text narrative = hitch->narrative;
    return text_contains(narrative, "app update") ||
           (text_contains(narrative, "Commit") && !text_contains(narrative, "Commit to"));
}

// What Instruments suspects outside the app, or CAUSE_UNKNOWN.
static Cause later_cause(const Hitch *hitch)
{
    Text narrative = hitch->narrative;
    if (suspects_app(hitch))
        return CAUSE_UNKNOWN;
    if (text_contains(narrative, "GPU"))
        return CAUSE_GPU;
    if (text_contains(narrative, "render") || text_contains(narrative, "Render"))
        return CAUSE_COMPOSITOR;
    return text_contains(narrative, "wap") ? CAUSE_DISPLAY : CAUSE_UNKNOWN;
}

// Hitches come in order, so the hangs before `*first` are over for all that follow.
static const AppleHang *overlapping_hang(const AppleHangs *hangs, size_t *first, const Hitch *hitch)
{
    while (*first < hangs->count && hangs->items[*first].range.end <= hitch->range.ts)
        ++*first;
    for (size_t i = *first; i < hangs->count && hangs->items[i].range.ts < hitch->range.end; i++)
        if (hangs->items[i].range.end > hitch->range.ts &&
            (hitch->process.pid == ROW_NONE || hitch->process.pid == hangs->items[i].process.pid))
            return &hangs->items[i];
    return NULL;
}

static void add_activity(Activities *activities, const Hitch *hitch, const AppleHang *hang)
{
    Range range = {hitch->begin_ts != ROW_NONE ? hitch->begin_ts
                                               : hitch->range.ts - 2 * hitch->refresh_ns,
                   hitch->range.end};
    uint32_t activity =
        hang ? activities_add(activities, hang->process, hang->tid, hang->thread)
             : activities_add(activities, hitch->process, ROW_NONE, TEXT("Main Thread"));
    activities_add_span(activities, activity,
                        hang ? (Range){hang->range.ts, MIN(hang->range.end, range.end)} : range);
}

// Outside a hang, a thread that did not run may have been idle. It was at work for at least the
// length of the hitch, if it made the frame late.
static ThreadFinding judge(const BlamedHitch *blamed)
{
    const ThreadActivity *activity = blamed->activity;
    if (blamed->hang)
        return finding_reach(activity, activity->total_ns);
    ThreadFinding finding = finding_reach(activity, range_ns(blamed->hitch->range));
    bool is_sure =
        finding.cause != CAUSE_SLEEP &&
        (finding.explained_pct >= 100 || activity->ns[finding.cause] * 2 >= activity->total_ns);
    return is_sure || suspects_app(blamed->hitch)
               ? finding
               : (ThreadFinding){CAUSE_UNKNOWN, NAN, HOTSPOT_NONE};
}

static void blame_hitches(HitchBlame *blame, InstrumentsTables tables, const char *process)
{
    blame->recording = recording_open(tables, INSTRUMENTS_HITCHES);
    blame->hitches = hitches_read(&blame->recording, process);
    blame->hangs = apple_hangs_read(&blame->recording);
    for (size_t i = 0, first_hang = 0; i < blame->hitches.list.count; i++) {
        const Hitch *hitch = &blame->hitches.list.items[i];
        BlamedHitch blamed = {hitch,
                              overlapping_hang(&blame->hangs, &first_hang, hitch),
                              NULL,
                              {later_cause(hitch), NAN, HOTSPOT_NONE}};
        if (blamed.finding.cause == CAUSE_UNKNOWN)
            add_activity(&blame->activities, hitch, blamed.hang);
        ARRAY_PUSH(&blame->blamed, blamed);
    }
    activities_measure(&blame->activities, &blame->recording, process);
    activities_warn_of_unknown(&blame->activities);
    for (size_t i = 0, activity = 0; i < blame->blamed.count; i++) {
        BlamedHitch *blamed = &blame->blamed.items[i];
        if (blamed->finding.cause != CAUSE_UNKNOWN)
            continue;
        blamed->activity = &blame->activities.list.items[activity++];
        blamed->finding = judge(blamed);
    }
}

static void free_blame(HitchBlame *blame)
{
    free(blame->blamed.items);
    activities_free(&blame->activities);
    free(blame->hangs.items);
    hitches_free(&blame->hitches);
    recording_close(&blame->recording);
}

static AppleProcess process_of(const HitchBlame *blame, const BlamedHitch *blamed)
{
    if (blamed->activity)
        return blamed->activity->process;
    return blamed->hitch->process.name.size ? blamed->hitch->process : blame->activities.app;
}

static void explain(Buffer *out, const BlamedHitch *blamed)
{
    if (blamed->activity)
        finding_say(out, blamed->activity, &blamed->finding);
    else
        buffer_append(out, TEXT("The frame was held up after the app's commit"));
    if (blamed->hang)
        buffer_printf(out, "; this was in a hang of %.1f ms",
                      (double)range_ns(blamed->hang->range) / NS_PER_MS);
    if (blamed->hitch->narrative.size > 0)
        buffer_printf(out, "; Instruments says: %.*s", TEXT_ARGS(blamed->hitch->narrative));
}

static void put_hitch(const BlamedHitch *blamed, AppleProcess process)
{
    const Hitch *hitch = blamed->hitch;
    const ThreadFinding *finding = &blamed->finding;
    bool has_begin = hitch->begin_ts != ROW_NONE;
    bool is_apps = blamed->activity &&
                   (finding->cause != CAUSE_UNKNOWN || blamed->hang || suspects_app(hitch));
    Buffer cell = {0};
    tsv_put_int_or_none(hitch->swap_id);
    tsv_put_int(hitch->range.ts);
    tsv_put_int_or_none(process.pid);
    tsv_put_cell(process.name);
    tsv_put_cell(hitch->narrative);
    tsv_put_ms_if(has_begin, hitch->range.end - MAX(hitch->begin_ts, 0));
    tsv_put_ms_if(has_begin, hitch->range.ts - MAX(hitch->begin_ts, 0));
    tsv_put_ms(range_ns(hitch->range));
    tsv_put_string(is_apps ? "app" : blamed->activity ? "" : "compositor");
    tsv_put_empty();
    tsv_put_cell(is_apps ? blamed->activity->thread : TEXT(""));
    for (int i = 0; i < 3; i++) // a hitch has no slice
        tsv_put_empty();
    tsv_put_string(cause_state(finding->cause));
    tsv_put_string(cause_name(finding->cause));
    tsv_put_cell(finding->hotspot.function);
    tsv_put_fixed(finding->explained_pct, 1);
    explain(&cell, blamed);
    tsv_put_cell(buffer_text(&cell));
    tsv_put_int_or_none(hitch->swap_id);
    tsv_put_int(1);
    cell.size = 0;
    hotspot_append(&cell, &finding->hotspot);
    tsv_put_cell(buffer_text(&cell));
    tsv_put_int_or_none(is_apps ? blamed->activity->tid : ROW_NONE);
    tsv_put_empty();
    tsv_end_row();
    buffer_free(&cell);
}

void apple_jankblame(InstrumentsTables tables, JankblameOptions options)
{
    HitchBlame blame = {0};
    blame_hitches(&blame, tables, options.process);
    tsv_write_header(JANKBLAME_COLUMNS);
    for (size_t i = 0; i < blame.blamed.count; i++)
        put_hitch(&blame.blamed.items[i], process_of(&blame, &blame.blamed.items[i]));
    free_blame(&blame);
}

static int worst_first(const void *left, const void *right)
{
    const HitchGroup *a = left;
    const HitchGroup *b = right;
    return FIRST_ORDER(COMPARE(a->key.ts, b->key.ts), COMPARE(b->overrun_ns, a->overrun_ns),
                       COMPARE(b->count, a->count), text_compare(a->process, b->process),
                       COMPARE(a->key.cause, b->key.cause), text_compare(a->culprit, b->culprit));
}

void apple_jankblame_causes(InstrumentsTables tables, JankblameOptions options)
{
    HitchBlame blame = {0};
    blame_hitches(&blame, tables, options.process);
    Names *names = &blame.recording.names;
    KEYED(HitchGroup) groups = {0};
    for (size_t i = 0; i < blame.blamed.count; i++) {
        const BlamedHitch *blamed = &blame.blamed.items[i];
        Range range = blamed->hitch->range;
        Text process = process_of(&blame, blamed).name;
        Text culprit = blamed->finding.hotspot.function;
        HitchGroup first = {
            .key = {options.every_ns ? range_interval_ts(range.ts, 0, options.every_ns) : 0,
                    names_add_cell(names, process), names_add_cell(names, culprit),
                    blamed->finding.cause},
            .process = process,
            .culprit = culprit};
        HitchGroup *group = KEYED_AT(&groups, &first);
        group->count++;
        group->overrun_ns += (double)range_ns(range);
    }
    ARRAY_SORT(&groups, worst_first);
    tsv_write_header(options.every_ns ? JANKBLAME_CAUSE_COLUMNS " ts" : JANKBLAME_CAUSE_COLUMNS);
    for (const HitchGroup *group = groups.items; group < ARRAY_END(&groups); group++) {
        tsv_put_cell(group->process);
        tsv_put_string(cause_name((Cause)group->key.cause));
        tsv_put_empty();
        tsv_put_cell(group->culprit);
        tsv_put_int(group->count);
        tsv_put_fixed(group->overrun_ns / NS_PER_MS, 3);
        if (options.every_ns)
            tsv_put_int(group->key.ts);
        tsv_end_row();
    }
    KEYED_FREE(&groups);
    free_blame(&blame);
}
