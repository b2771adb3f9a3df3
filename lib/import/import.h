// Knows a file by its first bytes, and opens it as a source of rows.
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "base/cli.h"
#include "storage/stored_source.h"
#include "trace/instruments.h"

// A table, an Instruments export, or a trace in any container. With no file, it reads stdin.
Source *import_open(Words files);

// The same, unless the files are from Instruments. They are then opened one by one, into `tables`,
// and it returns NULL.
Source *import_open_either(Words files, InstrumentsTables *tables);

// Traces only. Several files are one trace, as if they were joined. Each loss that affects the
// kinds that are asked for is a warning.
Source *import_open_trace(Words files, StoredSourceOptions options);

#endif
