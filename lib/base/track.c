#include "base/track.h"

enum { MOST_HELD = 8192, LONGEST_SHARED = 32, LARGEST_SHARED_SIZE = 32 };
enum { FETCHES_PER_TICK = 64 };

// A list of pages has room for 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20 and so on, since these
// lists are most of what grows with a trace. This gives 0 for a length at which there is room.
static size_t next_length(size_t length)
{
    size_t step = length < 8 ? 1 : (size_t)1 << (61 - __builtin_clzll(length));
    return length % step == 0 ? length + step : 0;
}

// A later time never gives less, but near ones may give the same.
static float rough_time(const PageList *pages, int64_t ts)
{
    return (float)((double)ts - (double)pages->first_ts);
}

// The first page doubles whenever its length reaches a power of two.
static void make_room(PageStore *store, Track *track, size_t size)
{
    size_t per_page = TRACK_PAGE_SIZE / size;
    if (!track->newest || track->count < per_page) {
        track->newest =
            memory_resize(track->newest, MIN(MAX(2 * track->count, 1) * size, TRACK_PAGE_SIZE), 1);
        return;
    }
    if (track->count % per_page > 0)
        return;
    if (track->count > UINT32_MAX - per_page)
        fail("a thread or counter has more than the limit of 4 billion rows; cut the trace");
    size_t pages = track->count / per_page - 1;
    if (pages == 0)
        track->newest = memory_resize(track->newest, TRACK_PAGE_SIZE, 1);
    if (next_length(pages) > 0)
        track->pages = memory_resize(track->pages,
                                     sizeof(PageList) + next_length(pages) * sizeof(PageEntry), 1);
    uint64_t address = spool_append(&store->spool, (Text){track->newest, TRACK_PAGE_SIZE});
    int64_t ts = *(const int64_t *)track->newest;
    if (pages == 0)
        track->pages->first_ts = ts;
    track->pages->items[pages] =
        (PageEntry){rough_time(track->pages, ts), (uint32_t)(address / TRACK_PAGE_SIZE) + 1, 0, 0};
}

static void *add_own(PageStore *store, Track *track, size_t size)
{
    size_t at = track->count % (TRACK_PAGE_SIZE / size);
    store->held += track->count == 0;
    if ((at & (at - 1)) == 0)
        make_room(store, track, size);
    track->count++;
    return track->newest + at * size;
}

// A shared record is followed by the position of the one before it in its own track.
static Track *shared_for(PageStore *store, size_t size, size_t *linked_size)
{
    size_t rank = (size_t)(size > 8) + (size > 16);
    *linked_size = (size_t)16 << rank;
    return &store->shared[rank];
}

void track_unshare(PageStore *store, Track *track, size_t size)
{
    size_t linked_size;
    Track *shared = shared_for(store, size, &linked_size);
    char records[LONGEST_SHARED][LARGEST_SHARED_SIZE];
    for (size_t i = track->count; i-- > 0;) {
        const char *record = track_at(store, shared, linked_size, track->last_shared);
        memcpy(records[i], record, size);
        memcpy(&track->last_shared, record + size, sizeof track->last_shared);
    }
    size_t count = track->count;
    *track = (Track){.hint = track->hint};
    for (size_t i = 0; i < count; i++)
        memcpy(add_own(store, track, size), records[i], size);
}

void *track_add_slowly(PageStore *store, Track *track, size_t size)
{
    if (track->newest || store->held < MOST_HELD || size > LARGEST_SHARED_SIZE)
        return add_own(store, track, size);
    if (track->count == LONGEST_SHARED) {
        track_unshare(store, track, size);
        return add_own(store, track, size);
    }
    size_t linked_size;
    Track *shared = shared_for(store, size, &linked_size);
    char *record = add_own(store, shared, linked_size);
    memcpy(record + size, &track->last_shared, sizeof track->last_shared);
    track->last_shared = shared->count - 1;
    track->count++;
    return record;
}

static uint16_t fetch_time(uint32_t fetches)
{
    return (uint16_t)(fetches / FETCHES_PER_TICK % UINT16_MAX + 1);
}

// A longer trace must not fill more of the cache. So a page takes the slot of one that its track
// has left behind, and the cache grows only for a page that one twice as large would still have
// held.
static uint16_t choose_slot(PageStore *store, const Track *track, size_t number)
{
    enum { KEPT_BEHIND = 1, SEARCHED_BEHIND = 16, FIRST_SLOTS = 256 };
    for (size_t back = KEPT_BEHIND + 1; back <= MIN(number, SEARCHED_BEHIND); back++) {
        const PageEntry *left = &track->pages->items[number - back];
        if (store->cached[left->slot] == left->number)
            return left->slot;
    }
    uint16_t fetched = track->pages->items[number].fetched;
    uint16_t age = (uint16_t)(fetch_time(store->fetches++) - fetched);
    bool is_missed = fetched && age <= 2 * store->slots / FETCHES_PER_TICK;
    if (store->slots < (is_missed ? TRACK_CACHED_PAGES : FIRST_SLOTS)) {
        store->cache[store->slots] = memory_resize(NULL, TRACK_PAGE_SIZE, 1);
        return (uint16_t)store->slots++;
    }
    store->oldest = (store->oldest + 1) % store->slots;
    return (uint16_t)store->oldest;
}

void track_fetch_page(PageStore *store, const Track *track, size_t number)
{
    PageEntry *page = &track->pages->items[number];
    page->slot = choose_slot(store, track, number);
    page->fetched = fetch_time(store->fetches);
    spool_read(&store->spool, (uint64_t)(page->number - 1) * TRACK_PAGE_SIZE,
               store->cache[page->slot], TRACK_PAGE_SIZE);
    store->cached[page->slot] = page->number;
}

void track_save_page(PageStore *store, const PageEntry *page)
{
    spool_overwrite(&store->spool, (uint64_t)(page->number - 1) * TRACK_PAGE_SIZE,
                    (Text){store->cache[page->slot], TRACK_PAGE_SIZE});
}

// It has no branch on the times, which no processor could predict.
static size_t count_until(const char *records, size_t count, size_t size, int64_t ts)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += *(const int64_t *)(records + (low + count / 2) * size) <= ts ? count / 2 : 0;
    return low + (count > 0 && *(const int64_t *)(records + low * size) <= ts);
}

// How many of the first `count` pages start at `ts` or before. Only a tie makes it read one.
static size_t count_pages_until(PageStore *store, const Track *track, size_t size, size_t count,
                                int64_t ts)
{
    float rough_ts = rough_time(track->pages, ts);
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        float other = track->pages->items[low + half].rough_ts;
        bool is_passed = other < rough_ts;
        if (__builtin_expect(other == rough_ts, 0))
            is_passed = *(const int64_t *)track_at(store, track, size,
                                                   (low + half) * (TRACK_PAGE_SIZE / size)) <= ts;
        low += is_passed ? count - half : 0;
        count = half;
    }
    return low;
}

size_t track_search(PageStore *store, Track *track, size_t size, int64_t ts)
{
    if (track->count == 0)
        return 0;
    if (!track->newest)
        track_unshare(store, track, size);
    size_t per_page = TRACK_PAGE_SIZE / size;
    size_t page = (track->count - 1) / per_page;
    if (*(const int64_t *)track->newest > ts) {
        page = page == 0 ? 0 : count_pages_until(store, track, size, page, ts);
        if (page-- == 0)
            return 0;
    }
    size_t first = page * per_page;
    return first + count_until(track_at(store, track, size, first),
                               MIN(track->count - first, per_page), size, ts);
}

void track_free(Track *track)
{
    if (track->newest)
        free(track->pages);
    free(track->newest);
}

void track_empty_store(PageStore *store)
{
    if (store->slots > 0) {
        track_free_store(store);
        *store = (PageStore){0};
    }
    store->held = 0;
}

void track_free_store(PageStore *store)
{
    spool_free(&store->spool);
    for (size_t slot = 0; slot < store->slots; slot++)
        free(store->cache[slot]);
    for (size_t i = 0; i < COUNT_OF(store->shared); i++)
        track_free(&store->shared[i]);
}
