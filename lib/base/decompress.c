#include "base/decompress.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/sniff.h"

typedef struct {
    Input input;
    Codec codec;
    z_stream zlib;
    ZSTD_DStream *zstd;
    bool between_streams;
} Decompressor;

typedef struct {
    size_t taken, made;
} Progress;

void decompress_check_ratio(const char *name, uint64_t packed_size, uint64_t unpacked_size)
{
    if (unpacked_size > DECOMPRESS_FREE_SIZE && unpacked_size / DECOMPRESS_MAX_RATIO > packed_size)
        fail("%s: this grows more than %d times when decompressed, like a compression bomb; "
             "if you trust it, decompress it first",
             name, DECOMPRESS_MAX_RATIO);
}

static _Noreturn void fail_corrupt(const Decompressor *layer, const char *reason)
{
    fail("%s: the compressed data is corrupt (%s); copy or download the file again",
         layer->input.name, reason);
}

static Progress step_zlib(Decompressor *layer, Text packed, char *bytes, size_t size)
{
    z_stream *zlib = &layer->zlib;
    if (layer->between_streams)
        inflateReset(zlib);
    zlib->next_in = (const Bytef *)packed.data;
    zlib->avail_in = (uInt)MIN(packed.size, UINT_MAX);
    zlib->next_out = (Bytef *)bytes;
    zlib->avail_out = (uInt)MIN(size, UINT_MAX);
    int result = inflate(zlib, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
        fail_corrupt(layer, zlib->msg ? zlib->msg : zError(result));
    layer->between_streams = result == Z_STREAM_END;
    return (Progress){(size_t)((const char *)zlib->next_in - packed.data),
                      (size_t)((char *)zlib->next_out - bytes)};
}

static Progress step_zstd(Decompressor *layer, Text packed, char *bytes, size_t size)
{
    ZSTD_inBuffer in = {packed.data, packed.size, 0};
    ZSTD_outBuffer out = {bytes, size, 0};
    size_t result = ZSTD_decompressStream(layer->zstd, &out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        fail("%s: out of memory for decompression; decompress it first", layer->input.name);
    if (ZSTD_getErrorCode(result) == ZSTD_error_dictionary_wrong)
        fail("%s: this was compressed with a dictionary; decompress it first, with zstd -d -D",
             layer->input.name);
    if (ZSTD_isError(result))
        fail_corrupt(layer, ZSTD_getErrorName(result));
    layer->between_streams = result == 0;
    return (Progress){in.pos, out.pos};
}

// Tape, dd and tar fill a file's last block with zeros. No stream starts with one.
static void skip_padding(Input *source)
{
    for (;;) {
        Text bytes = input_peek(source, 1);
        size_t count = 0;
        while (count < bytes.size && bytes.data[count] == '\0')
            count++;
        if (count == 0)
            return;
        input_skip(source, count);
    }
}

static size_t produce_unpacked(Input *input, char *bytes, size_t size)
{
    Decompressor *layer = (Decompressor *)input;
    bool is_single = layer->codec == CODEC_ZLIB || layer->codec == CODEC_DEFLATE;
    for (;;) {
        if (layer->between_streams && !is_single)
            skip_padding(input->source);
        Text packed = input_peek(input->source, 1);
        if (layer->between_streams && (packed.size == 0 || is_single))
            return 0;
        Progress step = layer->codec == CODEC_ZSTD ? step_zstd(layer, packed, bytes, size)
                                                   : step_zlib(layer, packed, bytes, size);
        input_skip(input->source, step.taken);
        // Layers multiply their ratios, so the output is held against the file itself.
        decompress_check_ratio(input->name, input_raw_size(input), input->produced);
        if (step.made > 0)
            return step.made;
        if (packed.size == 0 && !layer->between_streams)
            break;
    }
    if (!input->tolerates_cut)
        fail("%s: the compressed data is cut short; copy or download the file again", input->name);
    input->was_cut = true;
    return 0;
}

static void release(Input *input)
{
    Decompressor *layer = (Decompressor *)input;
    if (layer->codec == CODEC_ZSTD)
        ZSTD_freeDStream(layer->zstd);
    else
        inflateEnd(&layer->zlib);
}

static bool start_zlib(Decompressor *layer)
{
    enum { EITHER_HEADER = MAX_WBITS + 32, NO_HEADER = -MAX_WBITS };
    int header = layer->codec == CODEC_DEFLATE ? NO_HEADER : EITHER_HEADER;
    return inflateInit2(&layer->zlib, header) == Z_OK;
}

// By default the library refuses the windows of zstd --long=28 and above. A window takes memory
// only as it fills.
static bool start_zstd(Decompressor *layer)
{
    layer->zstd = ZSTD_createDStream();
    int most = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    return layer->zstd &&
           !ZSTD_isError(ZSTD_DCtx_setParameter(layer->zstd, ZSTD_d_windowLogMax, most));
}

Input *decompress(Input *source, Codec codec)
{
    int depth = 0;
    for (const Input *below = source; below; below = below->source)
        depth += below->produce == produce_unpacked;
    if (depth >= DECOMPRESS_MAX_LAYERS)
        fail("%s: compressed more than %d times over; decompress it first", source->name,
             DECOMPRESS_MAX_LAYERS);
    Decompressor *layer = input_new_layer(source, sizeof *layer, produce_unpacked);
    layer->input.release = release;
    layer->codec = codec;
    if (!(codec == CODEC_ZSTD ? start_zstd(layer) : start_zlib(layer)))
        fail("out of memory for decompression");
    return &layer->input;
}

Input *decompress_if_packed(Input *source)
{
    for (;;) {
        Format format = sniff(source);
        if (format != FORMAT_GZIP && format != FORMAT_ZSTD)
            return source;
        source = decompress(source, format == FORMAT_GZIP ? CODEC_GZIP : CODEC_ZSTD);
    }
}
