// Turns the XML of `xctrace export --xpath` into one table on stdout:
//
//     <row><duration id="1" fmt="1 µs">1000</duration><sentinel/></row>      1000  (empty)
//     <row><duration ref="1"/><string id="2" fmt="hi">hi</string></row>      1000  hi
//
// Every fault ends the program.
#ifndef XCTRACE_EXPORT_H
#define XCTRACE_EXPORT_H

#include "base/input.h"

typedef struct {
    const char *columns; // separated by commas, or NULL for all
    uint64_t node;       // counted from 1 over all the documents, or 0 for all
    bool prefers_fmt;
    bool libxml2_only; // turns the row scanner off, which changes nothing but the speed
} ExportOptions;

typedef struct Export Export;

Export *export_start(const ExportOptions *options);

// Reads one document. The input stays the caller's.
void export_read(Export *export, Input *input);

// Writes what had to wait, and frees the export. The caller ends with tsv_finish.
void export_finish(Export *export);

#endif
