#include "timeline/load.h"

#include <inttypes.h>

#include "base/parse.h"
#include "base/thread_pool.h"
#include "timeline/fold.h"
#include "timeline/identity.h"
#include "timeline/slices.h"
#include "timeline/states.h"

typedef enum { PATTERN_NEW, PATTERN_PLAIN, PATTERN_LANDMARK } PatternUse;

typedef struct {
    Timeline *timeline;
    TimelineRequest request;
    ARRAY(Thread *) thread_of_task;
    Map track_numbers; // by task and name
    Map counter_numbers;
    ARRAY(uint8_t) patterns; // a PatternUse, by Name
    Buffer folded;
} Loader;

// NULL if the row has none.
static inline Thread *thread_of(Loader *loader, const Row *row)
{
    Thread **thread = ARRAY_AT(&loader->thread_of_task, row->owner);
    if (!*thread)
        *thread = identity_find_thread(loader->timeline,
                                       source_task(loader->timeline->source, row->owner), true);
    return *thread;
}

static Name pattern_of(Loader *loader, Text name)
{
    loader->folded.size = 0;
    fold_name(&loader->folded, name);
    return timeline_name(loader->timeline, buffer_text(&loader->folded));
}

static Thread *track_of(Loader *loader, const Row *row)
{
    Timeline *timeline = loader->timeline;
    uint64_t key = map_pair(row->owner, pattern_of(loader, row->slice.track));
    if (map_get(&loader->track_numbers, key) == MAP_ABSENT) {
        const Task *task = source_task(timeline->source, row->owner);
        Thread *track =
            identity_add_thread(timeline, identity_checked_id(timeline, "tid", task->tid));
        track->is_track = true;
        track->name = timeline_text(timeline, task->thread);
        track->process = identity_process_of(timeline, task);
        map_put(&loader->track_numbers, key, track->number);
    }
    return timeline->threads.items[map_get(&loader->track_numbers, key)];
}

static inline Cpu *cpu_at(Timeline *timeline, int64_t number)
{
    if (number >= TIMELINE_MAX_CPUS)
        source_fail(timeline->source,
                    "CPU %" PRId64 " is past the limit of %d CPUs; check the table", number,
                    TIMELINE_MAX_CPUS);
    while (number >= (int64_t)timeline->cpus.count)
        ARRAY_PUSH(&timeline->cpus, (Cpu){.cluster = TIMELINE_NO_ID});
    return number < 0 ? NULL : &timeline->cpus.items[number];
}

static void take_tracked_state(Timeline *timeline, Thread *thread, const Row *row)
{
    Track *track = ARRAY_AT(&timeline->imported.threads, row->state.track);
    *ARRAY_AT(&timeline->thread_of_track, row->state.track) = thread->number;
    timeline->states.end = MAX(timeline->states.end, timeline->imported.last_ts);
    if (track->count > 0)
        states_adopt(thread, row, track);
    else
        states_add(timeline, thread, row);
}

// What is not of one thread.
static void finish_tracks(Timeline *timeline)
{
    StateTracks *tracks = &timeline->imported;
    for (size_t i = 0; i < tracks->cpus.count; i++)
        cpu_at(timeline, (int64_t)i)->turns = tracks->cpus.items[i];
    timeline->has_wakers |= tracks->has_wakers;
    timeline->has_io_waits |= tracks->has_io_waits;
    free(tracks->threads.items);
    free(tracks->cpus.items);
    id_map_free(&tracks->track_of_tid);
    *tracks = (StateTracks){0};
}

static inline void take_state(Loader *loader, const Row *row)
{
    Timeline *timeline = loader->timeline;
    Thread *thread = thread_of(loader, row);
    if (!thread)
        return;
    if (timeline->states.end == 0)
        timeline->states.ts = row->ts;
    if (row->state.track) {
        take_tracked_state(timeline, thread, row);
        return;
    }
    states_add(timeline, thread, row);
    Cpu *cpu = row_is_running(row) ? cpu_at(timeline, row->state.cpu) : NULL;
    if (cpu && !loader->request.skips_turns)
        *TRACK_ADD(&timeline->pages, &cpu->turns, CpuTurn) =
            (CpuTurn){row->ts, thread->number, (uint32_t)MIN((uint64_t)row->dur, UINT32_MAX)};
}

static void take_slice(Loader *loader, const Row *row)
{
    Timeline *timeline = loader->timeline;
    Thread *thread = row->slice.track.size ? NULL : thread_of(loader, row);
    if (thread && timeline->thread_slices.end == 0)
        timeline->thread_slices.ts = row->ts;
    if (thread)
        timeline->thread_slices.end =
            MAX(timeline->thread_slices.end, row_range(row, row->ts + 1).end);
    thread = thread ? thread : track_of(loader, row);

    // Most names have nothing to fold, and so are patterns already.
    Name pattern = names_find_cell(&timeline->source->names, row->slice.name);
    Name whole = pattern;
    if (!pattern || *ARRAY_AT(&loader->patterns, pattern) == PATTERN_NEW)
        pattern = pattern_of(loader, row->slice.name);
    // A name that is new, and has nothing to fold, was added just now.
    bool is_folded =
        whole ? whole != pattern : !text_equal(row->slice.name, timeline_text(timeline, pattern));
    uint8_t *use = ARRAY_AT(&loader->patterns, pattern);
    if (*use == PATTERN_NEW) {
        ARRAY_PUSH(&timeline->patterns, pattern);
        *use = loader->request.is_landmark &&
                       loader->request.is_landmark(timeline_text(timeline, pattern))
                   ? PATTERN_LANDMARK
                   : PATTERN_PLAIN;
    }
    if (*use == PATTERN_LANDMARK)
        *TRACK_ADD(&timeline->pages, &timeline->landmarks, Landmark) =
            (Landmark){row->ts, thread->number, thread->slices.count};
    thread_slice_add(timeline, thread, row, pattern, is_folded);
}

// The clock of a CPU and its limit have tracks of their own.
static Track *cpu_track(Timeline *timeline, const Series *series)
{
    Text name = timeline_text(timeline, series->name);
    int64_t number = series->cpu;
    bool is_cap = text_ends_with(name, " Max Freq Limit") && text_skip(&name, "Cpu ");
    if (is_cap && number < 0)
        parse_int(text_head(name, text_find(name, " ")), &number);
    Cpu *cpu = is_cap || text_is(name, "cpufreq") ? cpu_at(timeline, number) : NULL;
    return !cpu ? NULL : is_cap ? &cpu->cap_khz : &cpu->khz;
}

static void take_counter(Loader *loader, const Row *row)
{
    Timeline *timeline = loader->timeline;
    const Series *series = source_series(timeline->source, row->owner);
    Track *points = cpu_track(timeline, series);
    double value = row->value.real;
    if (points) {
        value = value > 0 && value < INT32_MAX ? floor(value) : 0;
    } else {
        Counter *counter =
            ARRAY_AT(&timeline->counters, map_number(&loader->counter_numbers, row->owner));
        counter->series = *series;
        points = &counter->points;
    }
    *TRACK_ADD(&timeline->pages, points, Point) = (Point){row->ts, .value = value};
}

static void take_frame(Timeline *timeline, const Row *row)
{
    const FrameRow *frame = &row->frame;
    TimelineFrame record = {row_range(row, row->ts),
                            MAX(frame->token, -1),
                            MAX(frame->display_token, -1),
                            NULL,
                            timeline_name(timeline, text_trim(frame->layer)),
                            timeline_name(timeline, frame->jank_type),
                            timeline_name(timeline, frame->present_type),
                            frame->is_actual,
                            row->dur < 0};
    if (record.layer || (record.display_token >= 0 && record.display_token != record.token))
        record.process = identity_process_of(timeline, source_task(timeline->source, row->owner));
    *TRACK_ADD(&timeline->pages, &timeline->frames, TimelineFrame) = record;
}

static void take_sample(Loader *loader, const Row *row)
{
    Thread *thread = thread_of(loader, row);
    Name function = timeline_name(loader->timeline, loader->request.function_of(row->sample.stack));
    if (thread && function)
        *TRACK_ADD(&loader->timeline->pages, ARRAY_AT(&loader->timeline->samples, thread->number),
                   Point) = (Point){row->ts, .function = function};
}

static void take_rare_row(Loader *loader, const Row *row)
{
    Timeline *timeline = loader->timeline;
    const Task *task = source_task(timeline->source, row->owner);
    Process *process;
    Cpu *cpu;
    if (row->kind == KIND_FRAME) {
        take_frame(timeline, row);
    } else if (row->kind == KIND_SAMPLE) {
        take_sample(loader, row);
    } else if (row->kind == KIND_THREAD) {
        identity_find_thread(timeline, task, false);
    } else if (row->kind == KIND_PROCESS && (process = identity_process_of(timeline, task))) {
        process->package = text_trim(timeline_text(timeline, row->process.package));
    } else if (row->kind == KIND_CPU && (cpu = cpu_at(timeline, row->cpu.cpu))) {
        cpu->cluster = identity_checked_id(timeline, "cluster", row->cpu.cluster);
        cpu->capacity = row->cpu.capacity;
        cpu->max_khz = row->cpu.max_khz;
    }
}

static void finish(Timeline *timeline, int64_t last_ts)
{
    const Source *source = timeline->source;
    timeline->has_loss = source->lost & ONLY(STATE);
    Range range = source_range(source);
    timeline->bounds.ts = range.ts != ROW_NONE ? range.ts : MAX(source->first_ts, 0);
    timeline->bounds.end = range.end != ROW_NONE
                               ? range.end
                               : MAX(MAX(last_ts, timeline->bounds.ts),
                                     MAX(timeline->states.end, timeline->thread_slices.end));
    for (size_t i = 0; i < timeline->threads.count; i++) {
        Thread *thread = timeline->threads.items[i];
        Process *process = thread->process;
        if (process)
            ARRAY_PUSH(&process->threads, thread);
        // Without a list of processes, the main thread's name is the nearest there is.
        if (process && process->name.size == 0 &&
            thread == timeline_thread(timeline, process->pid, INT64_MAX)) {
            process->name = thread->name;
            process->has_thread_name = true;
        }
    }
}

static Request rows_needed(TimelineRequest request, StateTracks *tracks)
{
    Kinds names = ONLY(META) | ONLY(PROCESS) | (request.kinds & ONLY(STATE) ? ONLY(THREAD) : 0);
    return (Request){.kinds = request.kinds | names,
                     .takes_counter = request.takes_counter,
                     .state_tracks = request.kinds & ONLY(STATE) ? tracks : NULL,
                     .columns = request.columns,
                     .only_kind = request.only_kind};
}

static Timeline *timeline_make(Source *source, bool keeps_turns)
{
    Timeline *timeline = NEW(Timeline);
    timeline->source = source;
    timeline->pages.spool.threads = thread_pool_cores();
    timeline->imported = (StateTracks){&timeline->pages, .keeps_turns = keeps_turns};
    return timeline;
}

Timeline *timeline_import_all(Source *source)
{
    Timeline *timeline = timeline_make(source, true);
    source_start(source, (Request){.kinds = ALL_KINDS, .state_tracks = &timeline->imported});
    spool_settle(&timeline->pages.spool);
    return timeline;
}

Timeline *timeline_load(Source *source, TimelineRequest request)
{
    return timeline_fill(timeline_make(source, !request.skips_turns), request);
}

Timeline *timeline_fill(Timeline *timeline, TimelineRequest request)
{
    Source *source = timeline->source;
    Loader loader = {.timeline = timeline, .request = request};
    source_start(source, rows_needed(request, &timeline->imported));
    for (const Row *row; (row = source_next(source));) {
        if (row->kind == KIND_STATE)
            take_state(&loader, row);
        else if (row->kind == KIND_SLICE)
            take_slice(&loader, row);
        else if (row->kind == KIND_COUNTER)
            take_counter(&loader, row);
        else
            take_rare_row(&loader, row);
    }
    spool_settle(&timeline->pages.spool);
    finish_tracks(timeline);
    finish(timeline, source->latest_ts);
    free(loader.thread_of_task.items);
    map_free(&loader.track_numbers);
    map_free(&loader.counter_numbers);
    free(loader.patterns.items);
    buffer_free(&loader.folded);
    return timeline;
}
