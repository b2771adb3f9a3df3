// What is missing from the trace, why, and what to do about it.
#ifndef PERFETTO_MODEL_LOSS_H
#define PERFETTO_MODEL_LOSS_H

#include "perfetto/order/delivery.h"
#include "perfetto/table/layout.h"
#include "perfetto/table/names.h"

enum { LOSS_UNKNOWN = -1 };

typedef struct {
    const char *name;
    Kinds affects;
    int64_t ts, dur, cpu, value; // each may be LOSS_UNKNOWN
    Name text;
} Loss;

// Losses that are counted over the whole trace, and give one row.
typedef enum {
    TALLY_GAPS,
    TALLY_UNREADABLE,
    TALLY_NO_DESCRIPTOR,
    TALLY_WRITER,
    TALLY_UNTIMED,
    TALLY_OTHER_MACHINE,
    TALLY_CORRUPT,
    TALLY_FLUSH,
    TALLY_SAMPLES,
    TALLY_TOO_DEEP,
    TALLY_COUNT
} Tally;

// It starts as {0}.
typedef struct {
    ARRAY(Loss) all;
    struct {
        uint64_t count;
        Kinds affects;
    } tallies[TALLY_COUNT];
    Kinds overflowed; // those of a buffer that was too small
} Losses;

static inline Loss loss_named(const char *name, Kinds affects)
{
    return (Loss){name, affects, LOSS_UNKNOWN, LOSS_UNKNOWN, LOSS_UNKNOWN, LOSS_UNKNOWN, 0};
}

// The text says what happened, and then the remedy.
void loss_add(Trace *trace, Loss loss, const char *format, ...) PRINTF_LIKE(3);

void loss_tally(Losses *losses, Tally tally, Kinds affects, uint64_t count);

// Adds the tallies, and warns of each loss that touches the rows to be printed.
void losses_finish(Trace *trace);

void losses_free(Losses *losses);

#endif
