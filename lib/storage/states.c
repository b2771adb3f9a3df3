#include "storage/states.h"

void states_place(StateStore *store, ThreadId id, int64_t ts, bool is_ordinary)
{
    Storage *storage = store->storage;
    StateTracks *tracks = storage->state_tracks;
    int32_t tid = storage->tasks.threads.items[id].tid;
    StoredStates *thread = &store->threads.items[id];
    thread->place = PLACE_ROWS;
    thread->has_tid = tid > 0;
    if (!tracks || !thread->has_tid)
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

LeftState states_left_as(TaskState spelled)
{
    ThreadState state = state_of_letter(spelled.letters[0]);
    bool is_runnable = spelled.size == 1 && spelled.letters[0] == 'R';
    LeftState left = {
        {.detail = state == STATE_UNINTERRUPTIBLE ? 0 : STATE_NO_DETAIL, .state = state & 7U},
        spelled,
        is_runnable ? ACTIVITY_RUNNABLE : ACTIVITY_BLOCKED,
        state != STATE_UNRECORDED};
    memcpy(left.record.letters, spelled.letters, sizeof left.record.letters);
    return left;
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
    if (thread->block && thread->block_place == PLACE_TRACK) {
        explain_record(store->storage->state_tracks, id, thread->block - 1, io_wait, function);
        return;
    }
    StoredRow *row = rows_edit(&store->storage->rows, thread->block);
    row->mark = io_wait;
    if (function)
        row->detail = (int32_t)function;
}
