// Whole reads and writes on descriptors, and temporary files.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdint.h>

#include "base/text.h"

// False, with errno set, unless all was written.
bool file_write(int descriptor, Text bytes);

// Reads exactly `size` bytes, or fails.
void file_read_at(int descriptor, uint64_t offset, void *bytes, size_t size);

// A file in TMPDIR that has no name, so that nothing is left however the program ends.
int file_open_temporary(void);
void file_write_temporary(int descriptor, uint64_t offset, const void *bytes, size_t size);
uint64_t file_size(int descriptor);

// Gives `path` the contents of such a file, in one step. The folders on the way are made.
void file_publish(int descriptor, const char *path);

// Lets a pipe hold more, where the system allows it: the two ends then wait less for each other.
void file_widen_pipe(int descriptor);

#endif
