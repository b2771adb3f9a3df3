#include "power/meter.h"

#include "base/fail.h"

// No phone takes a kilowatt, which is a microwatt-second in each nanosecond.
static bool follows(const Reading *before, const Reading *after)
{
    return after->uws >= before->uws &&
           (uint64_t)after->uws - (uint64_t)before->uws <= (uint64_t)(after->ts - before->ts);
}

static void resolve(const Meter *meter, Backlog *backlog, const Reading *reading, EventType type)
{
    Event event = {.type = (uint16_t)type, .subject = meter->subject, .start_ns = reading->ts};
    backlog_replace(backlog, reading->place, &event);
}

static void add_span(Meter *meter, Backlog *backlog, const Reading *from, const Reading *to)
{
    Event span = {.type = EVENT_SPAN,
                  .subject = meter->subject,
                  .start_ns = from->ts,
                  .end_ns = to->ts,
                  .amount = (double)(to->uws - from->uws),
                  .load = {to->load.weight - from->load.weight,
                           to->load.untraced_ns - from->load.untraced_ns}};
    backlog_replace(backlog, from->place, &span);
    meter->spans++;
}

// One session is followed until another has sampled twice without it. To interleave the two would
// make spans so short that the rounding of their times would show as peaks.
static bool is_followed(Meter *meter, const Reading *reading)
{
    bool takes_over = meter->has_rival && reading->ts > meter->rival_ts;
    const Reading *latest = meter->has_doubtful ? &meter->doubtful : &meter->good;
    if (reading->ts == latest->ts)
        return false;
    meter->has_rival = reading->session != latest->session && !takes_over;
    meter->rival_ts = reading->ts;
    return !meter->has_rival;
}

void meter_read(Meter *meter, Backlog *backlog, Reading reading)
{
    if (meter->has_good && !is_followed(meter, &reading))
        return;
    reading.place = backlog_add(backlog, (Event){.type = EVENT_PENDING});
    bool continues = !meter->has_good || follows(&meter->good, &reading);
    bool restarted = !continues && meter->has_doubtful && reading.uws > meter->doubtful.uws &&
                     follows(&meter->doubtful, &reading);
    if (restarted) {
        resolve(meter, backlog, &meter->good, EVENT_GAP);
        meter->good = meter->doubtful;
    } else if (meter->has_doubtful) {
        resolve(meter, backlog, &meter->doubtful, EVENT_VOID);
    }
    meter->has_doubtful = !continues && !restarted;
    if (meter->has_doubtful) {
        meter->doubtful = reading;
        meter->faults++;
        return;
    }
    if (meter->has_good)
        add_span(meter, backlog, &meter->good, &reading);
    meter->good = reading;
    meter->has_good = true;
}

void meter_finish(Meter *meter, Backlog *backlog)
{
    if (meter->has_good)
        resolve(meter, backlog, &meter->good, EVENT_GAP);
    if (meter->has_doubtful)
        resolve(meter, backlog, &meter->doubtful, EVENT_VOID);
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
