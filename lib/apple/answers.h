// What each filter answers from the Instruments tables of one run. Each function writes a table,
// and closes those that it was given. A `process` is a PROCESS, or NULL.
#ifndef APPLE_ANSWERS_H
#define APPLE_ANSWERS_H

#include "blame/tables.h"
#include "memory/memsum.h"
#include "power/railsum.h"
#include "timeline/slicesum.h"
#include "trace/instruments.h"

// They follow those of railsum.
#define APPLE_IMPACT_COLUMNS " process pid value peak unit"

void apple_startsum(InstrumentsTables tables, const char *process);
void apple_startblame(InstrumentsTables tables, StartblameOptions options);
void apple_startblame_stacks(InstrumentsTables tables, StartblameOptions options);

void apple_janksum(InstrumentsTables tables, JanksumOptions options);
void apple_janksum_hitches(InstrumentsTables tables, JanksumOptions options);
void apple_jankblame(InstrumentsTables tables, JankblameOptions options);
void apple_jankblame_causes(InstrumentsTables tables, JankblameOptions options);

void apple_hangblame(InstrumentsTables tables, const char *process, int64_t least_ns);
void apple_slicesum(InstrumentsTables tables, SlicesumOptions options);
void apple_memsum(InstrumentsTables tables, MemsumOptions options);
void apple_railsum(InstrumentsTables tables, RailsumOptions options);

#endif
