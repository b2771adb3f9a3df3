// The timed rows, in the order that they opened, until names are final and they can be read.
// The newest are in a ring in memory, where nearly all of them close; the rest are in a file.
#ifndef STORAGE_ROW_SPOOL_H
#define STORAGE_ROW_SPOOL_H

#include "base/background_writer.h"
#include "base/spool.h"
#include "trace/row.h"

// Counts from 1. A row of a kind that is not wanted is 0, and what is done to it has no effect.
typedef uint64_t RowId;

enum { ROW_NO_OTHER = INT32_MIN, ROW_MAX_TEXT_SIZE = 16 << 20 };

// "S", "R+" or "DK", with no terminator.
typedef struct {
    char letters[3];
    uint8_t size;
} TaskState;

// The kind of a row that is kept out of the table.
enum { ROW_HIDDEN = KIND_COUNT };

// What `detail` and `mark` mean in a state row.
typedef enum {
    FORM_RUNNING, // the CPU
    FORM_WOKEN,   // the waker's tid, and irq
    FORM_LEFT,    // the Name of blocked_on, and io_wait
} StateForm;

// Whose number a row's `owner` is.
typedef enum { OWNER_IS_THREAD, OWNER_IS_PROCESS, OWNER_IS_SERIES, OWNER_TYPE_COUNT } OwnerType;

typedef struct {
    int64_t ts, dur;
    union {
        struct {
            union {
                int32_t detail; // of a state
                struct {
                    int16_t prio;
                    uint16_t cpu;
                };
            };
            TaskState state;
        };
        struct {
            int32_t other;      // of a slice, its peer; of a sample, its CPU
            uint32_t text_size; // slices, frames and stacks keep their own cells in `texts`
        };
        int64_t integer; // the value of a series
        double real;
    };
    uint32_t owner;
    uint8_t kind;
    uint8_t owner_type : 7;
    bool has_track : 1; // of a slice: the first of its cells is then the track
    union {
        struct {
            uint8_t form; // a StateForm, or the ValueType of a value
            char mark;    // a Flag
        };
        uint16_t depth; // of a slice
    };
} StoredRow;

static inline size_t row_text_size(const StoredRow *row)
{
    Kinds with_text = ONLY(SLICE) | ONLY(FRAME) | ONLY(SAMPLE) | ONLY(ALLOC);
    return with_text >> row->kind & 1 ? row->text_size : 0;
}

// The scheduler's rows are the most, so a ring without them spans as much time at a smaller size.
enum { ROWS_LARGE_RING = 128 << 10, ROWS_SMALL_RING = 32 << 10 };
enum { ROWS_SPILLED_PART = 8, ROWS_BLOCK_SIZE = 4 << 10 };

typedef struct {
    RowId id;
    int64_t end_ts;
} RowEnding;

typedef struct {
    Kinds wanted;
    StoredRow *ring;
    size_t ring_size, most_held; // the rest of the ring is on its way to the file
    RowId next, oldest;          // those from `oldest` on are in the ring
    int descriptor, threads;
    BackgroundWriter *writer; // while there is a file to write
    StoredRow unwanted;       // takes what is written to row 0
    StoredRow recalled;       // a row of the file, while it is edited
    RowId recalled_id;
    ARRAY(RowEnding) endings; // of rows in the file, which get them many at a time
    Spool texts;
    int64_t first_ts, last_ts; // the bounds of the trace, which unwanted rows move too
} RowSpool;

RowSpool rows_make(Kinds wanted, size_t ring_size, int threads);
void rows_free(RowSpool *rows);

static inline bool rows_wants(const RowSpool *rows, Kinds kinds)
{
    return rows->wanted & kinds;
}

static inline void rows_widen_bounds(RowSpool *rows, int64_t ts)
{
    rows->first_ts = MIN(rows->first_ts, ts);
    rows->last_ts = MAX(rows->last_ts, ts);
}

static inline int64_t rows_start_ts(const RowSpool *rows)
{
    return MIN(rows->first_ts, rows->last_ts);
}

// As in trace_processor, a trace with rows lasts at least a nanosecond.
static inline int64_t rows_end_ts(const RowSpool *rows)
{
    return rows->last_ts + (rows->first_ts == rows->last_ts && rows->last_ts < INT64_MAX);
}

void rows_spill(RowSpool *rows);
StoredRow *rows_recall(RowSpool *rows, RowId id);
void rows_close_spilled(RowSpool *rows, RowEnding ending);

// Adds an open row, which the caller fills in where it lies: copying a row that was just built
// stalls the CPU. The pointer is valid until the next call on `rows`.
static inline StoredRow *rows_open(RowSpool *rows, Kind kind, int64_t ts, uint32_t owner, RowId *id)
{
    rows_widen_bounds(rows, ts);
    *id = 0;
    if (!(rows->wanted >> kind & 1))
        return &rows->unwanted;
    if (rows->next - rows->oldest == rows->most_held)
        rows_spill(rows);
    *id = rows->next++;
    StoredRow *row = &rows->ring[(*id - 1) & (rows->ring_size - 1)];
    *row = (StoredRow){.ts = ts, .dur = ROW_OPEN, .owner = owner, .kind = (uint8_t)kind};
    return row;
}

static inline RowId rows_add(RowSpool *rows, StoredRow row)
{
    RowId id;
    *rows_open(rows, (Kind)row.kind, row.ts, row.owner, &id) = row;
    return id;
}

_Noreturn void rows_refuse_text(void);

// `cells` are escaped, and separated by tabs. The caller fills in the rest, with the owner.
static inline StoredRow *rows_open_with_text(RowSpool *rows, Kind kind, int64_t ts, Text cells,
                                             RowId *id)
{
    if (cells.size > ROW_MAX_TEXT_SIZE)
        rows_refuse_text();
    StoredRow *row = rows_open(rows, kind, ts, 0, id);
    row->text_size = (uint32_t)cells.size;
    if (*id)
        spool_append(&rows->texts, cells);
    return row;
}

static inline RowId rows_add_with_text(RowSpool *rows, StoredRow row, Text cells)
{
    RowId id;
    row.text_size = (uint32_t)cells.size;
    *rows_open_with_text(rows, (Kind)row.kind, row.ts, cells, &id) = row;
    return id;
}

// Valid until the next call on `rows`.
static inline StoredRow *rows_edit(RowSpool *rows, RowId id)
{
    if (id >= rows->oldest)
        return &rows->ring[(id - 1) & (rows->ring_size - 1)];
    return id ? rows_recall(rows, id) : &rows->unwanted;
}

// A row closes once.
static inline void rows_close(RowSpool *rows, RowId id, int64_t end_ts)
{
    if (id >= rows->oldest) {
        StoredRow *row = rows_edit(rows, id);
        row->dur = end_ts - row->ts;
    } else if (id) {
        rows_close_spilled(rows, (RowEnding){id, end_ts});
    }
}

// Call it after the last change.
void rows_finish(RowSpool *rows);

// Reads the rows back: the block from `first` on, which is 1 or follows the block before.
// Returns how many it has, or 0 at the end. `block` has room for ROWS_BLOCK_SIZE.
size_t rows_read(const RowSpool *rows, RowId first, StoredRow *block);

#endif
