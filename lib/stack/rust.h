// Instruments demangles a Rust name only halfway, and flame graph tools finish the job.
#ifndef STACK_RUST_H
#define STACK_RUST_H

#include "base/buffer.h"

// Appends a frame's symbol. "_$LT$a..B$GT$::f::h0123456789abcdef" becomes
// "<a::B>::f::h0123456789abcdef", and a symbol without such a hash stays as it is.
void rust_append_readable(Buffer *out, Text symbol);

// The same without the hash, and as Rust itself spells the name.
void rust_append_without_hash(Buffer *out, Text symbol);

// The size of the "::h0123456789abcdef" that ends the symbol, or 0.
size_t rust_hash_size(Text symbol);

#endif
