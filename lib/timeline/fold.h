// Slices are the same if their names are, numbers and ids aside.
#ifndef TIMELINE_FOLD_H
#define TIMELINE_FOLD_H

#include "base/buffer.h"

// Appends the name with '*' for each number or id, and with one space for each run of them.
void fold_name(Buffer *out, Text name);

#endif
