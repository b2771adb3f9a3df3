// Opens the compressed packets of a trace on several cores, and gives them back in their order.
#ifndef PERFETTO_WIRE_INFLATER_H
#define PERFETTO_WIRE_INFLATER_H

#include "base/decompress.h"

typedef struct Inflater Inflater;

// `name` is for messages. `threads` counts the caller.
Inflater *inflater_make(const char *name, int threads);

bool inflater_has_room(const Inflater *inflater);

// It copies the bytes. The stream of the last take must be closed by then.
void inflater_add(Inflater *inflater, Text packed, Codec codec);

// The oldest as a stream, which the caller closes, or NULL if there is none. A fault in the
// compressed data fails only when reading gets there.
Input *inflater_take(Inflater *inflater);

// All were taken and closed by then. It may be NULL.
void inflater_free(Inflater *inflater);

#endif
