// What an importer makes of a trace. It is read as rows once all names are final.
#ifndef STORAGE_STORAGE_H
#define STORAGE_STORAGE_H

#include "base/input.h"
#include "storage/cpus.h"
#include "storage/device.h"
#include "storage/loss.h"
#include "storage/series.h"
#include "storage/tasks.h"
#include "trace/state_tracks.h"

typedef struct {
    const char *name;       // of the input, for messages
    Kinds needed;           // the kinds to work out, which may be more than those that are kept
    bool needs_only_bounds; // of the kernel's events, which need not all be parsed then
    bool (*takes_counter)(Text name);
    bool (*takes_track)(Text track);
    int threads;
    Names *names;
    Tasks tasks;
    Cpus cpus;
    Device device;
    Losses losses;
    Intern series;
    Map cpu_series; // by CpuCounter and CPU, since these have most of the rows
    RowSpool rows;
    StateTracks *state_tracks; // NULL if all states are to be rows
    Buffer cells;              // of the row that is being made
} Storage;

static inline bool storage_needs(const Storage *storage, Kinds kinds)
{
    return storage->needed & kinds;
}

// The reader of one format. It may be given several files, which are one trace.
typedef struct {
    void *(*open)(Storage *storage);
    void (*read)(void *importer, Input *input);
    void (*finish)(void *importer); // adds the rows that had to wait, and frees the importer
} Importer;

#endif
