// Layers that decompress a stream.
#ifndef BASE_DECOMPRESS_H
#define BASE_DECOMPRESS_H

#include "base/input.h"

typedef enum {
    CODEC_GZIP,    // gzip or zlib; streams that follow each other are one
    CODEC_ZLIB,    // one such stream; what follows it stays unread
    CODEC_DEFLATE, // the same with no header, as in a zip
    CODEC_ZSTD,
} Codec;

// Past DECOMPRESS_FREE_SIZE bytes, a stream may grow at most DECOMPRESS_MAX_RATIO times.
enum { DECOMPRESS_FREE_SIZE = 64 << 20, DECOMPRESS_MAX_RATIO = 500, DECOMPRESS_MAX_LAYERS = 4 };

Input *decompress(Input *source, Codec codec);

// Adds a layer for each gzip or zstd wrapping that the first bytes show.
Input *decompress_if_packed(Input *source);

// Fails if that much output from that little input is a compression bomb.
void decompress_check_ratio(const char *name, uint64_t packed_size, uint64_t unpacked_size);

#endif
