// Writes to a temporary file on another core, while its caller goes on.
#ifndef BASE_BACKGROUND_WRITER_H
#define BASE_BACKGROUND_WRITER_H

#include <stdint.h>

#include "base/text.h"

typedef struct BackgroundWriter BackgroundWriter;

// With one thread, the caller writes when it waits.
BackgroundWriter *background_writer_make(int descriptor, int threads);

// Waits for the write before. The bytes must stay as they are until the next call on `writer`.
void background_writer_write(BackgroundWriter *writer, uint64_t offset, Text bytes);

// Returns when all is in the file.
void background_writer_wait(BackgroundWriter *writer);

// Leaves the file open.
void background_writer_free(BackgroundWriter *writer);

#endif
