// startblame -g reason: the main thread's time as Perfetto's android.startup.startup_breakdowns
// divides it.
#include <fnmatch.h>

#include "android/launch_path.h"
#include "android/launches.h"
#include "android/names.h"
#include "android/startblame.h"
#include "blame/evidence.h"
#include "tsv/writer.h"

// The first glob that fits counts.
static const struct {
    const char *glob, *reason;
} reasons[] = {
    {"mm_vmscan_direct_reclaim", "kernel_memory_reclaim"},
    {"GC: Wait For*", "userspace_memory_reclaim"},
    {"monitor contention*", "monitor_contention"},
    {"Lock contention on a monitor lock*", "monitor_contention"},
    {"Lock contention*", "art_lock_contention"},
    {"binder transaction", "binder"},
    {"binder reply", "binder"},
    {"Contending for pthread mutex", "mutex_contention"},
    {"dlopen*", "dlopen"},
    {"VerifyClass*", "verify_class"},
    {"inflate", "inflate"},
    {"Choreographer#doFrame*", "choreographer_do_frame"},
    {"OpenDexFilesFromOat*", "open_dex_files_from_oat"},
    {"ResourcesManager#getResources", "resources_manager_get_resources"},
    {"bindApplication", "bind_application"},
    {"activityStart", "activity_start"},
    {"activityResume", "activity_resume"},
    {"activityRestart", "activity_restart"},
    {"clientTransactionExecuted", "client_transaction_executed"},
};

typedef struct {
    Name key;
    Text reason;
    int64_t ns;
} ReasonSum;

typedef struct {
    Engine engine;
    Map reason_of_pattern;      // a position, or one past the last
    ARRAY(const char *) levels; // the innermost reason at each level of the walk, or NULL
} ReasonTable;

static const char *reason_of_slice(ReasonTable *table, Name pattern)
{
    uint32_t at = map_get(&table->reason_of_pattern, pattern);
    if (at == MAP_ABSENT) {
        Buffer *name = &table->engine.text;
        name->size = 0;
        buffer_append(name, timeline_text(table->engine.timeline, pattern));
        for (at = 0; at < COUNT_OF(reasons) && fnmatch(reasons[at].glob, buffer_string(name), 0);)
            at++;
        map_put(&table->reason_of_pattern, pattern, at);
    }
    return at < COUNT_OF(reasons) ? reasons[at].reason : NULL;
}

static const char *reason_of_piece(ReasonTable *table, const Walk *walk)
{
    table->levels.count = walk->kept;
    for (size_t i = walk->kept; i < walk->levels.count; i++) {
        const char *own = i ? reason_of_slice(table, walk->levels.items[i].slice.pattern) : NULL;
        ARRAY_PUSH(&table->levels, own || i == 0 ? own : table->levels.items[i - 1]);
    }
    const Span *span = &walk->piece.span;
    if (span->is_io_wait)
        return "io";
    if (*ARRAY_LAST(&table->levels))
        return *ARRAY_LAST(&table->levels);
    if (span->state == STATE_UNRECORDED)
        return span->range.ts < 0 && walk->piece.thread->states.count > 0 ? "launch_delay"
                                                                          : "unknown";
    return span->is_irq ? "irq" : span->state == STATE_RUNNING ? "Running" : span->letters;
}

static int longest_first(const void *left, const void *right)
{
    const ReasonSum *a = left;
    const ReasonSum *b = right;
    return FIRST_ORDER(COMPARE(b->ns, a->ns), text_compare(a->reason, b->reason));
}

static void put_launch(ReasonTable *table, const Launch *launch, Thread *thread)
{
    Timeline *timeline = table->engine.timeline;
    Range range = {launch->range.ts, MIN(launch->range.end, timeline->bounds.end)};
    KEYED(ReasonSum) sums = {0};
    for (Walk walk = walk_begin(&table->engine, thread, range, INT64_MAX, 0); walk_next(&walk);) {
        Name reason = timeline_name(timeline, text_of(reason_of_piece(table, &walk)));
        KEYED_AT(&sums, &(ReasonSum){reason, timeline_text(timeline, reason), 0})->ns +=
            range_ns(walk.piece.range);
    }
    ARRAY_SORT(&sums, longest_first);
    for (size_t i = 0; i < sums.count; i++) {
        tsv_write_header_once("package type reason time_ms share_pct ts pid");
        tsv_put_cell(launch->package);
        tsv_put_string(launch_type_name(launch->type));
        tsv_put_cell(sums.items[i].reason);
        tsv_put_ms(sums.items[i].ns);
        tsv_put_fixed(100 * (double)sums.items[i].ns / (double)range_ns(range), 2);
        tsv_put_int(launch->range.ts);
        tsv_put_int(launch->process->pid);
        tsv_end_row();
    }
    KEYED_FREE(&sums);
}

void startblame_write_reasons(Timeline *timeline, StartblameOptions options)
{
    Launches launches = launches_find(timeline, options.process);
    ReasonTable table = {.engine = android_engine(timeline)};
    size_t left_out = 0;
    for (const Launch *launch = launches.items; launch < ARRAY_END(&launches); launch++) {
        Thread *thread = launch_main_thread(timeline, launch);
        if (thread && launch->range.ts < MIN(launch->range.end, timeline->bounds.end))
            put_launch(&table, launch, thread);
        else
            left_out++;
    }
    const char *remedy = "record the atrace category am, with atrace_apps and linux.process_stats";
    if (left_out == launches.count)
        fail("the app's main thread was not found for any launch; %s", remedy);
    if (left_out > 0)
        warning(
            "the app's main thread was not found for %zu of %zu launches, which are left out; %s",
            left_out, launches.count, remedy);
    evidence_warn_of_gaps(timeline, 0);
    free(launches.items);
    free(table.levels.items);
    map_free(&table.reason_of_pattern);
    engine_free(&table.engine);
}
