// What each thread and CPU did in the recent past. Rows are added in time order, and are forgotten
// once no frame can need them. It starts as {0}. All names are cells, with their escapes.
#ifndef JANK_HISTORY_H
#define JANK_HISTORY_H

#include "base/buffer.h"
#include "base/intern.h"
#include "base/map.h"

#define JANK_MS INT64_C(1000000)

enum { JANK_NO_ID = -1, JANK_MAX_CPUS = 4096, JANK_MAX_CLUSTERS = 12 };

typedef struct {
    int64_t ts, end;
} JankRange;

typedef enum {
    JANK_STATE_UNRECORDED,
    JANK_STATE_RUNNING,
    JANK_STATE_RUNNABLE,
    JANK_STATE_SLEEPING,
    JANK_STATE_UNINTERRUPTIBLE,
    JANK_STATE_COUNT
} JankState;

// Each kind of record starts with the time by which its track is searched.
typedef struct {
    int64_t ts, end;
    int32_t detail; // running: the CPU; runnable: the waker's tid, 0 for an interrupt, or
                    // JANK_NO_ID; uninterruptible: the function, in `names`
    uint8_t state;
    bool io_wait;
} JankSpan;

typedef struct {
    int64_t reach; // the latest end so far, which unlike `end` never falls
    int64_t ts, end;
    size_t name_at; // in the thread's `texts`
    uint32_t name_size;
    int32_t peer; // the tid at the other end of a binder call
} JankSlice;

typedef struct {
    int64_t ts;
    int64_t value;
} JankPoint;

typedef ARRAY(JankPoint) JankPoints;

typedef struct JankThread JankThread;

typedef struct {
    int32_t pid;
    uint32_t number; // counts from 0, for other modules' arrays
    Text name;
    ARRAY(JankThread *) render_threads;
    const JankThread *gpu_waiter; // the thread that marks its waits for the GPU, or NULL
} JankProcess;

struct JankThread {
    ARRAY(JankSpan) spans;
    int32_t tid;
    bool is_named; // by a row of its own, which tells a reused tid from its earlier owner
    bool is_render_thread;
    JankRange busy; // its latest run of slices with no pause
    ARRAY(JankSlice) slices;
    Buffer texts;
    JankPoints samples; // the leaf function, in `names`
    JankProcess *process;
    Text name;
    int64_t frame_ts, request_ts; // its latest doFrame, and first vsync request since
};

typedef struct {
    int64_t ts, end;
    const JankThread *thread;
} JankTurn;

typedef struct {
    ARRAY(JankTurn) turns;
    JankPoints khz, cap_khz;
    bool has_cluster;
    int cluster; // 0 has the smallest cores
    int64_t capacity, max_khz;
} JankCpu;

typedef struct {
    Map thread_of_tid, process_of_pid;
    ARRAY(JankThread *) threads;
    ARRAY(JankProcess *) processes;
    ARRAY(JankCpu) cpus;
    Intern names;
    size_t records, records_kept; // now, and after the last jank_history_forget
} JankHistory;

JankThread *jank_history_new_thread(JankHistory *history, int32_t tid);

// NULL if no row has shown it.
static inline JankThread *jank_history_find_thread(const JankHistory *history, int32_t tid)
{
    uint32_t at = map_get(&history->thread_of_tid, (uint32_t)tid);
    return at == MAP_ABSENT ? NULL : history->threads.items[at];
}

// A copy that lasts as long as the history.
Text jank_history_keep_name(JankHistory *history, Text name);

// An empty name leaves the one that is known.
JankProcess *jank_history_process(JankHistory *history, int32_t pid, Text name);
void jank_history_name_thread(JankHistory *history, JankThread *thread, JankProcess *process,
                              Text name);

// Drops what ended before `horizon_ts`, but only when there is enough to be worth the pass.
void jank_history_forget(JankHistory *history, int64_t horizon_ts);

void jank_history_free(JankHistory *history);

// How many of the sorted records start with a time of at most `ts`.
size_t jank_count_until(const void *records, size_t count, size_t size, int64_t ts);
#define JANK_COUNT_UNTIL(track, ts)                                                                \
    jank_count_until((track)->items, (track)->count, ARRAY_ITEM_SIZE(track), ts)

// The value in force at `ts`, or 0.
int64_t jank_value_at(const JankPoints *points, int64_t ts);

// The thread's state at `ts`, over all the time that it lasts. A gap is JANK_STATE_UNRECORDED.
JankSpan jank_span_at(const JankThread *thread, int64_t ts);

// The tid that ended a wait: 0 for an interrupt, and JANK_NO_ID if it was not recorded.
int32_t jank_waker(const JankThread *thread, JankSpan wait);

// The first of the thread's slices that can overlap a range starting at `ts`.
static inline size_t jank_first_slice(const JankThread *thread, int64_t ts)
{
    return JANK_COUNT_UNTIL(&thread->slices, ts);
}

static inline Text jank_slice_name(const JankThread *thread, const JankSlice *slice)
{
    return (Text){buffer_text(&thread->texts).data + slice->name_at, slice->name_size};
}

// Whether a slice that starts at `ts` continues the thread's run of slices.
static inline bool jank_thread_is_busy(const JankThread *thread, int64_t ts)
{
    const int64_t longest_pause_ns = JANK_MS / 2;
    return thread->busy.end > 0 && ts - thread->busy.end < longest_pause_ns;
}

static inline int64_t jank_overlap(JankRange a, JankRange b)
{
    int64_t ts = MAX(a.ts, b.ts);
    int64_t end = MIN(a.end, b.end);
    return end > ts ? end - ts : 0;
}

#endif
