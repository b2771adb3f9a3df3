#include "storage/states.h"

void states_place(StateStore *store, ThreadId id, int64_t ts, bool is_ordinary)
{
    Storage *storage = store->storage;
    StateTracks *tracks = storage->state_tracks;
    int32_t tid = storage->tasks.threads.items[id].tid;
    StoredStates *thread = &store->threads.items[id];
    thread->place = PLACE_ROWS;
    if (!tracks || tid <= 0)
        return;
    ThreadId first = id_map_get(&tracks->track_of_tid, (uint32_t)tid);
    if (first != MAP_ABSENT) {
        if (first < store->threads.count)
            store->threads.items[first].place = PLACE_ROWS;
        return;
    }
    id_map_put(&tracks->track_of_tid, (uint32_t)tid, id);
    if (is_ordinary) {
        (void)ARRAY_AT(&tracks->threads, id);
        rows_open(&storage->rows, KIND_STATE, ts, id, &thread->row)->form = FORM_LEFT;
        thread->place = PLACE_TRACK;
    }
}

void states_abandon(StateStore *store, ThreadId id)
{
    StoredStates *thread = ARRAY_AT(&store->threads, id);
    thread->row = thread->turn = 0;
    if (thread->place == PLACE_TRACK)
        thread->place = PLACE_ROWS;
}

static void explain_record(StateTracks *tracks, ThreadId id, size_t at, char io_wait, Name function)
{
    Track *track = &tracks->threads.items[id];
    StateRecord *record = &TRACK_AT(tracks->pages, track, StateRecord, at);
    if (record->state == STATE_UNINTERRUPTIBLE) {
        record->is_flagged = io_wait == FLAG_YES;
        record->detail = function ? (int32_t)function : record->detail;
    }
    TRACK_SAVE(tracks->pages, track, StateRecord, at);
    tracks->has_io_waits = true;
}

void states_explain_block(StateStore *store, ThreadId id, char io_wait, Name function)
{
    const StoredStates *thread = ARRAY_AT(&store->threads, id);
    if (thread->block && thread->is_block_in_track) {
        explain_record(store->storage->state_tracks, id, thread->block - 1, io_wait, function);
        return;
    }
    StoredRow *row = rows_edit(&store->storage->rows, thread->block);
    row->mark = io_wait;
    if (function)
        row->detail = (int32_t)function;
}
