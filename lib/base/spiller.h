// Writes to a temporary file on another core, while its caller goes on.
#ifndef BASE_SPILLER_H
#define BASE_SPILLER_H

#include <stdint.h>

#include "base/text.h"

typedef struct Spiller Spiller;

// With one thread, the caller writes when it waits.
Spiller *spiller_make(int descriptor, int threads);

// Waits for the write before. The bytes must stay as they are until the next call on `spiller`.
void spiller_write(Spiller *spiller, uint64_t offset, Text bytes);

// Returns when all is in the file.
void spiller_wait(Spiller *spiller);

// Leaves the file open.
void spiller_free(Spiller *spiller);

#endif
