// The timed rows, in the order that they opened, until names are final and they can be printed.
// The newest are in a ring in memory, where nearly all of them close; the rest are in a file.
#ifndef PERFETTO_TABLE_ROWS_H
#define PERFETTO_TABLE_ROWS_H

#include "base/spiller.h"
#include "base/spool.h"
#include "perfetto/table/layout.h"

// Counts from 1. A row of a kind that is not wanted is 0, and what is done to it has no effect.
typedef uint64_t RowId;

enum { ROW_OPEN = -1, ROW_NO_PEER = INT32_MIN, ROW_MAX_TEXT_SIZE = 16 << 20 };

// "S", "R+" or "DK", with no terminator.
typedef struct {
    char letters[3];
    uint8_t size;
} TaskState;

// What `detail` and `mark` mean in a state row.
typedef enum {
    STATE_RUNNING, // the CPU
    STATE_WOKEN,   // the waker's tid, and irq
    STATE_LEFT,    // the Name of blocked_on, and io_wait
} StateForm;

// The `flags` of a slice, and of a value.
enum { ROW_OF_PROCESS = 1 };
enum { ROW_HAS_REAL = 1, ROW_IS_UNSIGNED = 2 };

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
            uint32_t text_size; // slices, frames and samples keep their own cells in `texts`
        };
        int64_t integer; // the value of a series
        double real;
    };
    uint32_t owner; // a thread, a process or a series
    uint8_t kind;
    bool is_hidden;
    uint8_t form;
    union {
        uint8_t flags;
        char mark; // '0', '1', or 0 if it is not known
    };
} Row;

static inline size_t row_text_size(const Row *row)
{
    return (ONLY(SLICE) | ONLY(FRAME) | ONLY(SAMPLE)) >> row->kind & 1 ? row->text_size : 0;
}

enum { ROWS_RING_SIZE = 128 << 10, ROWS_SPILL_SIZE = 16 << 10, ROWS_BLOCK_SIZE = 4 << 10 };

typedef struct {
    RowId id;
    int64_t end_ts;
} RowEnding;

typedef struct {
    Kinds wanted;
    Row *ring;
    RowId next, oldest; // those from `oldest` on are in the ring
    int descriptor, threads;
    Spiller *spiller; // NULL until there is a file
    Row unwanted;     // takes what is written to row 0
    Row recalled;     // a row of the file, while it is edited
    RowId recalled_id;
    ARRAY(RowEnding) endings; // of rows in the file, which get them many at a time
    Spool texts;
    int64_t first_ts, last_ts; // the bounds of the trace, which unwanted rows move too
} Rows;

Rows rows_make(Kinds wanted, int threads);
void rows_free(Rows *rows);

static inline bool rows_wants(const Rows *rows, Kinds kinds)
{
    return rows->wanted & kinds;
}

static inline void rows_widen_bounds(Rows *rows, int64_t ts)
{
    rows->first_ts = MIN(rows->first_ts, ts);
    rows->last_ts = MAX(rows->last_ts, ts);
}

static inline int64_t rows_start_ts(const Rows *rows)
{
    return MIN(rows->first_ts, rows->last_ts);
}

// As in trace_processor, a trace with rows lasts at least a nanosecond.
static inline int64_t rows_end_ts(const Rows *rows)
{
    return rows->last_ts + (rows->first_ts == rows->last_ts && rows->last_ts < INT64_MAX);
}

void rows_spill(Rows *rows);
Row *rows_recall(Rows *rows, RowId id);
void rows_close_spilled(Rows *rows, RowEnding ending);

// Adds an open row, which the caller fills in where it lies: copying a row that was just built
// stalls the CPU. The pointer is valid until the next call on `rows`.
static inline Row *rows_open(Rows *rows, Kind kind, int64_t ts, uint32_t owner, RowId *id)
{
    rows_widen_bounds(rows, ts);
    *id = 0;
    if (!(rows->wanted >> kind & 1))
        return &rows->unwanted;
    // The rest of the ring is on its way to the file.
    if (rows->next - rows->oldest == ROWS_RING_SIZE - ROWS_SPILL_SIZE)
        rows_spill(rows);
    *id = rows->next++;
    Row *row = &rows->ring[(*id - 1) % ROWS_RING_SIZE];
    *row = (Row){.ts = ts, .dur = ROW_OPEN, .owner = owner, .kind = (uint8_t)kind};
    return row;
}

static inline RowId rows_add(Rows *rows, Row row)
{
    RowId id;
    *rows_open(rows, (Kind)row.kind, row.ts, row.owner, &id) = row;
    return id;
}

// `cells` are escaped, and separated by tabs.
RowId rows_add_with_text(Rows *rows, Row row, Text cells);

// Valid until the next call on `rows`.
static inline Row *rows_edit(Rows *rows, RowId id)
{
    if (id >= rows->oldest)
        return &rows->ring[(id - 1) % ROWS_RING_SIZE];
    return id ? rows_recall(rows, id) : &rows->unwanted;
}

// A row closes once.
static inline void rows_close(Rows *rows, RowId id, int64_t end_ts)
{
    if (id >= rows->oldest) {
        Row *row = rows_edit(rows, id);
        row->dur = end_ts - row->ts;
    } else if (id) {
        rows_close_spilled(rows, (RowEnding){id, end_ts});
    }
}

// Reads the rows back: the block from `first` on, which is 1 or follows the block before.
// Returns how many it has, or 0 at the end. `block` has room for ROWS_BLOCK_SIZE.
size_t rows_read(Rows *rows, RowId first, Row *block);

#endif
