// Suggestions for a mistyped name.
#ifndef BASE_NEAR_H
#define BASE_NEAR_H

#include "base/buffer.h"

// Appends the few `names` that come nearest to `typed`, as "a, b, c".
void near_names(Buffer *out, Text typed, const Text *names, size_t count);

// Whether one is the other with a slip or two of the finger, case aside.
bool near_is_typo(Text a, Text b);

#endif
