// Turns the XML of `xctrace export --xpath` into one table, a row at a time:
//
//     <row><duration id="1" fmt="1 µs">1000</duration><sentinel/></row>      1000  (empty)
//     <row><duration ref="1"/><string id="2" fmt="hi">hi</string></row>      1000  hi
//
// Every fault ends the program.
#ifndef XCTRACE_EXPORT_H
#define XCTRACE_EXPORT_H

#include "base/cli.h"
#include "base/input.h"

typedef struct {
    const char *columns; // separated by commas, or NULL for all
    uint64_t node;       // counted from 1 over all the documents, or 0 for all
    bool prefers_fmt;
    bool libxml2_only; // turns the row scanner off, which changes nothing but the speed
} ExportOptions;

// Whether an export starts here, or after what xctrace printed first.
bool export_is_in(Input *input);

// What the start of an export says of it.
typedef struct {
    char schema[64]; // empty if it has none
    int64_t run;     // its position among the runs of the trace, from 1; or 0
    bool is_absent;  // the run has no such table
} ExportHead;

// It also knows an absent table by the line with which xct2tsv fails on it.
ExportHead export_peek(Input *input);

// The table's text, as a layer over the unpacked document `first`. The documents in `later` follow.
Input *export_open(Input *first, Words later, ExportOptions options);

// Instead of input_read: the next line or two, as soon as they are known. Empty at the end.
Text export_next_lines(Input *table);

#endif
