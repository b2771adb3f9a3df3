#include "storage/sorter.h"

// Each run takes memory to be read, so the batches grow with the number of runs.
enum { FIRST_BATCH_SIZE = 512 << 10, BATCH_GROWTH = 32 << 10, MAX_BATCH_SIZE = 64 << 20 };

static int compare_entries(const void *left, const void *right)
{
    const SorterEntry *a = left;
    const SorterEntry *b = right;
    return a->ts != b->ts ? COMPARE(a->ts, b->ts) : COMPARE(a->offset, b->offset);
}

static bool is_sorted(const Sorter *sorter)
{
    for (size_t i = 1; i < sorter->entries.count; i++)
        if (sorter->entries.items[i].ts < sorter->entries.items[i - 1].ts)
            return false;
    return true;
}

// A batch that follows the one before in time lengthens its run.
static void spool_batch(Sorter *sorter)
{
    if (sorter->entries.count == 0)
        return;
    if (!is_sorted(sorter))
        ARRAY_SORT(&sorter->entries, compare_entries);
    if (sorter->runs.count == 0 || sorter->entries.items[0].ts < sorter->spooled_ts)
        ARRAY_PUSH(&sorter->runs, (SorterRun){.reader.address = spool_size(&sorter->spool)});
    for (size_t i = 0; i < sorter->entries.count; i++) {
        const SorterEntry *entry = &sorter->entries.items[i];
        spool_append(&sorter->spool, (Text){(const char *)entry, sizeof *entry});
        spool_append(&sorter->spool, (Text){sorter->batch.data + entry->offset, entry->size});
    }
    ARRAY_LAST(&sorter->runs)->reader.end = spool_size(&sorter->spool);
    sorter->spooled_ts = ARRAY_LAST(&sorter->entries)->ts;
    sorter->entries.count = sorter->batch.size = 0;
}

void sorter_add(Sorter *sorter, int64_t ts, Text head, Text body)
{
    ARRAY_PUSH(&sorter->entries,
               (SorterEntry){ts, (uint32_t)(head.size + body.size), (uint32_t)sorter->batch.size});
    buffer_append(&sorter->batch, head);
    buffer_append(&sorter->batch, body);
    if (sorter->batch.size >=
        MIN(FIRST_BATCH_SIZE + sorter->runs.count * BATCH_GROWTH, MAX_BATCH_SIZE))
        spool_batch(sorter);
}

static void advance(Sorter *sorter, size_t queue)
{
    SorterRun *run = &sorter->runs.items[queue];
    run->next.ts = NEVER;
    if (spool_has_more(&run->reader))
        memcpy(&run->next, spool_take(&run->reader, sizeof run->next).data, sizeof run->next);
    tournament_set(sorter->tournament, queue, run->next.ts);
}

void sorter_finish(Sorter *sorter)
{
    spool_batch(sorter);
    buffer_free(&sorter->batch);
    free(sorter->entries.items);
    sorter->entries.items = NULL;
    sorter->entries.capacity = 0;
    sorter->tournament = tournament_make(sorter->runs.count);
    for (size_t queue = 0; queue < sorter->runs.count; queue++) {
        sorter->runs.items[queue].reader.spool = &sorter->spool;
        advance(sorter, queue);
    }
}

Text sorter_take(Sorter *sorter, void *head, size_t head_size)
{
    size_t queue = tournament_winner(sorter->tournament);
    SorterRun *run = &sorter->runs.items[queue];
    Text record = spool_take(&run->reader, run->next.size);
    memcpy(head, record.data, head_size);
    sorter->record.size = 0;
    buffer_append(&sorter->record, text_from(record, head_size));
    advance(sorter, queue);
    return buffer_text(&sorter->record);
}

void sorter_free(Sorter *sorter)
{
    for (size_t queue = 0; queue < sorter->runs.count; queue++)
        buffer_free(&sorter->runs.items[queue].reader.block);
    free(sorter->runs.items);
    free(sorter->entries.items);
    free(sorter->tournament.nodes);
    buffer_free(&sorter->batch);
    buffer_free(&sorter->record);
    spool_free(&sorter->spool);
    *sorter = (Sorter){0};
}
