// A trace as a source of rows: an importer fills a Storage, whose rows are then read back.
#ifndef STORAGE_STORED_SOURCE_H
#define STORAGE_STORED_SOURCE_H

#include "storage/storage.h"
#include "trace/range_option.h"

typedef struct {
    int threads;
    RangeOption range;  // leaves out the rows that lie outside it
    bool clips;         // and cuts the others to it
    bool is_read_often; // an index then lets each reading skip the blocks that lack its kinds
} StoredSourceOptions;

// The first source_start calls `import`, for the kinds of its request.
Source *stored_source_open(const char *name, StoredSourceOptions options,
                           void (*import)(void *context, Storage *storage), void *context);

#endif
