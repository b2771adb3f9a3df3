// What `atrace -z` writes: some chatter, the line "TRACE:", and a zlib stream.
#ifndef SYSTRACE_COMPRESSED_H
#define SYSTRACE_COMPRESSED_H

#include "base/input.h"

// The text in it, or `input` itself if that is not compressed.
Input *systrace_decompress(Input *input);

#endif
