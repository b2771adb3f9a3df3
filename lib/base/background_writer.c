#include "base/background_writer.h"

#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/thread_pool.h"

struct BackgroundWriter {
    ThreadPool *pool;
    int descriptor;
    uint64_t offset;
    Text unwritten;
};

// What fails here is left for the caller to write, so that one thread reports a full disk.
static void try_write(void *job)
{
    BackgroundWriter *writer = job;
    Text bytes = writer->unwritten;
    ssize_t count = pwrite(writer->descriptor, bytes.data, bytes.size, (off_t)writer->offset);
    if (count > 0) {
        writer->offset += (size_t)count;
        writer->unwritten = text_from(bytes, (size_t)count);
    }
}

BackgroundWriter *background_writer_make(int descriptor, int threads)
{
    BackgroundWriter *writer = NEW(BackgroundWriter);
    writer->descriptor = descriptor;
    writer->pool = thread_pool_make(MIN(threads, 2), try_write);
    return writer;
}

void background_writer_write(BackgroundWriter *writer, uint64_t offset, Text bytes)
{
    background_writer_wait(writer);
    writer->offset = offset;
    writer->unwritten = bytes;
    thread_pool_submit(writer->pool, writer);
}

void background_writer_wait(BackgroundWriter *writer)
{
    if (thread_pool_take(writer->pool))
        file_write_temporary(writer->descriptor, writer->offset, writer->unwritten.data,
                             writer->unwritten.size);
}

void background_writer_free(BackgroundWriter *writer)
{
    background_writer_wait(writer);
    thread_pool_free(writer->pool);
    free(writer);
}
