// Turns a record of CSV, or of TSV with quoted fields, into a plain line of cells.
#ifndef TSV_QUOTED_H
#define TSV_QUOTED_H

#include <csv.h>

#include "base/buffer.h"

typedef struct {
    struct csv_parser parser;
    Buffer line;
    size_t field_count;
    bool is_whole;
} QuotedRecord;

void quoted_init(QuotedRecord *record);
void quoted_start(QuotedRecord *record, char separator);

// Takes the record's next line, and returns true if that was its last.
bool quoted_add_line(QuotedRecord *record, Text line);

// The cells, separated by tabs and padded like a line of base/lines.h.
Text quoted_cells(QuotedRecord *record);

// Whether a spreadsheet could take the text for a formula. tsv2csv puts a ' before such a text,
// and a record drops it again.
bool quoted_needs_guard(Text raw);

// Whether a field of these tab-separated lines starts with a quote.
bool quoted_has_field(Text lines);

void quoted_free(QuotedRecord *record);

#endif
