// Bytes that are appended now and read later. All but the newest go to a temporary file, which
// a short spool never needs. A spool starts as {0}.
#ifndef BASE_SPOOL_H
#define BASE_SPOOL_H

#include <stdint.h>

#include "base/background_writer.h"
#include "base/buffer.h"

typedef struct {
    Buffer tail;
    uint64_t file_size;
    int descriptor;
    int threads; // with more than 1, a full tail is written on another core
    BackgroundWriter *writer;
    Buffer leaving; // the tail before, which the writer has
} Spool;

static inline uint64_t spool_size(const Spool *spool)
{
    return spool->file_size + spool->tail.size;
}

// Returns the address of the bytes.
uint64_t spool_append(Spool *spool, Text bytes);

// Waits until all is written, and ends the writer.
void spool_settle(Spool *spool);

// Replaces the bytes of one append.
void spool_overwrite(Spool *spool, uint64_t address, Text bytes);

void spool_read(const Spool *spool, uint64_t address, void *bytes, size_t size);
void spool_free(Spool *spool);

// Reads a range in order. It starts as {spool, address, end}, and ends with buffer_free(&block).
typedef struct {
    const Spool *spool;
    uint64_t address, end; // what is not yet in `block`
    Buffer block;
    size_t taken;
} SpoolReader;

static inline bool spool_has_more(const SpoolReader *reader)
{
    return reader->taken < reader->block.size || reader->address < reader->end;
}

// The next `size` bytes, which the range has. They are valid until the next call.
Text spool_take(SpoolReader *reader, size_t size);

#endif
