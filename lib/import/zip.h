// Reads a zip archive from front to back, by its local headers, so that a pipe will do.
#ifndef IMPORT_ZIP_H
#define IMPORT_ZIP_H

#include "base/input.h"

// The next member as a layer over `archive`, or NULL after the last. `name` receives its path.
// Read it to its end, which checks its CRC, and close it with input_close_above(member, archive).
Input *zip_next_member(Input *archive, Buffer *name);

#endif
