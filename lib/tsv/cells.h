// Finds where all the cells of many lines start, at a cost that follows their bytes alone.
#ifndef TSV_CELLS_H
#define TSV_CELLS_H

#include <stdint.h>

#include "base/text.h"

// In place of a kind, for a row that is not wanted.
enum { TSV_SKIP = -1 };

// How many entries of `starts` may be overwritten beyond those that are found.
enum { CELLS_SPARE = 16 };

// A cell ends with a tab or a newline, and a line with a newline.
typedef struct {
    size_t cells, lines;
} CellCount;

// Sets starts[0] to 0, and starts[N] to the offset after the end of the Nth cell.
// LINES_PADDING bytes after the text must be readable.
CellCount cells_find(Text text, uint32_t *starts);

// The same without the instructions that only newer processors have.
CellCount cells_find_portable(Text text, uint32_t *starts);

#endif
