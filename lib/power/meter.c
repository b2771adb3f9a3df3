#include "power/meter.h"

#include <math.h>

#include "base/fail.h"

// A counter that falls by at most this many spans' worth will soon be back where it was.
static const double SMALL_STEP_SPANS = 10;

// A rise from 0 is the total since boot if it takes this many watts, or is this many times as
// steep as the next.
static const double MOST_WATTS = 50, TOTAL_RATIO = 30;

// A session that begins this many spans after another has ended is another recording.
static const double RECORDING_GAP_SPANS = 10;

typedef enum { FALSE_SUSPECT, FALSE_GOOD, RESET } SampleFault;

// No phone takes a kilowatt, which is a microwatt-second in each nanosecond.
static bool follows(const MeterSample *before, const MeterSample *after)
{
    return after->uws >= before->uws &&
           (uint64_t)after->uws - (uint64_t)before->uws <= (uint64_t)(after->ts - before->ts);
}

static double rise_of(const MeterSample *from, const MeterSample *to)
{
    return (double)((__int128_t)to->uws - from->uws);
}

static double rate_of(const MeterSample *from, const MeterSample *to)
{
    return rise_of(from, to) / (double)(to->ts - from->ts);
}

static void resolve(const Meter *meter, PowerQueue *queue, const MeterSample *reading,
                    PowerEventType type)
{
    PowerEvent event = {.type = (uint16_t)type, .subject = meter->subject, .start_ns = reading->ts};
    event_queue_replace(queue, reading->place, &event);
}

// A meter that is not ready yet reads 0. `next` may be NULL.
static bool starts_falsely(const Meter *meter, const MeterSample *next)
{
    if (meter->before.uws != 0 || !meter->counts_from_boot)
        return false;
    double rate = rate_of(&meter->before, &meter->good);
    double next_rate = next ? rate_of(&meter->good, next) : 0;
    return rate * 1000 > MOST_WATTS || (next_rate > 0 && rate > next_rate * TOTAL_RATIO);
}

static void commit_span(Meter *meter, PowerQueue *queue, const MeterSample *next)
{
    if (!meter->has_before)
        return;
    meter->has_before = false;
    if (starts_falsely(meter, next)) {
        resolve(meter, queue, &meter->before, meter->spans ? EVENT_GAP : EVENT_VOID);
        meter->faults++;
        return;
    }
    const MeterSample *from = &meter->before;
    const MeterSample *to = &meter->good;
    PowerEvent span = {.type = EVENT_SPAN,
                       .subject = meter->subject,
                       .start_ns = from->ts,
                       .end_ns = to->ts,
                       .amount = rise_of(from, to),
                       .load = {to->load.weight - from->load.weight,
                                to->load.untraced_ns - from->load.untraced_ns}};
    event_queue_replace(queue, from->place, &span);
    meter->spans++;
}

static void advance(Meter *meter, PowerQueue *queue, const MeterSample *reading)
{
    commit_span(meter, queue, reading);
    meter->before = meter->good;
    meter->has_before = meter->has_good;
    meter->good = *reading;
    meter->has_good = true;
}

static void replace_good(Meter *meter, PowerQueue *queue, const MeterSample *reading)
{
    resolve(meter, queue, &meter->good, EVENT_VOID);
    meter->good = *reading;
}

static void end_run(Meter *meter, PowerQueue *queue)
{
    commit_span(meter, queue, NULL);
    resolve(meter, queue, &meter->good, EVENT_GAP);
}

// Which of two samples that disagree is false, or whether the counter started again. A counter that
// fell far is read in the way that keeps its power steadier.
static SampleFault judge(const Meter *meter, const MeterSample *next)
{
    const MeterSample *good = &meter->good;
    const MeterSample *suspect = &meter->suspect;
    if (next->uws == suspect->uws || !follows(suspect, next))
        return FALSE_SUSPECT;
    if (!meter->has_before)
        return follows(good, next) ? FALSE_SUSPECT : RESET;
    double old_rate = rate_of(&meter->before, good);
    double new_rate = rate_of(suspect, next);
    double change = fabs(new_rate - old_rate);
    bool fell_far = suspect->uws < good->uws / 2;
    if (follows(good, next))
        return fell_far && change < fabs(rate_of(good, next) - old_rate) ? RESET : FALSE_SUSPECT;
    if (follows(&meter->before, suspect) && suspect->uws < good->uws)
        return fell_far && change < fabs(new_rate - rate_of(&meter->before, suspect)) ? RESET
                                                                                      : FALSE_GOOD;
    double fall = rise_of(suspect, good);
    bool is_small_step = fall > 0 && fall <= SMALL_STEP_SPANS * rise_of(&meter->before, good);
    return is_small_step && !fell_far ? FALSE_SUSPECT : RESET;
}

static void resolve_suspect(Meter *meter, PowerQueue *queue, SampleFault verdict)
{
    if (verdict == FALSE_SUSPECT) {
        resolve(meter, queue, &meter->suspect, EVENT_VOID);
    } else if (verdict == FALSE_GOOD) {
        replace_good(meter, queue, &meter->suspect);
    } else {
        end_run(meter, queue);
        meter->good = meter->suspect;
    }
    meter->has_suspect = false;
}

static MeterSample queued(PowerQueue *queue, MeterSample reading)
{
    reading.place = event_queue_add(queue, (PowerEvent){.type = EVENT_PENDING});
    return reading;
}

// One session is followed until another has sampled twice without it. To interleave the two would
// make spans so short that the rounding of their times would show as peaks.
static bool is_followed(Meter *meter, PowerQueue *queue, const MeterSample *reading)
{
    const MeterSample *latest = meter->has_suspect ? &meter->suspect : &meter->good;
    if (reading->ts == latest->ts)
        return false;
    bool is_own = reading->session == latest->session;
    if (!meter->has_other) {
        if (!is_own)
            meter->other = queued(queue, *reading);
        meter->has_other = !is_own;
        return is_own;
    }
    if (!is_own && reading->ts == meter->other.ts)
        return false;
    resolve(meter, queue, &meter->other, EVENT_VOID);
    meter->has_other = false;
    return true;
}

Text meter_name(const Source *source, const Series *series)
{
    Text name = text_trim(source_text(source, series->name));
    if (name.size == 0)
        source_fail(source, "column name is empty; a rail or consumer is known by its name");
    return name;
}

MeterSample meter_sample(const Source *source, const Row *row)
{
    int64_t session = row->kind == KIND_RAIL ? source_series(source, row->owner)->id : 0;
    return (MeterSample){.ts = row->ts, .uws = source_integer(source), .session = session};
}

static bool starts_recording(const Meter *meter, const MeterSample *reading)
{
    if (!meter->has_good || reading->session == meter->good.session || meter->has_other)
        return false;
    double span_ns = meter->has_before ? (double)(meter->good.ts - meter->before.ts) : 1e9;
    return (double)(reading->ts - meter->good.ts) > span_ns * RECORDING_GAP_SPANS;
}

void meter_read(Meter *meter, PowerQueue *queue, MeterSample reading)
{
    if (starts_recording(meter, &reading)) {
        meter_finish(meter, queue);
        meter->has_good = false;
        meter->has_recordings = true;
    }
    if (meter->has_good && !is_followed(meter, queue, &reading))
        return;
    reading = queued(queue, reading);
    if (meter->has_suspect)
        resolve_suspect(meter, queue, judge(meter, &reading));
    if (!meter->has_good || follows(&meter->good, &reading)) {
        advance(meter, queue, &reading);
    } else {
        meter->suspect = reading;
        meter->has_suspect = true;
        meter->faults++;
    }
}

void meter_finish(Meter *meter, PowerQueue *queue)
{
    if (meter->has_suspect)
        resolve_suspect(meter, queue, FALSE_SUSPECT);
    // The very last sample counts whichever session took it, and lengthens the last span.
    if (meter->has_other && !follows(&meter->good, &meter->other))
        resolve(meter, queue, &meter->other, EVENT_VOID);
    else if (meter->has_other)
        (meter->has_before ? replace_good : advance)(meter, queue, &meter->other);
    if (meter->has_good)
        end_run(meter, queue);
}

void meter_report_add(MeterReport *report, const Meter *meter, Text name)
{
    if (meter->faults > 0 && report->faulty++ == 0)
        report->first_faulty = name;
    report->has_recordings |= meter->has_recordings;
    if (meter->spans > 0)
        report->measured++;
    else if (report->unmeasured++ == 0)
        report->first_unmeasured = name;
}

static void warn_about(Text name, size_t count, const char *trouble)
{
    if (count == 1)
        warning("%.*s: %s", TEXT_ARGS(name), trouble);
    else if (count > 1)
        warning("%.*s and %zu more: %s", TEXT_ARGS(name), count - 1, trouble);
}

void meter_report_tell(const MeterReport *report)
{
    warn_about(report->first_faulty, report->faulty,
               "the counter was reset, stepped back or leapt; false samples, and the time across "
               "a reset, are left out");
    if (report->has_recordings)
        warning("these are separate recordings, and the time between them is left "
                "out; " SEPARATE_RECORDINGS_REMEDY);
    if (report->measured == 0)
        fail("energy is the rise from one sample to the next, and no counter has two usable "
             "samples; record for longer than battery_poll_ms");
    warn_about(report->first_unmeasured, report->unmeasured,
               "only one sample is usable, so the energy is unknown; record for longer");
}
