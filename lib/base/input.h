// A stream of bytes: a file, a pipe, or a layer that unpacks another stream.
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include <stdint.h>

#include "base/buffer.h"

typedef struct Input Input;

// A layer is a struct that starts with an Input, and comes from input_new_layer.
struct Input {
    const char *name; // for messages
    size_t (*produce)(Input *input, char *bytes, size_t size);
    void (*release)(Input *input); // may be NULL
    Input *source;
    bool tolerates_cut; // a compressed stream that stops short ends there, instead of failing
    bool is_converted;  // into a table, so its lines are not those of the file
    bool was_cut;
    bool ended;
    uint64_t produced; // bytes so far, with those that are only peeked
    Buffer ahead;      // peeked, and from `ahead_start` on not yet read
    size_t ahead_start;
};

// NULL and "-" are stdin. The path must outlive the stream.
Input *input_open(const char *path);

// The stream owns the descriptor.
Input *input_from_descriptor(const char *name, int descriptor);

// The bytes and the name must outlive the stream.
Input *input_from_text(const char *name, Text bytes);

// A zeroed struct of `size` bytes that reads from `source` and owns it.
void *input_new_layer(Input *source, size_t size,
                      size_t (*produce)(Input *input, char *bytes, size_t size));

// At least `size` of the coming bytes, or all that are left. They stay unread, and the view is
// valid until the next peek or read.
Text input_peek(Input *input, size_t size);

// Passes over bytes that the last peek showed.
void input_skip(Input *input, size_t size);

// Takes exactly `size` bytes, valid as those of a peek are. False, with none taken, if fewer are
// left.
static inline bool input_take(Input *input, size_t size, Text *bytes)
{
    *bytes = text_head(input_peek(input, size), size);
    input_skip(input, bytes->size == size ? size : 0);
    return bytes->size == size;
}

// The same, for a little-endian number of up to 8 bytes.
static inline bool input_take_number(Input *input, size_t size, uint64_t *number)
{
    Text bytes;
    bool is_whole = input_take(input, size, &bytes);
    *number = text_little_endian(bytes);
    return is_whole;
}

// How many bytes were read, skipped or taken.
static inline uint64_t input_offset(const Input *input)
{
    return input->produced - (input->ahead.size - input->ahead_start);
}

// Reads up to `size` bytes, and returns 0 only at the end.
size_t input_read(Input *input, char *bytes, size_t size);

// Appends a whole file, which should be a small one.
void input_append_file(Buffer *out, const char *path);

// Whether this stream, or one under it, stopped short.
bool input_was_cut(const Input *input);

// From here on, a compressed stream that stops short is a failure, as it is if it did already.
void input_refuse_cut(Input *input);

// How many bytes were taken from the file or pipe under all layers.
uint64_t input_raw_size(const Input *input);

// Reading does this by itself, unless another thread reads.
void input_show_progress(const Input *input);

// The unread part of a regular file, for pread. False for pipes and layers.
typedef struct {
    int descriptor;
    uint64_t start, size;
} FileRange;
bool input_file_range(const Input *input, FileRange *range);

// Closes the streams under it too.
void input_close(Input *input);

// Closes the layers from `input` down, but not `kept` or what is under that.
void input_close_above(Input *input, const Input *kept);

#endif
