// Unpacks or converts the next block of a stream on another core, while the caller uses this one.
#ifndef BASE_READ_AHEAD_H
#define BASE_READ_AHEAD_H

#include "base/input.h"

// The same bytes as `source`, which it owns. A failure there comes when its block is due.
Input *read_ahead(Input *source);

#endif
