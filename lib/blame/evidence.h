// Puts a verdict into a sentence with its numbers, fit for a bug report. All that is appended is
// part of a cell.
#ifndef BLAME_EVIDENCE_H
#define BLAME_EVIDENCE_H

#include "blame/verdict.h"

typedef struct {
    Buffer *out;
    Engine *engine;
    const Breakdown *breakdown;
    const Verdict *verdict;
    int more_decimals; // for a window of little time
} Sentence;

static inline double evidence_ms(int64_t ns)
{
    return (double)ns / NS_PER_MS;
}

static inline void evidence_say(const Sentence *sentence, const char *words)
{
    buffer_append(sentence->out, text_of(words));
}

// Says nothing if the name is empty.
void evidence_say_name(const Sentence *sentence, const char *before, Text name, const char *after);

// Says the items that are not NULL, and returns how many those were.
size_t evidence_say_list(const Sentence *sentence, const char *const *items, size_t count,
                         const char *before, const char *between);

// " took 21.4 ms in 3 calls, usually 1.2", after the caller has named the slice or thread.
// `of_what` follows the first figure.
void evidence_say_time(const Sentence *sentence, const char *of_what);

// "; 20.1 ms of it waiting for a lock held by loader"
void evidence_say_cause(const Sentence *sentence);

// The guilty slice or thread, its time and the cause, for a window that has only one phase.
void evidence_say_verdict(const Sentence *sentence);

#define EVIDENCE_COLUMNS "slice cause culprit explained_pct evidence detail"

// Adds those cells to a row, with what was said as the evidence, and empties the buffer.
void evidence_put_verdict(const Sentence *sentence);

// Warns of what the trace lacks, given the time that was booked as unknown.
void evidence_warn_of_gaps(const Timeline *timeline, int64_t unknown_ns);

// Says what to record, if the trace has no thread states for that range.
void evidence_say_missing_states(const Sentence *sentence, Range range);

// The name of a slice as it was recorded, without the id of a window. It lasts until the next call.
Text evidence_slice_name(Engine *engine, const Slice *slice);

#endif
