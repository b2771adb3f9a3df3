#include "apple/finding.h"

// The shares of the time on a core from which a thread is busy, and below which it is blocked.
#define BUSY_PCT 75.0
#define BLOCKED_PCT 25.0

Hotspot finding_hotspot(const ThreadActivity *activity, Cause cause)
{
    if (cause == CAUSE_CONTENTION)
        return HOTSPOT_NONE;
    return cause == CAUSE_SLEEP ? activity->waiting : activity->running;
}

ThreadFinding finding_reach(const ThreadActivity *activity, int64_t needed_ns)
{
    const int64_t *ns = activity->ns;
    if (needed_ns == 0 || activity_is_unknown(activity))
        return (ThreadFinding){CAUSE_UNKNOWN, NAN, HOTSPOT_NONE};
    Cause cause = ns[CAUSE_CONTENTION] > ns[CAUSE_COMPUTE] ? CAUSE_CONTENTION : CAUSE_COMPUTE;
    int64_t cause_ns = MIN(ns[cause], needed_ns);
    int64_t sleep_ns = MIN(ns[CAUSE_SLEEP], needed_ns - ns[CAUSE_COMPUTE] - ns[CAUSE_CONTENTION]);
    if (sleep_ns > cause_ns) {
        cause = CAUSE_SLEEP;
        cause_ns = sleep_ns;
    }
    return (ThreadFinding){cause, 100 * (double)cause_ns / (double)needed_ns,
                           finding_hotspot(activity, cause)};
}

static void say_hotspot(Buffer *out, const char *samples, const Hotspot *hotspot)
{
    if (hotspot->function.size > 0)
        buffer_printf(out, "; %.0f%% of its %s samples are in %.*s",
                      100 * hotspot->weight / hotspot->total_weight, samples,
                      TEXT_ARGS(hotspot->function));
    else if (hotspot->leaf.size > 0)
        buffer_printf(out, "; its %s samples have no function of the app", samples);
    if (hotspot->leaf.size > 0)
        buffer_printf(out, ", and end most often in %.*s", TEXT_ARGS(hotspot->leaf));
}

static double ms(int64_t ns)
{
    return (double)ns / NS_PER_MS;
}

static const char *summary_of(const ThreadActivity *activity, const ThreadFinding *finding)
{
    if (finding->cause == CAUSE_COMPUTE)
        return finding->explained_pct >= BUSY_PCT ? " was busy: it" : " was mostly busy: it";
    if (finding->cause == CAUSE_SLEEP)
        return 100 * ms(activity->ns[CAUSE_COMPUTE]) < BLOCKED_PCT * ms(activity->total_ns)
                   ? " was blocked: it"
                   : " was mostly blocked: it";
    return finding->cause == CAUSE_CONTENTION ? " was kept from the cores: it" : "";
}

void finding_say(Buffer *out, const ThreadActivity *activity, const ThreadFinding *finding)
{
    const int64_t *ns = activity->ns;
    Text thread = activity->thread.size ? activity->thread : TEXT("The thread");
    if (activity_is_unknown(activity)) {
        buffer_append(out, TEXT("No time-profile or thread-state shows whether the thread ran"));
        say_hotspot(out, "running", &activity->running);
        return;
    }
    buffer_printf(out, "%.*s%s ran for %.1f of %.1f ms", TEXT_ARGS(thread),
                  summary_of(activity, finding), ms(ns[CAUSE_COMPUTE]), ms(activity->total_ns));
    if (ns[CAUSE_CONTENTION] > 0)
        buffer_printf(out, ", and waited %.1f ms for a core", ms(ns[CAUSE_CONTENTION]));
    // The few samples of a blocked thread say nothing of what it waited for.
    if (finding->cause != CAUSE_SLEEP ||
        100 * ms(ns[CAUSE_COMPUTE]) >= BLOCKED_PCT * ms(activity->total_ns))
        say_hotspot(out, "running", &activity->running);
    if (finding->cause != CAUSE_SLEEP)
        return;
    say_hotspot(out, "waiting", &activity->waiting);
    if (activity->waiting.total_weight == 0)
        buffer_append(out,
                      TEXT("; record waiting threads in Time Profiler to see where it waited"));
}
