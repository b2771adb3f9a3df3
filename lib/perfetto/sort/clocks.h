// Converts times to the trace's clock, through the snapshots that have been read so far.
#ifndef PERFETTO_SORT_CLOCKS_H
#define PERFETTO_SORT_CLOCKS_H

#include "base/intern.h"
#include "base/map.h"
#include "perfetto/trace.pb-c.h"

enum {
    CLOCK_ID_REALTIME = 1,
    CLOCK_ID_MONOTONIC = 3,
    CLOCK_ID_MONOTONIC_COARSE = 4,
    CLOCK_ID_MONOTONIC_RAW = 5,
    CLOCK_ID_BOOTTIME = 6,
    CLOCK_ID_FIRST_PRIVATE = 64,
    CLOCK_ID_FIRST_GLOBAL = 128,
};

enum { CLOCKS_MAX_PER_SNAPSHOT = 256 };

// A time as a packet has it. On clock 0 it is taken as written.
typedef struct {
    uint32_t clock, sequence;
    int64_t value;
    bool is_in_ns; // already scaled by the clock's unit
} Timestamp;

// A clock's place in the snapshots that list the same clocks.
typedef struct {
    uint32_t series, column;
} ClockColumn;

typedef struct {
    int64_t unit_ns, last_ns;
    bool is_incremental, steps_back;
    ARRAY(ClockColumn) places;
    // The shortest way to the trace's clock: from this place to that column of the same series.
    int hops;
    ClockColumn from;
    uint32_t to_column;
} Clock;

typedef struct {
    ARRAY(uint32_t) clocks;
    ARRAY(int64_t) values; // a row per snapshot, with a column per clock
} SnapshotSeries;

// It starts as {0}.
typedef struct {
    Map numbers;
    ARRAY(Clock) clocks;
    Intern lists;
    ARRAY(SnapshotSeries) series;
    uint32_t trace_clock;   // 0 until a snapshot names it, or it is used
    uint32_t default_clock; // of a packet that names none
    bool is_fixed;
} Clocks;

void clocks_add_snapshot(Clocks *clocks, uint32_t sequence, const Pb__ClockSnapshot *snapshot);

// Ties `clock` to BOOTTIME, as ftrace does when it is on another.
void clocks_add_pair(Clocks *clocks, Timestamp time, int64_t boot_ts);

typedef struct {
    int64_t ts;
    int64_t lasts_ns; // how much later a time may be, and still have the same offset
} Converted;

// False if no snapshots lead to the trace's clock. The time may be tried again later.
bool clocks_convert(Clocks *clocks, Timestamp *time, Converted *result);

static inline bool clocks_has_snapshot(const Clocks *clocks)
{
    return clocks->series.count > 0;
}

void clocks_free(Clocks *clocks);

#endif
