#include "base/spool.h"

#include <unistd.h>

#include "base/file.h"

// Waking the writer is slow, so it gets more at a time.
enum { TAIL_SIZE = 128 << 10, WRITER_TAIL_SIZE = 512 << 10, READ_SIZE = 32 << 10 };

static void write_out(Spool *spool, Text bytes)
{
    if (bytes.size == 0)
        return;
    spool_settle(spool);
    if (spool->file_size == 0)
        spool->descriptor = file_open_temporary();
    file_write_temporary(spool->descriptor, spool->file_size, bytes.data, bytes.size);
    spool->file_size += bytes.size;
}

static void write_tail(Spool *spool)
{
    if (spool->threads > 1 && spool->file_size > 0) {
        if (!spool->writer)
            spool->writer = background_writer_make(spool->descriptor, spool->threads);
        Buffer full = spool->tail;
        background_writer_write(spool->writer, spool->file_size, buffer_text(&full));
        spool->file_size += full.size;
        spool->tail = spool->leaving;
        spool->leaving = full;
    } else {
        write_out(spool, buffer_text(&spool->tail));
    }
    spool->tail.size = 0;
}

void spool_settle(Spool *spool)
{
    if (spool->writer)
        background_writer_free(spool->writer);
    spool->writer = NULL;
}

uint64_t spool_append(Spool *spool, Text bytes)
{
    uint64_t address = spool_size(spool);
    size_t most = spool->threads > 1 ? WRITER_TAIL_SIZE : TAIL_SIZE;
    if (spool->tail.size + bytes.size > most)
        write_tail(spool);
    if (bytes.size > most)
        write_out(spool, bytes);
    else
        buffer_append(&spool->tail, bytes);
    return address;
}

void spool_overwrite(Spool *spool, uint64_t address, Text bytes)
{
    if (address >= spool->file_size) {
        memcpy(spool->tail.data + (address - spool->file_size), bytes.data, bytes.size);
        return;
    }
    if (spool->writer)
        background_writer_wait(spool->writer);
    spool->leaving.size = 0;
    file_write_temporary(spool->descriptor, address, bytes.data, bytes.size);
}

void spool_read(const Spool *spool, uint64_t address, void *bytes, size_t size)
{
    // The last of what counts as in the file may still be on its way there.
    uint64_t written = spool->file_size - (spool->writer ? spool->leaving.size : 0);
    size_t done = address < written ? MIN(size, written - address) : 0;
    file_read_at(spool->descriptor, address, bytes, done);
    while (done < size) {
        uint64_t at = address + done;
        Text rest = at < spool->file_size
                        ? text_from(buffer_text(&spool->leaving), at - written)
                        : (Text){spool->tail.data + (at - spool->file_size), size - done};
        memcpy((char *)bytes + done, rest.data, MIN(rest.size, size - done));
        done += rest.size;
    }
}

void spool_free(Spool *spool)
{
    spool_settle(spool);
    buffer_free(&spool->leaving);
    if (spool->file_size > 0)
        close(spool->descriptor);
    buffer_free(&spool->tail);
    *spool = (Spool){0};
}

static void refill(SpoolReader *reader, size_t needed)
{
    Buffer *block = &reader->block;
    block->size -= reader->taken;
    if (block->size > 0)
        memmove(block->data, block->data + reader->taken, block->size);
    reader->taken = 0;
    size_t size = MIN(MAX(needed, READ_SIZE) - block->size, reader->end - reader->address);
    spool_read(reader->spool, reader->address, buffer_reserve(block, size), size);
    block->size += size;
    reader->address += size;
}

Text spool_take(SpoolReader *reader, size_t size)
{
    if (size > reader->block.size - reader->taken)
        refill(reader, size);
    Text bytes = text_head(text_from(buffer_text(&reader->block), reader->taken), size);
    reader->taken += size;
    return bytes;
}
