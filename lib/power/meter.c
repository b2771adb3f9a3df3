#include "power/meter.h"

#include <math.h>

#include "base/fail.h"

// A counter that falls by at most this many spans' worth will soon be back where it was.
static const double SMALL_STEP_SPANS = 10;

typedef enum { FALSE_DOUBTFUL, FALSE_GOOD, RESET } Verdict;

// No phone takes a kilowatt, which is a microwatt-second in each nanosecond.
static bool follows(const Reading *before, const Reading *after)
{
    return after->uws >= before->uws &&
           (uint64_t)after->uws - (uint64_t)before->uws <= (uint64_t)(after->ts - before->ts);
}

static double rise_of(const Reading *from, const Reading *to)
{
    return (double)((__int128_t)to->uws - from->uws);
}

static double rate_of(const Reading *from, const Reading *to)
{
    return rise_of(from, to) / (double)(to->ts - from->ts);
}

static void resolve(const Meter *meter, EventQueue *queue, const Reading *reading, EventType type)
{
    Event event = {.type = (uint16_t)type, .subject = meter->subject, .start_ns = reading->ts};
    event_queue_replace(queue, reading->place, &event);
}

static void commit_span(Meter *meter, EventQueue *queue)
{
    if (!meter->has_before)
        return;
    const Reading *from = &meter->before;
    const Reading *to = &meter->good;
    Event span = {.type = EVENT_SPAN,
                  .subject = meter->subject,
                  .start_ns = from->ts,
                  .end_ns = to->ts,
                  .amount = rise_of(from, to),
                  .load = {to->load.weight - from->load.weight,
                           to->load.untraced_ns - from->load.untraced_ns}};
    event_queue_replace(queue, from->place, &span);
    meter->has_before = false;
    meter->spans++;
}

static void advance(Meter *meter, EventQueue *queue, const Reading *reading)
{
    commit_span(meter, queue);
    meter->before = meter->good;
    meter->has_before = meter->has_good;
    meter->good = *reading;
    meter->has_good = true;
}

static void replace_good(Meter *meter, EventQueue *queue, const Reading *reading)
{
    resolve(meter, queue, &meter->good, EVENT_VOID);
    meter->good = *reading;
}

static void end_run(Meter *meter, EventQueue *queue)
{
    commit_span(meter, queue);
    resolve(meter, queue, &meter->good, EVENT_GAP);
}

// Which of two samples that disagree is false, or whether the counter started again. A counter that
// fell far is read in the way that keeps its power steadier.
static Verdict judge(const Meter *meter, const Reading *next)
{
    const Reading *good = &meter->good;
    const Reading *doubtful = &meter->doubtful;
    if (next->uws == doubtful->uws || !follows(doubtful, next))
        return FALSE_DOUBTFUL;
    if (!meter->has_before)
        return follows(good, next) ? FALSE_DOUBTFUL : RESET;
    double old_rate = rate_of(&meter->before, good);
    double new_rate = rate_of(doubtful, next);
    double change = fabs(new_rate - old_rate);
    bool fell_far = doubtful->uws < good->uws / 2;
    if (follows(good, next))
        return fell_far && change < fabs(rate_of(good, next) - old_rate) ? RESET : FALSE_DOUBTFUL;
    if (follows(&meter->before, doubtful) && doubtful->uws < good->uws)
        return fell_far && change < fabs(new_rate - rate_of(&meter->before, doubtful)) ? RESET
                                                                                       : FALSE_GOOD;
    double fall = rise_of(doubtful, good);
    bool is_small_step = fall > 0 && fall <= SMALL_STEP_SPANS * rise_of(&meter->before, good);
    return is_small_step && !fell_far ? FALSE_DOUBTFUL : RESET;
}

static void settle_doubt(Meter *meter, EventQueue *queue, Verdict verdict)
{
    if (verdict == FALSE_DOUBTFUL) {
        resolve(meter, queue, &meter->doubtful, EVENT_VOID);
    } else if (verdict == FALSE_GOOD) {
        replace_good(meter, queue, &meter->doubtful);
    } else {
        end_run(meter, queue);
        meter->good = meter->doubtful;
    }
    meter->has_doubtful = false;
}

static Reading queued(EventQueue *queue, Reading reading)
{
    reading.place = event_queue_add(queue, (Event){.type = EVENT_PENDING});
    return reading;
}

// One session is followed until another has sampled twice without it. To interleave the two would
// make spans so short that the rounding of their times would show as peaks.
static bool is_followed(Meter *meter, EventQueue *queue, const Reading *reading)
{
    const Reading *latest = meter->has_doubtful ? &meter->doubtful : &meter->good;
    if (reading->ts == latest->ts)
        return false;
    bool is_own = reading->session == latest->session;
    if (!meter->has_rival) {
        if (!is_own)
            meter->rival = queued(queue, *reading);
        meter->has_rival = !is_own;
        return is_own;
    }
    if (!is_own && reading->ts == meter->rival.ts)
        return false;
    resolve(meter, queue, &meter->rival, EVENT_VOID);
    meter->has_rival = false;
    return true;
}

Text meter_name(const TsvReader *table, int column)
{
    Text name = tsv_trimmed(table, column);
    if (name.size == 0)
        tsv_fail(table, "column name is empty; a rail or consumer is known by its name");
    return name;
}

void meter_read(Meter *meter, EventQueue *queue, Reading reading)
{
    if (meter->has_good && !is_followed(meter, queue, &reading))
        return;
    reading = queued(queue, reading);
    if (meter->has_doubtful)
        settle_doubt(meter, queue, judge(meter, &reading));
    if (!meter->has_good || follows(&meter->good, &reading)) {
        advance(meter, queue, &reading);
    } else {
        meter->doubtful = reading;
        meter->has_doubtful = true;
        meter->faults++;
    }
}

void meter_finish(Meter *meter, EventQueue *queue)
{
    if (meter->has_doubtful)
        settle_doubt(meter, queue, FALSE_DOUBTFUL);
    // The very last sample counts whichever session took it, and lengthens the last span.
    if (meter->has_rival && !follows(&meter->good, &meter->rival))
        resolve(meter, queue, &meter->rival, EVENT_VOID);
    else if (meter->has_rival)
        (meter->has_before ? replace_good : advance)(meter, queue, &meter->rival);
    if (meter->has_good)
        end_run(meter, queue);
}

void meter_report_add(MeterReport *report, const Meter *meter, Text name)
{
    if (meter->faults > 0 && report->faulty++ == 0)
        report->first_faulty = name;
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
    if (report->measured == 0)
        fail("energy is the rise from one sample to the next, and no counter has two usable "
             "samples; record for longer than battery_poll_ms");
    warn_about(report->first_unmeasured, report->unmeasured,
               "only one sample is usable, so the energy is unknown; record for longer");
}
