// A track is records of one size in the order of time, each of which starts with its ts.
//
// Only a track's newest page is in memory. Full ones go to a temporary file, and come back through
// a small cache. So any time of a trace can be looked at, in memory that barely grows with it.
// Once there are thousands of tracks, the short ones share their pages until they are looked at.
#ifndef BASE_TRACK_H
#define BASE_TRACK_H

#include "base/spool.h"

enum { TRACK_PAGE_SIZE = 4096, TRACK_CACHED_PAGES = 1280 };

typedef struct {
    float rough_ts; // of its first record, from its list's `first_ts`
    uint32_t number;
    uint16_t slot;    // where it was last in the cache
    uint16_t fetched; // when it came there, roughly; 0 if it never did
} PageEntry;

typedef struct {
    int64_t first_ts;
    PageEntry items[];
} PageList;

// It starts as {0}.
typedef struct {
    char *newest; // NULL while its records are in a shared track
    union {
        PageList *pages;
        size_t last_shared; // the position there of its last record
    };
    uint32_t count;
    uint32_t hint; // the last search's answer, which the next one is usually near
} Track;

// The full pages of many tracks. It starts as {0}.
typedef struct {
    Spool spool;
    char *cache[TRACK_CACHED_PAGES];     // one by one, so that they take what an import has freed
    uint32_t cached[TRACK_CACHED_PAGES]; // page numbers, from 1
    uint32_t slots, fetches; // how many slots are in use, and how often one was given out
    uint32_t oldest;         // the slot that was given out last
    size_t held;             // how many tracks have a page in memory
    Track shared[3];         // of records of up to 8, 16 and 32 bytes, each with a link
} PageStore;

void *track_add_slowly(PageStore *store, Track *track, size_t size);
void track_unshare(PageStore *store, Track *track, size_t size);
void track_fetch_page(PageStore *store, const Track *track, size_t number);

// Returns room for a record. It is valid until the next call with `store`.
ALWAYS_INLINE void *track_add(PageStore *store, Track *track, size_t size)
{
    size_t at = track->count % (TRACK_PAGE_SIZE / size);
    if (at == 0 || (track->count & (track->count - 1)) == 0 || !track->newest)
        return track_add_slowly(store, track, size);
    track->count++;
    // There are too many tracks for their pages to stay in the cache.
    __builtin_prefetch((const void *)((uintptr_t)track->newest + at * size + 64), 1); // NOLINT
    return track->newest + at * size;
}

// It is valid until the next call with `store`.
ALWAYS_INLINE void *track_at(PageStore *store, const Track *track, size_t size, size_t index)
{
    if (!track->newest)
        track_unshare(store, (Track *)track, size); // its records stay the same
    size_t per_page = TRACK_PAGE_SIZE / size;
    if (index / per_page == (track->count - 1) / per_page)
        return track->newest + index % per_page * size;
    PageEntry *page = &track->pages->items[index / per_page];
    if (store->cached[page->slot] != page->number)
        track_fetch_page(store, track, index / per_page);
    return store->cache[page->slot] + index % per_page * size;
}

void track_save_page(PageStore *store, const PageEntry *page);

// Keeps a change to the record that track_at has just given.
ALWAYS_INLINE void track_save(PageStore *store, const Track *track, size_t size, size_t index)
{
    size_t per_page = TRACK_PAGE_SIZE / size;
    if (index / per_page != (track->count - 1) / per_page)
        track_save_page(store, &track->pages->items[index / per_page]);
}

size_t track_search(PageStore *store, Track *track, size_t size, int64_t ts);

// How many records have a time of at most `ts`.
ALWAYS_INLINE size_t track_count_until(PageStore *store, Track *track, size_t size, int64_t ts)
{
    size_t at = track->hint;
    if (at == 0 || *(const int64_t *)track_at(store, track, size, at - 1) <= ts)
        for (size_t end = at + 3; at < end; at++)
            if (at == track->count || *(const int64_t *)track_at(store, track, size, at) > ts)
                return track->hint = (uint32_t)at;
    return track->hint = (uint32_t)track_search(store, track, size, ts);
}

#define TRACK_ADD(store, track, type) ((type *)track_add(store, track, sizeof(type)))
#define TRACK_AT(store, track, type, index) (*(type *)track_at(store, track, sizeof(type), index))
#define TRACK_SAVE(store, track, type, index) track_save(store, track, sizeof(type), index)
#define TRACK_COUNT_UNTIL(store, track, type, ts) track_count_until(store, track, sizeof(type), ts)

void track_free(Track *track);

// Call it once all its tracks are freed. It keeps what memory is of use to the next ones.
void track_empty_store(PageStore *store);

void track_free_store(PageStore *store);

#endif
