#include "timeline/timeline.h"

Thread *timeline_thread(Timeline *timeline, int64_t tid, int64_t ts)
{
    uint32_t number = tid > 0 ? id_map_get(&timeline->thread_of_tid, (uint64_t)tid) : MAP_ABSENT;
    Thread *thread = number == MAP_ABSENT ? NULL : timeline->threads.items[number];
    while (thread && thread->older && ts <= thread->older->states_end)
        thread = thread->older;
    return thread;
}

double timeline_value_at(Timeline *timeline, Track *points, int64_t ts)
{
    size_t count = TRACK_COUNT_UNTIL(&timeline->pages, points, Point, ts);
    return count ? TRACK_AT(&timeline->pages, points, Point, count - 1).value : 0;
}

void timeline_free(Timeline *timeline)
{
    for (size_t i = 0; i < timeline->threads.count; i++) {
        Thread *thread = timeline->threads.items[i];
        track_free(&thread->states);
        track_free(&thread->slices);
    }
    for (size_t i = 0; i < timeline->threads.count; i += TIMELINE_THREAD_BLOCK)
        free(timeline->threads.items[i]);
    for (size_t i = 0; i < timeline->samples.count; i++)
        track_free(&timeline->samples.items[i]);
    free(timeline->samples.items);
    for (size_t i = 0; i < timeline->processes.count; i++) {
        free(timeline->processes.items[i]->threads.items);
        free(timeline->processes.items[i]);
    }
    for (size_t i = 0; i < timeline->cpus.count; i++) {
        track_free(&timeline->cpus.items[i].turns);
        track_free(&timeline->cpus.items[i].khz);
        track_free(&timeline->cpus.items[i].cap_khz);
    }
    for (size_t i = 0; i < timeline->counters.count; i++)
        track_free(&timeline->counters.items[i].points);
    track_free(&timeline->landmarks);
    track_free(&timeline->frames);
    free(timeline->threads.items);
    free(timeline->processes.items);
    free(timeline->cpus.items);
    free(timeline->thread_of_track.items);
    free(timeline->patterns.items);
    free(timeline->counters.items);
    id_map_free(&timeline->thread_of_tid);
    map_free(&timeline->process_of_pid);
    track_free(&timeline->slice_names);
    buffer_free(&timeline->name);
    track_free_store(&timeline->pages);
    free(timeline);
}
