// The one table reader: TSV as our filters write it, and whatever a spreadsheet makes of that.
//
//     TsvReader *table = tsv_open(files);
//     int dur = tsv_require(table, "dur", "pipe a trace through pftrace2tsv");
//     while (tsv_next(table))
//         total_ns += tsv_int_or(table, dur, 0);
//     tsv_close(table);
//
// Cells keep their escapes, and are valid until the next row. Every fault ends the program.
#ifndef TSV_READER_H
#define TSV_READER_H

#include <stdint.h>

#include "base/cli.h"
#include "base/input.h"
#include "tsv/cells.h"

// The column that a table lacks. Its cell is empty in every row.
enum { TSV_ABSENT = -1 };
enum { TSV_MAX_COLUMNS = 10000 };

// What the inline functions need. The rest of a reader is private to reader.c.
typedef struct {
    const char *text;
    const uint32_t *starts; // cell N is from starts[N] up to the byte before starts[N + 1]
    unsigned width;
    int kind;
    char separator;
    char decimal_mark; // 0 until a cell has shown it
} TsvReader;

// Reads the files as one table, or stdin if there are none. They may be in gzip or zstd.
TsvReader *tsv_open(Words files);
TsvReader *tsv_open_file(const char *path);

// Reads a file of file_open_temporary from its start, and leaves it open.
TsvReader *tsv_open_temporary(int descriptor, const char *name);

// The same as tsv_open, where the first file is open and unpacked already. The reader owns it.
// `convert` is given each file, and may put a layer over it.
TsvReader *tsv_open_input(Input *first, Words files, Input *(*convert)(Input *input));

// Leaves the later files to the caller.
void tsv_end_with_this_file(TsvReader *table);

void tsv_close(TsvReader *table);

// The current file and line, for messages.
const char *tsv_file_name(const TsvReader *table);
uint64_t tsv_line_number(const TsvReader *table);

int tsv_column_count(const TsvReader *table);
const char *tsv_column_name(const TsvReader *table, int column);

// The column of that name, in any case, or TSV_ABSENT.
int tsv_column(const TsvReader *table, const char *name);

// The same, or a failure that lists the table's columns and ends with `remedy`.
int tsv_require(const TsvReader *table, const char *name, const char *remedy);

// From here on, takes the rows for whose `kind` cell the function gives a number from 0 up, and
// soon skips those for which it gives TSV_SKIP. A table without that column has only kind 0.
void tsv_take_kinds(TsvReader *table, int (*kind_of)(void *context, Text kind), void *context);

bool tsv_next(TsvReader *table);

// The row's kind, as the function of tsv_take_kinds gave it.
static inline int tsv_kind(const TsvReader *table)
{
    return table->kind;
}

// For a column that the table has.
static inline Text tsv_known_cell(const TsvReader *table, unsigned column)
{
    const uint32_t *start = table->starts + column;
    return (Text){table->text + start[0], start[1] - start[0] - 1};
}

// Eight bytes after a cell that is not empty may be read.
static inline Text tsv_cell(const TsvReader *table, int column)
{
    return (unsigned)column < table->width ? tsv_known_cell(table, (unsigned)column) : TEXT("");
}

// The cell without the spaces around it, for names that people type.
static inline Text tsv_trimmed(const TsvReader *table, int column)
{
    return text_trim(tsv_cell(table, column));
}

// Fails with the file and line of the row.
_Noreturn void tsv_fail(const TsvReader *table, const char *format, ...) PRINTF_LIKE(2);

#endif
