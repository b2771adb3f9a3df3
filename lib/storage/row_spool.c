#include "storage/row_spool.h"

#include <unistd.h>

#include "base/file.h"

_Static_assert(sizeof(StoredRow) == 32, "a trace has millions of rows");

// Endings that are near each other share a read and a write.
enum { MAX_ENDINGS = 64 << 10, NEAR_ROWS = 256 };

RowSpool rows_make(Kinds wanted, size_t ring_size, int threads)
{
    return (RowSpool){.wanted = wanted,
                      .ring = memory_resize(NULL, ring_size, sizeof(StoredRow)),
                      .ring_size = ring_size,
                      .most_held = ring_size - ring_size / ROWS_SPILLED_PART,
                      .next = 1,
                      .oldest = 1,
                      .threads = threads,
                      .first_ts = INT64_MAX};
}

void rows_free(RowSpool *rows)
{
    if (rows->oldest > 1)
        close(rows->descriptor);
    free(rows->ring);
    free(rows->endings.items);
    spool_free(&rows->texts);
}

static uint64_t offset_of(RowId id)
{
    return (id - 1) * sizeof(StoredRow);
}

void rows_spill(RowSpool *rows)
{
    if (!rows->writer) {
        rows->descriptor = file_open_temporary();
        rows->writer = background_writer_make(rows->descriptor, rows->threads);
    }
    size_t count = MIN(rows->next - rows->oldest, rows->ring_size / ROWS_SPILLED_PART);
    Text oldest = {(const char *)rows_edit(rows, rows->oldest), count * sizeof(StoredRow)};
    background_writer_write(rows->writer, offset_of(rows->oldest), oldest);
    rows->oldest += count;
}

static int by_row(const void *left, const void *right)
{
    return COMPARE(((const RowEnding *)left)->id, ((const RowEnding *)right)->id);
}

static void write_endings(RowSpool *rows)
{
    ARRAY_SORT(&rows->endings, by_row);
    const RowEnding *endings = rows->endings.items;
    for (size_t first = 0, end = 0; first < rows->endings.count; first = end) {
        RowId first_id = endings[first].id;
        while (end < rows->endings.count && endings[end].id < first_id + NEAR_ROWS)
            end++;
        StoredRow near[NEAR_ROWS];
        size_t size = (endings[end - 1].id - first_id + 1) * sizeof(StoredRow);
        file_read_at(rows->descriptor, offset_of(first_id), near, size);
        for (size_t i = first; i < end; i++) {
            StoredRow *row = &near[endings[i].id - first_id];
            row->dur = endings[i].end_ts - row->ts;
        }
        file_write_temporary(rows->descriptor, offset_of(first_id), near, size);
    }
    rows->endings.count = 0;
}

// Brings the file up to date.
static void settle(RowSpool *rows)
{
    if (rows->writer)
        background_writer_wait(rows->writer);
    if (rows->recalled_id)
        file_write_temporary(rows->descriptor, offset_of(rows->recalled_id), &rows->recalled,
                             sizeof(StoredRow));
    rows->recalled_id = 0;
    write_endings(rows);
}

void rows_close_spilled(RowSpool *rows, RowEnding ending)
{
    ARRAY_PUSH(&rows->endings, ending);
    if (rows->endings.count == MAX_ENDINGS)
        settle(rows);
}

StoredRow *rows_recall(RowSpool *rows, RowId id)
{
    settle(rows);
    rows->recalled_id = id;
    file_read_at(rows->descriptor, offset_of(id), &rows->recalled, sizeof(StoredRow));
    return &rows->recalled;
}

void rows_refuse_text(void)
{
    fail("a name or a stack in the trace is longer than the limit of %d MB",
         ROW_MAX_TEXT_SIZE >> 20);
}

void rows_finish(RowSpool *rows)
{
    if (!rows->writer)
        return;
    // The ring's memory is of more use to whoever reads the rows.
    while (rows->oldest < rows->next)
        rows_spill(rows);
    settle(rows);
    background_writer_free(rows->writer);
    rows->writer = NULL;
    free(rows->ring);
    rows->ring = NULL;
}

size_t rows_read(const RowSpool *rows, RowId first, StoredRow *block)
{
    size_t count = MIN(rows->next - first, ROWS_BLOCK_SIZE);
    if (first < rows->oldest)
        file_read_at(rows->descriptor, offset_of(first), block, count * sizeof(StoredRow));
    else if (count > 0)
        memcpy(block, &rows->ring[(first - 1) % rows->ring_size], count * sizeof(StoredRow));
    return count;
}
