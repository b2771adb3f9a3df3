// The reader's fast path: splits a few kilobytes of rows at once, and lists the wanted ones.
// It stops at the first line that is not plainly a row, which the reader then takes with care.
#ifndef TSV_BATCH_H
#define TSV_BATCH_H

#include "tsv/cells.h"

// Small enough for the starts of its cells to stay in the fastest cache.
enum { BATCH_SIZE = 4 << 10 };

// A kind is this, TSV_SKIP, or not negative.
enum { BATCH_NEEDS_CARE = -2 };

typedef struct {
    uint32_t first_cell; // in the batch's `starts`
    int kind;
} BatchRow;

typedef struct {
    size_t width;
    bool has_kinds; // without them, the first byte of a row is all that matters to `kind_of`
    int (*kind_of)(void *context, Text first_cell); // its answers are remembered
    void *context;
} BatchTable;

// It starts as {0}, with `table` set.
typedef struct {
    BatchTable table;
    const BatchRow *end; // of the rows
    BatchRow rows[BATCH_SIZE];
    uint32_t starts[BATCH_SIZE + CELLS_SPARE];
    struct {
        uint64_t letters;
        int kind;
    } known[256];
} Batch;

typedef struct {
    size_t lines;
    size_t plain_lines, plain_size; // of the first lines, from which the rows were taken
} BatchCount;

// The text starts with a line, has at most BATCH_SIZE bytes, and is padded as for cells_find.
BatchCount batch_read(Batch *batch, Text text, bool has_quoted_field);

#endif
