// Tracks give back what was added, whether it is in memory, shared, or in the file.
#include "base/track.h"
#include "check.h"

typedef struct {
    int64_t ts, owner;
} Mark;

static void check_track(PageStore *store, Track *track, size_t owner)
{
    for (size_t i = 0; i < track->count; i++) {
        Mark mark = TRACK_AT(store, track, Mark, i);
        CHECK(mark.ts == 10 * (int64_t)i && mark.owner == (int64_t)owner);
    }
    size_t passed = check_random() % (track->count + 1);
    CHECK(TRACK_COUNT_UNTIL(store, track, Mark, 10 * (int64_t)passed - 1) == passed);
}

// A few tracks get most records, and some are read while the others still grow.
static void fill_and_read(int threads)
{
    enum { TRACKS = 30000, LONG_TRACKS = 50, RECORDS = 800000 };
    PageStore *store = NEW(PageStore);
    store->spool.threads = threads;
    Track *tracks = memory_zeroed(TRACKS, sizeof *tracks);
    for (size_t i = 0; i < RECORDS; i++) {
        size_t owner = TRACKS - 1 - check_random() % (i % 3 && i > TRACKS ? LONG_TRACKS : TRACKS);
        Mark mark = {10 * (int64_t)tracks[owner].count, (int64_t)owner};
        *TRACK_ADD(store, &tracks[owner], Mark) = mark;
        if (i % 2000 == 0)
            check_track(store, &tracks[owner], owner);
    }
    CHECK(store->held < TRACKS / 2);
    for (size_t owner = 0; owner < TRACKS; owner++) {
        check_track(store, &tracks[owner], owner);
        track_free(&tracks[owner]);
    }
    track_free_store(store);
    free(tracks);
    free(store);
}

static void many_tracks_keep_their_records(void)
{
    fill_and_read(1);
}

static void so_they_do_while_another_core_writes(void)
{
    fill_and_read(2);
}

// The track is larger than the cache, so each change must come back from the file.
static void change_and_read(int threads)
{
    enum { RECORDS = 2 * TRACK_CACHED_PAGES * (TRACK_PAGE_SIZE / sizeof(Mark)), STEP = 101 };
    static const size_t distances[] = {1, 300, 5000, 200000};
    PageStore *store = NEW(PageStore);
    store->spool.threads = threads;
    Track track = {0};
    int64_t *changes = memory_zeroed(RECORDS, sizeof *changes);
    for (size_t i = 0; i < RECORDS; i++) {
        *TRACK_ADD(store, &track, Mark) = (Mark){(int64_t)i, 0};
        size_t back = distances[check_random() % COUNT_OF(distances)];
        if (i % STEP == 0 && back <= i) {
            TRACK_AT(store, &track, Mark, i - back).owner++;
            TRACK_SAVE(store, &track, Mark, i - back);
            changes[i - back]++;
        }
    }
    for (size_t i = 0; i < RECORDS; i++) {
        Mark mark = TRACK_AT(store, &track, Mark, i);
        CHECK(mark.ts == (int64_t)i && mark.owner == changes[i]);
    }
    track_free(&track);
    track_free_store(store);
    free(changes);
    free(store);
}

static void a_saved_change_lasts_wherever_its_page_is(void)
{
    change_and_read(1);
    change_and_read(2);
}

// The list of pages keeps only rough times, which are the same for all but the first record here.
static void a_search_is_exact_far_from_the_start(void)
{
    enum { RECORDS = 100000, TIES = 3 };
    const int64_t far_ts = (int64_t)1 << 60;
    PageStore *store = NEW(PageStore);
    Track track = {0};
    *TRACK_ADD(store, &track, Mark) = (Mark){0};
    for (int64_t i = 0; i < RECORDS; i++)
        *TRACK_ADD(store, &track, Mark) = (Mark){far_ts + i / TIES, 0};
    for (int round = 0; round < 5000; round++) {
        size_t steps = check_random() % (RECORDS / TIES);
        CHECK(TRACK_COUNT_UNTIL(store, &track, Mark, far_ts + (int64_t)steps - 1) ==
              1 + TIES * steps);
    }
    CHECK(TRACK_COUNT_UNTIL(store, &track, Mark, -1) == 0);
    track_free(&track);
    track_free_store(store);
    free(store);
}

int main(void)
{
    RUN(many_tracks_keep_their_records);
    RUN(so_they_do_while_another_core_writes);
    RUN(a_saved_change_lasts_wherever_its_page_is);
    RUN(a_search_is_exact_far_from_the_start);
    return check_status();
}
