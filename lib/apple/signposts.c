#include "apple/signposts.h"

typedef struct {
    int64_t ts;
    size_t number;
    Signpost signpost;
    uint32_t key;   // the same for a Begin and its End
    uint32_t older; // of an open Begin: the position, from 1, of the one that was open before
    bool is_begin;
} SignpostEvent;

typedef struct {
    Signposts intervals;
    ARRAY(SignpostEvent) events;
    Intern keys;
    size_t unended, unbegun, instants;
} Pairing;

static Signpost signpost_of(const Cursor *row, int name)
{
    Names *names = &row->recording->names;
    return (Signpost){0, row->process, cursor_number(row, row->at.tid),
                      names_add_cell(names, tsv_trimmed(row->table, row->at.thread)),
                      names_add_cell(names, tsv_trimmed(row->table, name))};
}

static void read_intervals(Pairing *pairing, Cursor row)
{
    int name = cursor_require(&row, "name");
    if (row.at.dur == TSV_ABSENT)
        cursor_require(&row, "dur");
    while (cursor_next(&row)) {
        Signpost signpost = signpost_of(&row, name);
        signpost.ns = cursor_ns(&row, row.at.dur);
        if (signpost.ns == ROW_NONE)
            pairing->unended++;
        else
            ARRAY_PUSH(&pairing->intervals, signpost);
    }
}

// Different names share identifiers, and an interval may end on another thread.
static void read_events(Pairing *pairing, Cursor row)
{
    int name = cursor_require(&row, "name");
    int type = cursor_require(&row, "event_type");
    int scope = cursor_column(&row, "scope");
    const int shared[] = {name, cursor_require(&row, "identifier"),
                          cursor_column(&row, "subsystem"), cursor_column(&row, "category")};
    Buffer key = {0};
    while (cursor_next(&row)) {
        bool is_begin = text_is_any_case(tsv_trimmed(row.table, type), "Begin");
        if (!is_begin && !text_is_any_case(tsv_trimmed(row.table, type), "End")) {
            pairing->instants++;
            continue;
        }
        Signpost signpost = signpost_of(&row, name);
        Text within = tsv_trimmed(row.table, scope);
        const int64_t owner[] = {text_is(within, "System") ? 0 : row.process.pid,
                                 text_is(within, "Thread") ? signpost.tid : 0};
        key.size = 0;
        buffer_append(&key, BYTES_OF(owner));
        for (size_t i = 0; i < COUNT_OF(shared); i++) {
            buffer_append(&key, tsv_trimmed(row.table, shared[i]));
            buffer_append_char(&key, '\t');
        }
        ARRAY_PUSH(&pairing->events,
                   (SignpostEvent){row.ts, pairing->events.count, signpost,
                                   intern_add(&pairing->keys, buffer_text(&key)), 0, is_begin});
    }
    buffer_free(&key);
}

static int earliest_first(const void *left, const void *right)
{
    const SignpostEvent *a = left;
    const SignpostEvent *b = right;
    return FIRST_ORDER(COMPARE(a->ts, b->ts), COMPARE(a->number, b->number));
}

// An End takes the latest open Begin, so a lost End does not lengthen the intervals after it.
static void pair_events(Pairing *pairing)
{
    ARRAY_SORT(&pairing->events, earliest_first);
    uint32_t *latest = memory_zeroed(intern_count(&pairing->keys), sizeof *latest);
    for (uint32_t i = 0; i < pairing->events.count; i++) {
        SignpostEvent *event = &pairing->events.items[i];
        if (event->is_begin) {
            event->older = latest[event->key];
            latest[event->key] = i + 1;
            pairing->unended++;
        } else if (latest[event->key] == 0) {
            pairing->unbegun++;
        } else {
            SignpostEvent *begin = &pairing->events.items[latest[event->key] - 1];
            latest[event->key] = begin->older;
            pairing->unended--;
            begin->signpost.ns = event->ts - begin->ts;
            ARRAY_PUSH(&pairing->intervals, begin->signpost);
        }
    }
    free(latest);
    free(pairing->events.items);
    intern_free(&pairing->keys);
}

// A run may have a table for each category. The intervals repeat the events.
Signposts signposts_read(AppleRecording *recording)
{
    Pairing pairing = {0};
    InstrumentsKind kind = signposts_kind(recording->tables);
    for (size_t i = 0; i < recording->tables.count; i++)
        if (recording->tables.items[i].kind == kind)
            (kind == INSTRUMENTS_INTERVALS ? read_intervals : read_events)(
                &pairing, recording_read_table(recording, i));
    pair_events(&pairing);
    if (pairing.unended + pairing.unbegun > 0)
        warning("unpaired signposts are left out: %zu began and never ended, and %zu ended without "
                "a Begin",
                pairing.unended, pairing.unbegun);
    if (pairing.instants > 0)
        warning("%zu signposts are single events with no duration, and are left out",
                pairing.instants);
    if (pairing.intervals.count == 0)
        instruments_fail_unrecorded(recording->file, INSTRUMENTS_SIGNPOSTS,
                                    "no signpost has both a Begin and an End");
    return pairing.intervals;
}
