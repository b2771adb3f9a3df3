#include "base/spiller.h"

#include <unistd.h>

#include "base/crew.h"
#include "base/file.h"
#include "base/memory.h"

struct Spiller {
    Crew *crew;
    int descriptor;
    uint64_t offset;
    Text unwritten;
};

// What fails here is left for the caller to write, so that one thread reports a full disk.
static void try_write(void *job)
{
    Spiller *spiller = job;
    Text bytes = spiller->unwritten;
    ssize_t count = pwrite(spiller->descriptor, bytes.data, bytes.size, (off_t)spiller->offset);
    if (count > 0) {
        spiller->offset += (size_t)count;
        spiller->unwritten = text_from(bytes, (size_t)count);
    }
}

Spiller *spiller_make(int descriptor, int threads)
{
    Spiller *spiller = NEW(Spiller);
    spiller->descriptor = descriptor;
    spiller->crew = crew_make(MIN(threads, 2), try_write);
    return spiller;
}

void spiller_write(Spiller *spiller, uint64_t offset, Text bytes)
{
    spiller_wait(spiller);
    spiller->offset = offset;
    spiller->unwritten = bytes;
    crew_give(spiller->crew, spiller);
}

void spiller_wait(Spiller *spiller)
{
    if (crew_take(spiller->crew))
        file_write_temporary(spiller->descriptor, spiller->offset, spiller->unwritten.data,
                             spiller->unwritten.size);
}

void spiller_free(Spiller *spiller)
{
    spiller_wait(spiller);
    crew_free(spiller->crew);
    free(spiller);
}
