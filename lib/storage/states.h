// Stores a thread's states: in its track while they are ordinary (see trace/state_tracks.h), and
// otherwise as rows. Each state ends the one before.
#ifndef STORAGE_STATES_H
#define STORAGE_STATES_H

#include "storage/storage.h"

typedef enum { PLACE_NONE_YET, PLACE_TRACK, PLACE_ROWS } StatePlace;

typedef enum { ACTIVITY_UNKNOWN, ACTIVITY_RUNNING, ACTIVITY_RUNNABLE, ACTIVITY_BLOCKED } Activity;

// It starts as {0}.
typedef struct {
    RowId row;      // the open one
    uint64_t block; // its latest block, unless it has run since: a RowId, or a position from 1
    uint32_t turn;  // the open one's position on `cpu`, from 1
    uint16_t cpu;
    uint16_t activity;
    uint16_t place, block_place;
    bool has_tid;
} StoredStates;

// It starts as {storage}, and ends with free(threads.items).
typedef struct {
    Storage *storage;
    ARRAY(StoredStates) threads;
} StateStore;

// Decides where a thread's states go, at the first of them.
void states_place(StateStore *store, ThreadId id, int64_t ts, bool is_ordinary);

// `irq` and `io_wait` are each a Flag, as a StoredRow's `mark`.
void states_explain_block(StateStore *store, ThreadId id, char io_wait, Name function);

ALWAYS_INLINE void states_end_turn(StateTracks *tracks, StoredStates *thread, int64_t ts)
{
    Track *turns = &tracks->cpus.items[thread->cpu];
    CpuTurn *turn = &TRACK_AT(tracks->pages, turns, CpuTurn, thread->turn - 1);
    turn->dur = (uint32_t)MIN(ts - turn->ts, UINT32_MAX);
    TRACK_SAVE(tracks->pages, turns, CpuTurn, thread->turn - 1);
    thread->turn = 0;
}

// Ends the thread's turn. True if its next state goes to its track.
ALWAYS_INLINE bool states_prepare(StateStore *store, StoredStates *thread, ThreadId id, int64_t ts,
                                  bool is_ordinary)
{
    if (thread->turn)
        states_end_turn(store->storage->state_tracks, thread, ts);
    if (thread->place == PLACE_TRACK && is_ordinary)
        return true;
    if (thread->place == PLACE_NONE_YET)
        states_place(store, id, ts, is_ordinary);
    else
        thread->place = PLACE_ROWS;
    return thread->place == PLACE_TRACK;
}

// Copying a record that was just built stalls the CPU, so `like` is one that was built earlier, and
// the caller changes the copy where it lies.
ALWAYS_INLINE StateRecord *states_add_record(StateTracks *tracks, ThreadId id, int64_t ts,
                                             const StateRecord *like)
{
    StateRecord *record = TRACK_ADD(tracks->pages, &tracks->threads.items[id], StateRecord);
    *record = *like;
    tracks->last_ts = record->ts = ts;
    return record;
}

ALWAYS_INLINE StoredRow *states_add_row(Storage *storage, StoredStates *thread, ThreadId id,
                                        int64_t ts, StateForm form)
{
    rows_close(&storage->rows, thread->row, ts);
    StoredRow *row = rows_open(&storage->rows, KIND_STATE, ts, id, &thread->row);
    row->form = (uint8_t)form;
    return row;
}

// The next three leave it to the caller to widen the bounds of the trace.

ALWAYS_INLINE void states_run(StateStore *store, ThreadId id, int64_t ts, uint32_t cpu)
{
    static const StateRecord running = {.state = STATE_RUNNING};
    Storage *storage = store->storage;
    StateTracks *tracks = storage->state_tracks;
    StoredStates *thread = ARRAY_AT(&store->threads, id);
    thread->activity = ACTIVITY_RUNNING;
    thread->block = 0;
    if (states_prepare(store, thread, id, ts, true))
        states_add_record(tracks, id, ts, &running)->detail = (int32_t)cpu;
    else
        states_add_row(storage, thread, id, ts, FORM_RUNNING)->detail = (int32_t)cpu;
    if (!tracks || !thread->has_tid)
        return;
    Track *turns = ARRAY_AT(&tracks->cpus, cpu);
    if (tracks->keeps_turns) {
        *TRACK_ADD(tracks->pages, turns, CpuTurn) = (CpuTurn){ts, id, UINT32_MAX};
        thread->turn = turns->count;
        thread->cpu = (uint16_t)cpu;
    }
}

// How a thread leaves the CPU.
typedef struct {
    StateRecord record;
    TaskState spelled;
    uint16_t activity; // it is blocked in any state but "R", and a waking may end that
    bool is_ordinary;
} LeftState;

LeftState states_left_as(TaskState spelled);

ALWAYS_INLINE void states_leave(StateStore *store, ThreadId id, int64_t ts, const LeftState *left)
{
    Storage *storage = store->storage;
    StoredStates *thread = ARRAY_AT(&store->threads, id);
    // Unless it ran, its state has lost its end, and stays open.
    bool follows = thread->activity == ACTIVITY_RUNNING;
    if (!follows)
        thread->row = thread->turn = 0;
    follows |= thread->place == PLACE_NONE_YET;
    uint64_t added;
    if (states_prepare(store, thread, id, ts, follows & left->is_ordinary)) {
        states_add_record(storage->state_tracks, id, ts, &left->record);
        added = storage->state_tracks->threads.items[id].count;
    } else {
        states_add_row(storage, thread, id, ts, FORM_LEFT)->state = left->spelled;
        added = thread->row;
    }
    thread->activity = left->activity;
    thread->block = left->activity == ACTIVITY_BLOCKED ? added : thread->block;
    thread->block_place = left->activity == ACTIVITY_BLOCKED ? thread->place : thread->block_place;
}

// It has no effect on a thread that is awake.
ALWAYS_INLINE void states_wake(StateStore *store, ThreadId id, int64_t ts, int32_t waker_tid,
                               char irq)
{
    Storage *storage = store->storage;
    StoredStates *thread = ARRAY_AT(&store->threads, id);
    if (thread->activity == ACTIVITY_RUNNING || thread->activity == ACTIVITY_RUNNABLE ||
        id == IDLE_THREAD)
        return;
    thread->activity = ACTIVITY_RUNNABLE;
    if (states_prepare(store, thread, id, ts, true)) {
        StateTracks *tracks = storage->state_tracks;
        tracks->has_wakers = true;
        static const StateRecord woken[] = {{.letters = "R", STATE_RUNNABLE, false},
                                            {.letters = "R", STATE_RUNNABLE, true}};
        states_add_record(tracks, id, ts, &woken[irq == FLAG_YES])->detail =
            MAX(waker_tid, STATE_NO_DETAIL);
    } else {
        StoredRow *row = states_add_row(storage, thread, id, ts, FORM_WOKEN);
        row->detail = waker_tid;
        row->mark = irq;
    }
}

#endif
