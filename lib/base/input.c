#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/progress.h"

enum { PEEK_BLOCK_SIZE = 64 << 10 };

typedef struct {
    Input input;
    int descriptor;
    bool is_regular;
    uint64_t offset, size; // the size is 0 for a pipe
} FileInput;

typedef struct {
    Input input;
    Text rest;
} TextInput;

static size_t read_file(Input *input, char *bytes, size_t size)
{
    FileInput *file = (FileInput *)input;
    ssize_t count;
    do
        count = read(file->descriptor, bytes, size);
    while (count < 0 && errno == EINTR);
    if (count < 0)
        fail("%s: cannot read: %s", input->name, strerror(errno));
    file->offset += (uint64_t)count;
    input_show_progress(input);
    return (size_t)count;
}

static void close_file(Input *input)
{
    int descriptor = ((FileInput *)input)->descriptor;
    if (descriptor != STDIN_FILENO)
        close(descriptor);
}

Input *input_open(const char *path)
{
    return !path || strcmp(path, "-") == 0 ? input_from_descriptor("stdin", STDIN_FILENO)
                                           : input_from_descriptor(path, open(path, O_RDONLY));
}

Input *input_from_descriptor(const char *name, int descriptor)
{
    FileInput *file = NEW(FileInput);
    file->input = (Input){.name = name, .produce = read_file, .release = close_file};
    file->descriptor = descriptor;
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        fail("%s: cannot open: %s", file->input.name, strerror(errno));
    if (S_ISDIR(status.st_mode))
        fail("%s: this is a folder; name a file, or for an Instruments .trace run xct-export",
             file->input.name);
    file->is_regular = S_ISREG(status.st_mode);

    if (file->is_regular) {
        file->offset = (uint64_t)lseek(file->descriptor, 0, SEEK_CUR);
        file->size = (uint64_t)status.st_size;
    } else {
        file_widen_pipe(file->descriptor);
    }
    return &file->input;
}

static size_t read_text(Input *input, char *bytes, size_t size)
{
    return text_read(&((TextInput *)input)->rest, bytes, size);
}

Input *input_from_text(const char *name, Text bytes)
{
    TextInput *text = NEW(TextInput);
    *text = (TextInput){{.name = name, .produce = read_text}, bytes};
    return &text->input;
}

void *input_new_layer(Input *source, size_t size,
                      size_t (*produce)(Input *input, char *bytes, size_t size))
{
    Input *layer = memory_zeroed(1, size);
    layer->name = source->name;
    layer->produce = produce;
    layer->source = source;
    layer->tolerates_cut = source->tolerates_cut;
    return layer;
}

static size_t produce(Input *input, char *bytes, size_t size)
{
    size_t count = input->ended ? 0 : input->produce(input, bytes, size);
    input->ended = count == 0;
    input->produced += count;
    return count;
}

static Text unread(const Input *input)
{
    return text_from(buffer_text(&input->ahead), input->ahead_start);
}

Text input_peek(Input *input, size_t size)
{
    Buffer *ahead = &input->ahead;
    while (unread(input).size < size && !input->ended) {
        if (input->ahead_start > 0) {
            ahead->size -= input->ahead_start;
            memmove(ahead->data, ahead->data + input->ahead_start, ahead->size);
            input->ahead_start = 0;
        }
        ahead->size += produce(input, buffer_reserve(ahead, PEEK_BLOCK_SIZE), PEEK_BLOCK_SIZE);
    }
    return unread(input);
}

void input_skip(Input *input, size_t size)
{
    input->ahead_start += size;
}

size_t input_read(Input *input, char *bytes, size_t size)
{
    Text peeked = text_head(unread(input), size);
    if (peeked.size == 0)
        return produce(input, bytes, size);
    memcpy(bytes, peeked.data, peeked.size);
    input_skip(input, peeked.size);
    return peeked.size;
}

void input_append_file(Buffer *out, const char *path)
{
    Input *input = input_open(path);
    buffer_append(out, input_peek(input, SIZE_MAX));
    input_close(input);
}

bool input_was_cut(const Input *input)
{
    while (input && !input->was_cut)
        input = input->source;
    return input != NULL;
}

void input_refuse_cut(Input *input)
{
    for (; input; input = input->source) {
        if (input->was_cut)
            fail("%s: the compressed data is cut short; copy or download the file again",
                 input->name);
        input->tolerates_cut = false;
    }
}

static const Input *under_all_layers(const Input *input)
{
    while (input->source)
        input = input->source;
    return input;
}

uint64_t input_raw_size(const Input *input)
{
    return under_all_layers(input)->produced;
}

void input_show_progress(const Input *input)
{
    input = under_all_layers(input);
    const FileInput *file = (const FileInput *)input;
    if (input->produce == read_file)
        progress_show("reading", file->offset, file->size);
}

bool input_file_range(const Input *input, FileRange *range)
{
    const FileInput *file = (const FileInput *)input;
    if (input->produce != read_file || !file->is_regular)
        return false;
    uint64_t start = file->offset - unread(input).size;
    *range = (FileRange){file->descriptor, start, MAX(file->size, start) - start};
    return true;
}

void input_close(Input *input)
{
    input_close_above(input, NULL);
}

void input_close_above(Input *input, const Input *kept)
{
    while (input != kept) {
        Input *source = input->source;
        if (input->release)
            input->release(input);
        buffer_free(&input->ahead);
        free(input);
        input = source;
    }
}
