#include "timeline/track.h"

// Both of a track's arrays double whenever their length reaches a power of two.
void track_make_room(PageStore *store, Track *track, size_t size)
{
    size_t per_page = TRACK_PAGE_SIZE / size;
    if (track->count < per_page) {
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
    if ((pages & (pages - 1)) == 0)
        track->pages = memory_resize(track->pages, MAX(2 * pages, 1), sizeof(PageEntry));
    uint64_t address = spool_append(&store->spool, (Text){track->newest, TRACK_PAGE_SIZE});
    track->pages[pages] =
        (PageEntry){*(const int64_t *)track->newest, (uint32_t)(address / TRACK_PAGE_SIZE) + 1, 0};
}

void track_fetch_page(PageStore *store, PageEntry *page)
{
    if (!store->cache)
        store->cache = memory_resize(NULL, TRACK_CACHED_PAGES, TRACK_PAGE_SIZE);
    page->slot = store->oldest;
    store->oldest = (store->oldest + 1) % TRACK_CACHED_PAGES;
    spool_read(&store->spool, (uint64_t)(page->number - 1) * TRACK_PAGE_SIZE,
               store->cache + (size_t)page->slot * TRACK_PAGE_SIZE, TRACK_PAGE_SIZE);
    store->cached[page->slot] = page->number;
}

// It has no branch on the times, which no processor could predict.
static size_t count_until(const char *records, size_t count, size_t size, int64_t ts)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += *(const int64_t *)(records + (low + count / 2) * size) <= ts ? count / 2 : 0;
    return low + (count > 0 && *(const int64_t *)(records + low * size) <= ts);
}

size_t track_search(PageStore *store, const Track *track, size_t size, int64_t ts)
{
    if (track->count == 0)
        return 0;
    size_t per_page = TRACK_PAGE_SIZE / size;
    size_t page = (track->count - 1) / per_page;
    if (*(const int64_t *)track->newest > ts) {
        page = count_until((const char *)track->pages, page, sizeof(PageEntry), ts);
        if (page-- == 0)
            return 0;
    }
    size_t first = page * per_page;
    return first + count_until(track_at(store, track, size, first),
                               MIN(track->count - first, per_page), size, ts);
}

void track_free(Track *track)
{
    free(track->newest);
    free(track->pages);
}

void track_free_store(PageStore *store)
{
    spool_free(&store->spool);
    free(store->cache);
}
