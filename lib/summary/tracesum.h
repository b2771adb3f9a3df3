// Makes every summary that one run has data for. A trace is decoded once, in a child process, and
// each summary is written by a child of that one.
#ifndef SUMMARY_TRACESUM_H
#define SUMMARY_TRACESUM_H

#include "summary/summary.h"

typedef struct {
    Words files;
    const char *process, *tag; // or NULL
    Words slices;              // whose breakdown to take
    const char *only;          // the tables to make, separated by spaces; NULL for all
    const char *name;          // of the run, for messages
    int cores;
    bool wants_csv;

    // Temporary files without a name, by position in summary_list. One that is not made is empty,
    // or -1 if it is not asked for.
    int *tables, *csvs;
    int log;
} Tracesum;

// Opens the files.
void tracesum_open(Tracesum *run);

// Fills them. What is wrong with an input goes into the log, but a fault of the machine fails.
void tracesum_make(const Tracesum *run);

// Writes PREFIX.TABLE.tsv and .csv, removes those that are not made, and last of all writes the
// log.
void tracesum_publish(const Tracesum *run, const char *prefix);

void tracesum_close(Tracesum *run);

#endif
