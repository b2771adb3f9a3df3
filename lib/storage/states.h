// Stores a thread's states: in its track while they are ordinary (see trace/state_tracks.h), and
// otherwise as rows. Each state ends the one before.
#ifndef STORAGE_STATES_H
#define STORAGE_STATES_H

#include "storage/storage.h"

typedef enum { PLACE_NONE_YET, PLACE_TRACK, PLACE_ROWS } StatePlace;

// It starts as {0}.
typedef struct {
    RowId row;      // the open one
    uint64_t block; // its latest block, unless it has run since: a RowId, or a position from 1
    uint32_t turn;  // the open one's position on `cpu`, from 1
    uint16_t cpu;
    uint8_t place; // a StatePlace
    bool is_block_in_track;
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

// The state before has lost its end, and stays open.
void states_abandon(StateStore *store, ThreadId id);

ALWAYS_INLINE void states_end_turn(StateTracks *tracks, StoredStates *thread, int64_t ts)
{
    Track *turns = &tracks->cpus.items[thread->cpu];
    CpuTurn *turn = &TRACK_AT(tracks->pages, turns, CpuTurn, thread->turn - 1);
    turn->dur = (uint32_t)MIN(ts - turn->ts, UINT32_MAX);
    TRACK_SAVE(tracks->pages, turns, CpuTurn, thread->turn - 1);
    thread->turn = 0;
}

ALWAYS_INLINE StoredStates *states_of(StateStore *store, ThreadId id, int64_t ts, bool is_ordinary)
{
    StoredStates *thread = ARRAY_AT(&store->threads, id);
    if (thread->turn)
        states_end_turn(store->storage->state_tracks, thread, ts);
    if (thread->place == PLACE_NONE_YET)
        states_place(store, id, ts, is_ordinary);
    else if (!is_ordinary)
        thread->place = PLACE_ROWS;
    return thread;
}

ALWAYS_INLINE StateRecord *states_add_record(Storage *storage, ThreadId id, int64_t ts)
{
    StateTracks *tracks = storage->state_tracks;
    rows_widen_bounds(&storage->rows, ts);
    tracks->last_ts = ts;
    return TRACK_ADD(tracks->pages, &tracks->threads.items[id], StateRecord);
}

ALWAYS_INLINE StoredRow *states_add_row(Storage *storage, StoredStates *thread, ThreadId id,
                                        int64_t ts, StateForm form)
{
    rows_close(&storage->rows, thread->row, ts);
    StoredRow *row = rows_open(&storage->rows, KIND_STATE, ts, id, &thread->row);
    row->form = (uint8_t)form;
    return row;
}

ALWAYS_INLINE void states_run(StateStore *store, ThreadId id, int64_t ts, uint32_t cpu)
{
    Storage *storage = store->storage;
    StoredStates *thread = states_of(store, id, ts, true);
    thread->block = 0;
    if (thread->place == PLACE_TRACK)
        *states_add_record(storage, id, ts) =
            (StateRecord){.ts = ts, .detail = (int32_t)cpu, .state = STATE_RUNNING};
    else
        states_add_row(storage, thread, id, ts, FORM_RUNNING)->detail = (int32_t)cpu;
    StateTracks *tracks = storage->state_tracks;
    if (tracks && storage->tasks.threads.items[id].tid > 0) {
        Track *turns = ARRAY_AT(&tracks->cpus, cpu);
        *TRACK_ADD(tracks->pages, turns, CpuTurn) = (CpuTurn){ts, id, UINT32_MAX};
        thread->turn = turns->count;
        thread->cpu = (uint16_t)cpu;
    }
}

// How a thread leaves the CPU.
typedef struct {
    TaskState spelled;
    uint8_t state; // a ThreadState
    bool is_block; // anything but "R", which a waking may end
} LeftState;

static inline LeftState states_left_as(TaskState spelled)
{
    return (LeftState){spelled, (uint8_t)state_of_letter(spelled.letters[0]),
                       spelled.size != 1 || spelled.letters[0] != 'R'};
}

ALWAYS_INLINE void states_leave(StateStore *store, ThreadId id, int64_t ts, LeftState left)
{
    Storage *storage = store->storage;
    StoredStates *thread = states_of(store, id, ts, left.state != STATE_UNRECORDED);
    uint64_t added;
    if (thread->place == PLACE_TRACK) {
        StateRecord *record = states_add_record(storage, id, ts);
        *record = (StateRecord){.ts = ts,
                                .detail = left.state == STATE_UNINTERRUPTIBLE ? 0 : STATE_NO_DETAIL,
                                .state = left.state & 7U};
        memcpy(record->letters, left.spelled.letters, sizeof record->letters);
        added = storage->state_tracks->threads.items[id].count;
    } else {
        states_add_row(storage, thread, id, ts, FORM_LEFT)->state = left.spelled;
        added = thread->row;
    }
    thread->block = left.is_block ? added : thread->block;
    thread->is_block_in_track =
        left.is_block ? thread->place == PLACE_TRACK : thread->is_block_in_track;
}

ALWAYS_INLINE void states_wake(StateStore *store, ThreadId id, int64_t ts, int32_t waker_tid,
                               char irq)
{
    Storage *storage = store->storage;
    StoredStates *thread = states_of(store, id, ts, true);
    if (thread->place == PLACE_TRACK) {
        *states_add_record(storage, id, ts) = (StateRecord){
            ts, MAX(waker_tid, STATE_NO_DETAIL), {'R'}, STATE_RUNNABLE, irq == FLAG_YES};
        storage->state_tracks->has_wakers = true;
    } else {
        StoredRow *row = states_add_row(storage, thread, id, ts, FORM_WOKEN);
        row->detail = waker_tid;
        row->mark = irq;
    }
}

#endif
