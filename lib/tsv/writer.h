// The one table that a program writes, on stdout. Once it has a header, a failure or an
// interrupt ends it with a "#error:" line, so that no later stage takes a part for the whole.
#ifndef TSV_WRITER_H
#define TSV_WRITER_H

#include <stdint.h>

#include "base/buffer.h"

// Writes the header, from names separated by spaces.
void tsv_write_header(const char *names);

// The same, unless it is written. A header that waits for the first row lets an input that is
// refused give no table at all.
void tsv_write_header_once(const char *names);

// For a reader: even a failure before the header then writes that line, if stdout is a pipe. The
// next filter would otherwise report an empty input.
void tsv_pass_failure_on(void);

// Starts a table whose header the caller writes as its first row.
void tsv_begin(void);

// Each of these adds one field to the row.
void tsv_put_empty(void);
void tsv_put_text(Text raw);
void tsv_put_string(const char *raw);
void tsv_put_cell(Text cell); // already escaped, as the reader gives it
void tsv_put_int(int64_t value);
void tsv_put_int_or_none(int64_t value); // INT64_MIN is empty
void tsv_put_uint(uint64_t value);
void tsv_put_fixed(double value, int decimals); // NAN is empty
void tsv_put_double(double value);              // every digit needed; NAN is empty
void tsv_put_ms(int64_t ns);                    // milliseconds, with three decimals

void tsv_put_ms_if(bool is_known, int64_t ns);
void tsv_end_row(void);

// For a hot loop that formats whole rows itself: it takes room for at least `size` bytes,
// fills some with rows that end in '\n', and commits their end.
char *tsv_reserve_rows(size_t size);
void tsv_commit_rows(const char *end);

// For whole rows from the caller's own buffer, and for output that is no TSV, such as a page.
void tsv_write_bytes(Text bytes);

// Writes what is left, and fails unless all of it arrived. Returns STATUS_DONE, for main.
int tsv_finish(void);

#endif
