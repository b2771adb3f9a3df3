// The states of threads as tracks. Half of a trace's rows are states, so an importer may put them
// where the timeline keeps them, instead of storing each as a row that is read back.
//
// A thread's track has its states from the first on, for as long as they are ordinary: each ends
// where the next starts, none is the thread's death, and no other thread has had its tid. One state
// row stands for all of them, and lasts as long. The thread's later states are rows like any other.
#ifndef TRACE_STATE_TRACKS_H
#define TRACE_STATE_TRACKS_H

#include "base/id_map.h"
#include "base/track.h"

typedef enum {
    STATE_UNRECORDED,
    STATE_RUNNING,
    STATE_RUNNABLE,
    STATE_SLEEPING,
    STATE_UNINTERRUPTIBLE,
    STATE_COUNT
} ThreadState;

enum { STATE_NO_DETAIL = -1 };

// It lasts until the next one.
typedef struct {
    int64_t ts;
    int32_t detail; // running: the CPU; runnable: the waker's tid; uninterruptible: a Name
    char letters[3];
    uint8_t state : 3;
    bool is_flagged : 1; // runnable: by an interrupt; uninterruptible: it waits for I/O
} StateRecord;

// A thread began to run.
typedef struct {
    int64_t ts;
    uint32_t thread; // a position
    uint32_t dur;    // UINT32_MAX if only the thread's states can tell
} CpuTurn;

// It starts as {pages, keeps_turns}.
typedef struct {
    PageStore *pages;
    bool keeps_turns;
    ARRAY(Track) threads; // of StateRecord, by the `track` of a state row
    ARRAY(Track) cpus;    // of CpuTurn, for the states in rows too; their `thread` is a `track`
    IdMap track_of_tid;   // the first that had it
    int64_t last_ts;
    bool has_wakers, has_io_waits;
} StateTracks;

// What the first letter of a state says of a thread that is off the CPU. STATE_UNRECORDED is for a
// thread that has died, or a state with no letters.
static inline ThreadState state_of_letter(char letter)
{
    switch (letter) {
    case 'R':
    case 'W': // preemption, on a kernel of unknown version
        return STATE_RUNNABLE;
    case 'D':
        return STATE_UNINTERRUPTIBLE;
    case 'X':
    case 'Z':
    case 'x':
    case 0:
        return STATE_UNRECORDED;
    default:
        return STATE_SLEEPING;
    }
}

#endif
