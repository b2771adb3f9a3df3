// Turns the samples of a cumulative energy counter into spans of use, and weeds out what is not
// use: repeats, a second recording session, a false sample, a reset.
#ifndef POWER_METER_H
#define POWER_METER_H

#include "base/text.h"
#include "power/event_queue.h"
#include "trace/source.h"

// What a trace without rails is told.
#define METER_NO_RAILS                                                                             \
    "the input has no power rails; record the data source android.power with "                     \
    "collect_power_rails (android-capture power does) on a phone that has them, such as a "        \
    "Pixel 6 or later, and keep the kind rail if you give pftrace2tsv -k"

typedef struct {
    int64_t ts, uws, session;
    RailLoad load; // cumulative too
    uint64_t place;
} MeterSample;

// It starts as {.subject, .counts_from_boot}.
typedef struct {
    uint32_t subject;
    bool counts_from_boot;    // so 0 is a doubtful value
    MeterSample before, good; // the latest span, which a later sample may yet prove false
    MeterSample suspect;      // does not follow `good`; the next sample tells which to trust
    MeterSample other;        // another session's, since `good`
    bool has_before, has_good, has_suspect, has_other, has_recordings;
    uint64_t spans, faults;
} Meter;

// The name of a counter. It fails if there is none, as nameless counters would pass for one.
Text meter_name(const Source *source, const Series *series);

MeterSample meter_sample(const Source *source, const Row *row);

// Samples come in time order.
void meter_read(Meter *meter, PowerQueue *queue, MeterSample reading);

// Leaves nothing of this meter pending.
void meter_finish(Meter *meter, PowerQueue *queue);

// One warning for all the meters with the same trouble. It starts as {0}.
typedef struct {
    size_t faulty, unmeasured, measured;
    Text first_faulty, first_unmeasured;
    bool has_recordings;
} MeterReport;

void meter_report_add(MeterReport *report, const Meter *meter, Text name);

// Warns, and fails if nothing was measured at all.
void meter_report_tell(const MeterReport *report);

#endif
