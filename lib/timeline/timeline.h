// What each thread and CPU did, at any time of a trace. load.c fills it from rows; states.h and
// slices.h look into it. All names are cells, and last as long as the source.
#ifndef TIMELINE_TIMELINE_H
#define TIMELINE_TIMELINE_H

#include "base/id_map.h"
#include "trace/source.h"

enum { TIMELINE_MAX_CPUS = 4096, TIMELINE_NO_ID = -1, TIMELINE_THREAD_BLOCK = 64 };

typedef struct Thread Thread;

typedef struct {
    int32_t pid;
    uint32_t number; // counts from 0, for other modules' arrays
    Text name, package;
    ARRAY(Thread *) threads;
    bool has_thread_name; // for want of its own
} Process;

// A thread or, for the slices that are on no thread's own track, one such track.
struct Thread {
    int64_t states_end;
    Track states, slices;
    Text name;
    Process *process; // NULL if it is not known
    Thread *older;    // the one that had its tid before
    int32_t tid;      // TIMELINE_NO_ID for a track of a process
    uint32_t number;
    bool is_track;
    bool is_named; // by a row of its own activity
    bool has_ended;
};

// The value of a counter, or the function of a sample, from `ts` on.
typedef struct {
    int64_t ts;
    union {
        double value;
        Name function;
    };
} Point;

typedef struct {
    Series series;
    Track points;
} Counter;

typedef struct {
    Track turns, khz, cap_khz;
    int cluster; // 0 has the smallest cores; TIMELINE_NO_ID if it is not known
    int64_t capacity, max_khz;
} Cpu;

// A slice whose name the platform asked to have listed.
typedef struct {
    int64_t ts;
    uint32_t thread, slice; // positions
} Landmark;

// A row of the frame timeline.
typedef struct {
    Range range; // empty if it never ended
    int64_t token, display_token;
    Process *process; // NULL for SurfaceFlinger's own
    Name layer, jank_type, present_type;
    bool is_actual, is_open;
} TimelineFrame;

typedef struct {
    Source *source;
    PageStore pages;
    Track slice_names;
    Buffer name;             // the last one that was read from there
    ARRAY(Thread *) threads; // each TIMELINE_THREAD_BLOCK of them are one block of memory
    ARRAY(Process *) processes;
    ARRAY(Track) samples; // by thread, as far as any has them
    IdMap thread_of_tid;  // the newest
    Map process_of_pid;   // the newest
    ARRAY(Cpu) cpus;
    StateTracks imported;            // until it is filled
    ARRAY(uint32_t) thread_of_track; // if their turns came from StateTracks
    ARRAY(Counter) counters;
    ARRAY(Name) patterns; // of all slices, each once
    Track landmarks, frames;
    Range bounds;                // of the trace or, without its meta rows, of the rows
    Range states, thread_slices; // the time in which these were recorded; {0} if they were not
    bool has_io_waits, has_wakers, has_loss;
} Timeline;

static inline Text timeline_text(const Timeline *timeline, Name name)
{
    return source_text(timeline->source, name);
}

// The number of a text, which is kept from then on.
static inline Name timeline_name(Timeline *timeline, Text cell)
{
    return names_add_cell(&timeline->source->names, cell);
}

static inline bool thread_is_main(const Thread *thread)
{
    return thread->process && thread->tid == thread->process->pid && !thread->is_track;
}

static inline Text thread_process_name(const Thread *thread)
{
    return thread->process ? thread->process->name : TEXT("");
}

// The thread that had this tid at `ts`, or NULL.
Thread *timeline_thread(Timeline *timeline, int64_t tid, int64_t ts);

// The value in force at `ts`, or 0.
double timeline_value_at(Timeline *timeline, Track *points, int64_t ts);

// It leaves the source open.
void timeline_free(Timeline *timeline);

#endif
