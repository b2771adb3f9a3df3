#include "android/launches.h"

#include "android/frames.h"
#include "android/launch_marks.h"
#include "android/names.h"
#include "timeline/choice.h"

// A launch's process is sought among this many of the first lifecycle slices in it.
enum { MOST_STEPS = 1000 };

// A slice of an app's lifecycle, and the least launch that has it.
typedef struct {
    int64_t ts;
    Process *process;
    LaunchType type;
} LifecycleStep;

typedef struct {
    ARRAY(uint32_t) launches; // those that it may be the process of, in order
    size_t current;
    ARRAY(int64_t) reports;
} LaunchedProcess;

typedef struct {
    Launches launches;
    size_t dropped; // launches that did not complete
    ARRAY(LifecycleStep) steps;
    ARRAY(LaunchedProcess) processes;
} LaunchSearch;

static LaunchType step_type(Text name)
{
    if (text_is(name, "bindApplication"))
        return LAUNCH_COLD;
    if (text_is(name, "activityStart"))
        return LAUNCH_WARM;
    return text_is(name, "activityResume") ? LAUNCH_HOT : LAUNCH_UNKNOWN;
}

static void add_report(LaunchSearch *search, const Process *process, int64_t ts)
{
    LaunchedProcess *launched = ARRAY_AT(&search->processes, process->number);
    ARRAY_PUSH(&launched->reports, ts);
}

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const Launch *)left)->range.ts, ((const Launch *)right)->range.ts);
}

// Each activityResume outside the marked launches.
static void add_unmarked(LaunchSearch *search)
{
    size_t marked = search->launches.count;
    size_t next = 0;
    int64_t marked_end = INT64_MIN;
    for (size_t i = 0; i < search->steps.count; i++) {
        LifecycleStep step = search->steps.items[i];
        for (; next < marked && search->launches.items[next].range.ts <= step.ts; next++)
            marked_end = MAX(marked_end, search->launches.items[next].range.end);
        if (step.type == LAUNCH_HOT && step.ts >= marked_end)
            ARRAY_PUSH(&search->launches, (Launch){{step.ts, step.ts},
                                                   text_trim(step.process->name),
                                                   LAUNCH_HOT,
                                                   .is_unmarked = true,
                                                   .process = step.process});
    }
    ARRAY_SORT(&search->launches, by_start);
}

static void read_landmarks(LaunchSearch *search, Timeline *timeline)
{
    LaunchMarks marks = {0};
    for (size_t i = 0; i < timeline->landmarks.count; i++) {
        Landmark at = TRACK_AT(&timeline->pages, &timeline->landmarks, Landmark, i);
        Thread *thread = timeline->threads.items[at.thread];
        Slice slice = thread_slice(timeline, thread, at.slice);
        int64_t token;
        if (android_landmark(timeline_text(timeline, slice.pattern), &token) != LANDMARK_LAUNCH)
            continue;
        Text name = text_trim(thread_slice_name(timeline, &slice));
        if (thread_is_main(thread) && text_starts_with(name, "reportFullyDrawn"))
            add_report(search, thread->process, at.ts);
        else if (thread_is_main(thread) && step_type(name) != LAUNCH_UNKNOWN)
            ARRAY_PUSH(&search->steps, (LifecycleStep){at.ts, thread->process, step_type(name)});
        else
            launch_marks_read(&marks, timeline, name, slice.range);
    }
    bool omits_hot = launch_marks_omit_hot(&marks);
    search->launches = launch_marks_finish(&marks, &search->dropped);
    if (omits_hot && search->dropped == 0)
        add_unmarked(search);
}

typedef enum { MATCH_NONE, MATCH_UNNAMED, MATCH_PACKAGE } PackageMatch;

// A process that was forked during the trace may have only a first name, or the kernel's short one.
static PackageMatch match_package(const Process *process, Text package)
{
    Text whole = text_trim(process->name);
    Text name = text_head(whole, text_find(whole, ":"));
    if (text_equal(name, package) || text_equal(process->package, package))
        return MATCH_PACKAGE;
    bool is_unnamed =
        text_equal(text_from(package, package.size - MIN(whole.size, package.size)), whole) ||
        text_starts_with(name, "zygote") || text_starts_with(name, "usap") ||
        text_is(name, "<pre-initialized>") || text_is(name, "main");
    return is_unnamed ? MATCH_UNNAMED : MATCH_NONE;
}

// Of the package's processes, the one that resumed an activity last; else one that took any step.
static void find_process(Launch *launch, const LifecycleStep *steps, size_t count)
{
    size_t end = 0;
    while (end < MIN(count, MOST_STEPS) && steps[end].ts < MIN(launch->range.end, launch->limit_ts))
        end++;
    int best = 0;
    for (size_t i = 0; i < end; i++) {
        PackageMatch match = match_package(steps[i].process, launch->package);
        int rank = 2 * (int)match + (steps[i].type == LAUNCH_HOT);
        if (match != MATCH_NONE && rank >= best) {
            best = rank;
            launch->process = steps[i].process;
        }
    }
    bool is_stated = launch->type != LAUNCH_UNKNOWN;
    for (size_t i = 0; i < end && !is_stated; i++)
        if (steps[i].process == launch->process)
            launch->type = MAX(launch->type, steps[i].type);
}

static void add_candidate(LaunchSearch *search, size_t process, size_t launch)
{
    LaunchedProcess *launched = ARRAY_AT(&search->processes, process);
    ARRAY_PUSH(&launched->launches, (uint32_t)launch);
}

// Where no lifecycle slice tells, the process is the one of the package that draws first.
static void find_processes(LaunchSearch *search, Timeline *timeline)
{
    Map next_of_package = {0};
    for (size_t i = search->launches.count; i-- > 0;) {
        Launch *launch = &search->launches.items[i];
        Name package = timeline_name(timeline, launch->package);
        uint32_t next = map_get(&next_of_package, package);
        launch->limit_ts =
            next == MAP_ABSENT ? LAUNCH_NEVER : search->launches.items[next].range.ts;
        launch->report_ts = launch->initial_ts = launch->full_ts = LAUNCH_NEVER;
        map_put(&next_of_package, package, (uint32_t)i);
    }
    map_free(&next_of_package);
    for (size_t i = 0, step = 0; i < search->launches.count; i++) {
        Launch *launch = &search->launches.items[i];
        while (step < search->steps.count && search->steps.items[step].ts < launch->range.ts)
            step++;
        if (step < search->steps.count && !launch->process)
            find_process(launch, search->steps.items + step, search->steps.count - step);
        if (launch->process)
            add_candidate(search, launch->process->number, i);
        for (size_t number = 0; !launch->process && number < timeline->processes.count; number++)
            if (match_package(timeline->processes.items[number], launch->package) == MATCH_PACKAGE)
                add_candidate(search, number, i);
    }
}

static void find_report(LaunchSearch *search, Launch *launch)
{
    const LaunchedProcess *process = ARRAY_AT(&search->processes, launch->process->number);
    for (size_t i = process->reports.count;
         i-- > 0 && process->reports.items[i] >= launch->range.ts;)
        if (process->reports.items[i] < launch->limit_ts)
            launch->report_ts = process->reports.items[i];
}

static void take_frame(void *context, const Frame *frame)
{
    LaunchSearch *search = context;
    LaunchedProcess *process = ARRAY_AT(&search->processes, frame->process->number);
    if (!frame->ui_thread || !frame->render_thread || frame->ui_thread->process != frame->process ||
        (frame->token == NO_TOKEN && !thread_is_main(frame->ui_thread)))
        return;
    int64_t start_ts = MIN(frame->range.ts, frame->ui.ts);
    for (size_t i = process->current; i < process->launches.count; i++) {
        Launch *launch = &search->launches.items[process->launches.items[i]];
        if (start_ts < launch->range.ts)
            break;
        process->current += i == process->current && start_ts >= launch->limit_ts;
        if (start_ts >= launch->limit_ts || (launch->process && launch->process != frame->process))
            continue;
        if (launch->initial_ts == LAUNCH_NEVER) {
            launch->process = frame->process;
            launch->initial_ts = frame->first_draw.end;
            launch->initial_frame = *frame;
            find_report(search, launch);
        }
        if (launch->full_ts == LAUNCH_NEVER && frame->ui.end > launch->report_ts) {
            launch->full_ts = frame->first_draw.end;
            launch->full_frame = *frame;
        }
    }
}

// An activity that resumes and draws nothing was not shown. Frames have tokens since Android 12,
// which marks every launch.
static void finish_launches(LaunchSearch *search)
{
    Launches *launches = &search->launches;
    size_t count = launches->count;
    launches->count = 0;
    for (Launch *launch = launches->items; launch && launch < launches->items + count; launch++) {
        if (launch->is_unmarked &&
            (launch->initial_ts == LAUNCH_NEVER || launch->initial_frame.token != NO_TOKEN))
            continue;
        launch->range.end = launch->is_unmarked ? launch->initial_ts : launch->range.end;
        launches->items[launches->count++] = *launch;
    }
    if (launches->count == 0 && search->dropped > 0)
        fail("no app launch completes within the trace; record until the app has drawn");
    if (launches->count == 0)
        fail("the input has no app launch; record the atrace categories am, view and gfx while "
             "the app starts (android-capture start does), and keep the kind slice if you give "
             "pftrace2tsv -k");
    if (search->dropped > 0)
        warning("launches that were aborted or had not completed are left out (%zu of them)",
                search->dropped);
}

static void keep_chosen(Launches *launches, Timeline *timeline, const char *pattern)
{
    Selector selector = choice_of_processes(timeline, "launched package or process", pattern);
    size_t count = launches->count;
    launches->count = 0;
    for (Launch *launch = launches->items; launch && launch < launches->items + count; launch++)
        if (selector_matches(&selector, launch->package, SELECTOR_NO_ID) ||
            choice_has_process(&selector, launch->process))
            launches->items[launches->count++] = *launch;
    selector_require_match(&selector);
    selector_free(&selector);
}

Launches launches_find(Timeline *timeline, const char *process)
{
    LaunchSearch search = {0};
    read_landmarks(&search, timeline);
    find_processes(&search, timeline);
    if (search.launches.count > 0)
        frames_find(timeline, take_frame, &search);
    finish_launches(&search);
    for (size_t i = 0; i < search.processes.count; i++) {
        free(search.processes.items[i].launches.items);
        free(search.processes.items[i].reports.items);
    }
    free(search.processes.items);
    free(search.steps.items);
    keep_chosen(&search.launches, timeline, process);
    return search.launches;
}

void launches_warn(const Launches *launches)
{
    size_t undrawn = 0;
    size_t unfinished = 0;
    for (const Launch *launch = launches->items; launch && launch < ARRAY_END(launches); launch++) {
        undrawn += launch->initial_ts == LAUNCH_NEVER;
        unfinished += launch->report_ts != LAUNCH_NEVER && launch->full_ts == LAUNCH_NEVER;
    }
    if (undrawn > 0)
        warning("no frame of the app was found for %zu of %zu launches; record the atrace "
                "categories am, view and gfx, with atrace_apps and linux.process_stats",
                undrawn, launches->count);
    if (unfinished > 0)
        warning("no frame follows reportFullyDrawn in %zu of %zu launches, so ttfd_ms is empty; "
                "record for longer",
                unfinished, launches->count);
}
