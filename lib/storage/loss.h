// What is missing from the trace, why, and what to do about it.
#ifndef STORAGE_LOSS_H
#define STORAGE_LOSS_H

#include "trace/row.h"

typedef struct {
    const char *name;
    Kinds affects;
    int64_t ts, dur, cpu, value; // each may be ROW_NONE
    char *text;
} Loss;

// Losses that are counted over the whole trace, and give one row.
typedef enum {
    TALLY_GAPS,
    TALLY_UNREADABLE,
    TALLY_NO_DESCRIPTOR,
    TALLY_WRITER,
    TALLY_UNTIMED,
    TALLY_BEFORE_BOOT,
    TALLY_OTHER_MACHINE,
    TALLY_CORRUPT,
    TALLY_BAD_EVENT,
    TALLY_FLUSH,
    TALLY_SAMPLES,
    TALLY_HEAP_OVERRUN,
    TALLY_HEAP_REFUSED,
    TALLY_SWITCHES,
    TALLY_TOO_DEEP,
    TALLY_OVERLAPPING,
    TALLY_COUNT
} LossTally;

// It starts as {0}.
typedef struct {
    ARRAY(Loss) all;
    struct {
        uint64_t count;
        Kinds affects;
    } tallies[TALLY_COUNT];
    Kinds overflowed; // those of a buffer that was too small
    Intern skipped;   // what the trace holds and we do not read
} Losses;

static inline Loss loss_named(const char *name, Kinds affects)
{
    return (Loss){name, affects, ROW_NONE, ROW_NONE, ROW_NONE, ROW_NONE, NULL};
}

void loss_add_cut(Losses *losses);

// The text says what happened, and then the remedy.
void loss_add(Losses *losses, Loss loss, const char *format, ...) PRINTF_LIKE(3);

void loss_tally(Losses *losses, LossTally tally, Kinds affects, uint64_t count);

// Notes data of a sort that is not read, such as "android.log". It gives no row.
void loss_note_skipped(Losses *losses, const char *what);

// Adds the tallies as rows.
void losses_finish(Losses *losses);

// Warns of each loss that affects these kinds. The kind loss stands for all.
void losses_warn(const Losses *losses, const char *file_name, Kinds kinds);

// Names all that was skipped, in one warning.
void losses_warn_of_skipped(const Losses *losses, const char *file_name);

void losses_free(Losses *losses);

#endif
