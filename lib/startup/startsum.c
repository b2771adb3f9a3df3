#include "startup/startsum.h"

#include "startup/app.h"
#include "tsv/selector.h"
#include "tsv/time_axis.h"
#include "tsv/trace_columns.h"
#include "tsv/writer.h"

enum { SLICE, FRAME, PROCESS };
enum { NO_ID = -1 };

// A launch's process is sought among this many of the first lifecycle slices in it.
enum { MOST_STEPS = 1000 };

typedef struct {
    int64_t pid;
    Text name, package;
    App *app; // NULL until it draws or takes a step
} Process;

// A slice of an app's lifecycle, and the least launch that has it.
typedef struct {
    int64_t ts;
    uint32_t process;
    LaunchType type;
} Step;

typedef struct {
    TsvReader *table;
    TimeAxis axis;
    struct {
        int name, pid, tid, process, package, timeline, frame;
    } column;
    Launches launches;
    Intern texts;
    Map process_numbers; // from pid and name, as a pid may be used again
    ARRAY(Process) processes;
    ARRAY(Step) steps;
    bool has_slices;
} Startsum;

typedef struct {
    Launch launch;
    const Process *process; // NULL if none was found
    int64_t limit_ns;       // when its package was launched again
} Startup;

static uint32_t read_process(Startsum *sum)
{
    int64_t pid = tsv_int_or(sum->table, sum->column.pid, NO_ID);
    uint32_t name = intern_add(&sum->texts, tsv_trimmed(sum->table, sum->column.process));
    uint32_t number = map_number(&sum->process_numbers, map_pair((uint32_t)pid, name));
    if (number == sum->processes.count)
        ARRAY_PUSH(&sum->processes, (Process){pid, intern_text(&sum->texts, name), TEXT(""), NULL});
    return number;
}

static App *app_of(Startsum *sum, uint32_t number)
{
    Process *process = &sum->processes.items[number];
    if (!process->app)
        process->app = NEW(App);
    return process->app;
}

static App *read_app(Startsum *sum)
{
    return app_of(sum, read_process(sum));
}

static bool is_on_main_thread(Startsum *sum)
{
    int64_t tid = tsv_int_or(sum->table, sum->column.tid, NO_ID);
    return tid != NO_ID && tid == tsv_int_or(sum->table, sum->column.pid, NO_ID);
}

// `rest` follows the name's first word. False for a slice that is no frame, as "- resynced to".
static bool parse_frame_id(Text rest, int64_t *id)
{
    rest = text_trim(rest);
    *id = APP_NO_FRAME_ID;
    if (rest.size > 0 && !parse_int(text_head(rest, text_find(rest, " ")), id))
        return false;
    if (*id <= 0)
        *id = APP_NO_FRAME_ID;
    return true;
}

static LaunchType step_type(Text name)
{
    if (text_is(name, "bindApplication"))
        return LAUNCH_COLD;
    if (text_is(name, "activityStart"))
        return LAUNCH_WARM;
    return text_is(name, "activityResume") ? LAUNCH_HOT : LAUNCH_UNKNOWN;
}

static void read_slice(Startsum *sum)
{
    if (!sum->has_slices)
        TRACE_COLUMNS_REQUIRE(sum->table, "name", "pid", "tid");
    sum->has_slices = true;
    int64_t ts = time_axis_read_ts(&sum->axis, sum->table);
    int64_t dur = time_axis_read_dur(&sum->axis, sum->table);
    Text name = tsv_trimmed(sum->table, sum->column.name);
    int64_t id;
    if (text_skip(&name, "Choreographer#doFrame")) {
        if (parse_frame_id(name, &id) && (id != APP_NO_FRAME_ID || is_on_main_thread(sum)))
            app_read_ui(read_app(sum), &sum->launches, id, ts);
    } else if (text_skip(&name, "DrawFrames") || text_skip(&name, "DrawFrame")) {
        if (parse_frame_id(name, &id) && dur >= 0)
            app_read_draw(read_app(sum), id, ts + dur);
    } else if (text_starts_with(name, "reportFullyDrawn") && is_on_main_thread(sum)) {
        App *app = read_app(sum);
        ARRAY_PUSH(&app->reports, ts);
    } else if (step_type(name) != LAUNCH_UNKNOWN && is_on_main_thread(sum)) {
        Step step = {ts, read_process(sum), step_type(name)};
        app_of(sum, step.process);
        ARRAY_PUSH(&sum->steps, step);
    } else {
        launches_read(&sum->launches, name, ts, dur < 0 ? APP_NEVER : ts + dur);
    }
}

static void read_frame(Startsum *sum)
{
    int64_t ts = time_axis_read_ts(&sum->axis, sum->table);
    int64_t dur = time_axis_read_dur(&sum->axis, sum->table);
    int64_t id = tsv_int_or(sum->table, sum->column.frame, 0);
    if (text_is(tsv_trimmed(sum->table, sum->column.timeline), "actual") && id > 0 && dur >= 0)
        app_read_timeline(read_app(sum), &sum->launches, id, ts, ts + dur);
}

static void read_package(Startsum *sum)
{
    uint32_t process = read_process(sum);
    uint32_t package = intern_add(&sum->texts, tsv_trimmed(sum->table, sum->column.package));
    sum->processes.items[process].package = intern_text(&sum->texts, package);
}

typedef enum { UNRELATED, UNNAMED, OF_PACKAGE } Kinship;

// A process that was forked during the trace may have only a first name, or the kernel's short one.
static Kinship kinship_of(const Process *process, Text package)
{
    Text name = text_head(process->name, text_find(process->name, ":"));
    if (text_equal(name, package) || text_equal(process->package, package))
        return OF_PACKAGE;
    bool is_unnamed = text_ends_with(package, process->name.data) ||
                      text_starts_with(name, "zygote") || text_starts_with(name, "usap") ||
                      text_is(name, "<pre-initialized>") || text_is(name, "main");
    return is_unnamed ? UNNAMED : UNRELATED;
}

// Of the package's processes, the one that resumed an activity last; else one that took any step.
static void find_process(const Startsum *sum, Startup *startup)
{
    Launch *launch = &startup->launch;
    Text package = intern_text(&sum->launches.packages, launch->package);
    const Step *steps = sum->steps.items;
    size_t first = app_count_before(steps, sum->steps.count, sizeof *steps, launch->start_ns);
    size_t end = app_count_before(steps, sum->steps.count, sizeof *steps,
                                  MIN(launch->end_ns, startup->limit_ns));
    end = MIN(end, first + MOST_STEPS);
    int best = 0;
    for (size_t i = first; i < end; i++) {
        const Process *process = &sum->processes.items[steps[i].process];
        Kinship kinship = kinship_of(process, package);
        int rank = 2 * (int)kinship + (steps[i].type == LAUNCH_HOT);
        if (kinship != UNRELATED && rank >= best) {
            best = rank;
            startup->process = process;
        }
    }
    bool is_stated = launch->type != LAUNCH_UNKNOWN;
    for (size_t i = first; i < end && !is_stated; i++)
        if (&sum->processes.items[steps[i].process] == startup->process)
            launch->type = MAX(launch->type, steps[i].type);
}

// Where no lifecycle slice tells, the process of the package that drew first.
static void find_drawing_process(const Startsum *sum, Startup *startup)
{
    Text package = intern_text(&sum->launches.packages, startup->launch.package);
    int64_t first_ns = APP_NEVER;
    for (size_t i = 0; i < sum->processes.count; i++) {
        const Process *process = &sum->processes.items[i];
        if (!process->app || kinship_of(process, package) != OF_PACKAGE)
            continue;
        Display display = app_display(process->app, startup->launch.start_ns, startup->limit_ns);
        if (display.initial_ns < first_ns) {
            first_ns = display.initial_ns;
            startup->process = process;
        }
    }
}

static void put_since(int64_t start_ns, int64_t ts)
{
    if (ts == APP_NEVER)
        tsv_put_empty();
    else
        tsv_put_ms(ts - start_ns);
}

static Display display_of(const Startup *startup)
{
    if (!startup->process)
        return (Display){APP_NEVER, APP_NEVER, APP_NEVER};
    return app_display(startup->process->app, startup->launch.start_ns, startup->limit_ns);
}

static void write_startups(const Startsum *sum, const Startup *startups, size_t count)
{
    size_t undrawn = 0;
    size_t unfinished = 0;
    tsv_write_header("package type ttid_ms ttfd_ms ts pid");
    for (const Startup *startup = startups; startup < startups + count; startup++) {
        Display display = display_of(startup);
        undrawn += display.initial_ns == APP_NEVER;
        unfinished += display.report_ns != APP_NEVER && display.full_ns == APP_NEVER;
        tsv_put_cell(intern_text(&sum->launches.packages, startup->launch.package));
        tsv_put_string(launches_type_name(startup->launch.type));
        put_since(startup->launch.start_ns, display.initial_ns);
        put_since(startup->launch.start_ns, display.full_ns);
        tsv_put_int(startup->launch.start_ns);
        if (startup->process && startup->process->pid != NO_ID)
            tsv_put_int(startup->process->pid);
        else
            tsv_put_empty();
        tsv_end_row();
    }
    if (undrawn > 0)
        warning("no frame of the app was found for %zu of %zu launches; record the atrace "
                "categories am, view and gfx, with atrace_apps and linux.process_stats",
                undrawn, count);
    if (unfinished > 0)
        warning("no frame follows reportFullyDrawn in %zu of %zu launches, so ttfd_ms is empty; "
                "record for longer",
                unfinished, count);
}

static bool is_selected(const Startsum *sum, const Startup *startup, Selector *selector)
{
    const Process *process = startup->process;
    return selector_matches(selector, intern_text(&sum->launches.packages, startup->launch.package),
                            SELECTOR_NO_ID) ||
           (process && selector_matches(selector, process->name, process->pid));
}

static void finish(Startsum *sum, const char *pattern)
{
    for (size_t i = 0; i < sum->processes.count; i++)
        if (sum->processes.items[i].app)
            app_finish(sum->processes.items[i].app, &sum->launches);
    const LaunchList *launches = launches_finish(&sum->launches);
    Startup *startups = memory_zeroed(launches->count, sizeof *startups);
    Map latest = {0}; // by package
    for (uint32_t i = 0; i < launches->count; i++) {
        startups[i] = (Startup){.launch = launches->items[i], .limit_ns = APP_NEVER};
        uint32_t before = map_get(&latest, startups[i].launch.package);
        if (before != MAP_ABSENT)
            startups[before].limit_ns = startups[i].launch.start_ns;
        map_put(&latest, startups[i].launch.package, i);
    }
    Selector selector = selector_make("launched package or process", pattern);
    size_t count = 0;
    for (size_t i = 0; i < launches->count; i++) {
        find_process(sum, &startups[i]);
        if (!startups[i].process)
            find_drawing_process(sum, &startups[i]);
        if (is_selected(sum, &startups[i], &selector))
            startups[count++] = startups[i];
    }
    selector_require_match(&selector);
    write_startups(sum, startups, count);
    selector_free(&selector);
    map_free(&latest);
    free(startups);
}

void startsum_run(TsvReader *table, const char *process)
{
    static const char *const kinds[] = {"slice", "frame", "process", NULL};
    static void (*const readers[])(Startsum *) = {
        [SLICE] = read_slice, [FRAME] = read_frame, [PROCESS] = read_package};
    Startsum sum = {.table = table,
                    .axis = time_axis_make(table, 0),
                    .column = {tsv_column(table, "name"), tsv_column(table, "pid"),
                               tsv_column(table, "tid"), tsv_column(table, "process"),
                               tsv_column(table, "package"), tsv_column(table, "timeline"),
                               tsv_column(table, "frame")}};
    tsv_take_kinds(table, kinds);
    while (tsv_next(table))
        readers[tsv_kind(table)](&sum);
    finish(&sum, process);
    for (size_t i = 0; i < sum.processes.count; i++) {
        if (sum.processes.items[i].app)
            app_free(sum.processes.items[i].app);
        free(sum.processes.items[i].app);
    }
    launches_free(&sum.launches);
    intern_free(&sum.texts);
    map_free(&sum.process_numbers);
    free(sum.processes.items);
    free(sum.steps.items);
}
