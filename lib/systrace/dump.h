// The tables of `ps` that systrace puts beside its events. Only they have full process names.
#ifndef SYSTRACE_DUMP_H
#define SYSTRACE_DUMP_H

#include "storage/storage.h"

typedef enum { DUMP_NONE, DUMP_PROCESSES, DUMP_THREADS } DumpTable;

// Reads a header or a row, and returns the table that the next line would belong to.
DumpTable dump_read_line(Storage *storage, DumpTable table, Text line);

#endif
