// Readable C++ and Rust names, without the hashes that differ from one build to the next.
#ifndef STACK_DEMANGLE_H
#define STACK_DEMANGLE_H

#include "base/buffer.h"

// Appends a symbol, which is a cell or a part of one. "_ZN7Physics4stepEf" becomes
// "Physics::step(float)". Any other name, and one that is readable already, loses only its hash.
void demangle_symbol(Buffer *out, Text symbol);

// The same for each frame of a stack, or for one frame. The libraries stay.
void demangle_stack(Buffer *out, Text stack);

// The same, but a name with no hash stays as it is. The names of two builds are then equal.
void demangle_only_hashed(Buffer *out, Text stack);

#endif
