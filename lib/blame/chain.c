#include "blame/chain.h"

static void say_name(Buffer *out, const Timeline *timeline, const char *before, Name name,
                     const char *after)
{
    if (!name)
        return;
    buffer_append(out, text_of(before));
    buffer_append(out, timeline_text(timeline, name));
    buffer_append(out, text_of(after));
}

static void say_hop(Buffer *out, const Timeline *timeline, const Share *share)
{
    static const struct {
        const char *alone, *before_culprit;
    } words[CAUSE_BOOKED_COUNT] = {
        [CAUSE_COMPUTE] = {"running", NULL},
        [CAUSE_CONTENTION] = {"runnable", "runnable behind "},
        [CAUSE_LOCK] = {"lock", "lock held by "},
        [CAUSE_GC] = {"garbage collection", "garbage collection by "},
        [CAUSE_BINDER] = {"binder call", "binder call to "},
        [CAUSE_SLEEP] = {"sleeping", "woken by "},
        [CAUSE_DISK_IO] = {"disk I/O", "disk I/O in "},
        [CAUSE_KERNEL_WAIT] = {"uninterruptible", "uninterruptible in "},
        [CAUSE_GPU] = {"waiting for the GPU", NULL},
        [CAUSE_STUFFING] = {"waiting for a buffer", NULL},
        [CAUSE_KNOCK_ON] = {"earlier work", NULL},
        [CAUSE_UNKNOWN] = {"not recorded", NULL},
    };
    const Culprit *culprit = &share->largest;
    if (share->key.cause == CAUSE_BINDER && culprit->task) {
        say_name(out, timeline, "", culprit->task, "");
        say_name(out, timeline, " in ", culprit->name, "");
    } else if (culprit->name && words[share->key.cause].before_culprit) {
        say_name(out, timeline, words[share->key.cause].before_culprit, culprit->name, "");
        say_name(out, timeline, " of ", culprit->process, "");
        say_name(out, timeline, " (", culprit->task, ")");
    } else {
        buffer_append(out, text_of(words[share->key.cause].alone));
    }
}

// Of the cause with the most time, the share with the most.
static Share largest_share(Engine *engine, Thread *thread, Range range)
{
    Window window = {0};
    window_of_thread(&window, thread, range);
    Breakdown breakdown = {.keeps_shares = true};
    breakdown_add(&breakdown, engine, &window);
    const int64_t *ns = breakdown.phases[0].ns;
    Share best = {.key.cause = CAUSE_UNKNOWN};
    for (size_t i = 0; i < breakdown.shares.count; i++) {
        const Share *share = &breakdown.shares.items[i];
        if (FIRST_ORDER(COMPARE(ns[share->key.cause], ns[best.key.cause]),
                        COMPARE(share->weight, best.weight)) > 0)
            best = *share;
    }
    breakdown_free(&breakdown);
    free(window.path.items);
    return best;
}

// A wait's slice also holds the time in which its thread sent the request, and the other still
// slept.
static Range longest_stop(Timeline *timeline, Thread *thread, Range range)
{
    Range longest = {0};
    for (int64_t ts = range.ts; ts < range.end;) {
        Span span = states_at(timeline, thread, ts);
        Range part = range_clip(span.range, range);
        if (span.state != STATE_RUNNING && range_ns(part) > range_ns(longest))
            longest = part;
        ts = span.range.end;
    }
    return range_ns(longest) > 0 ? longest : range;
}

void chain_append(Buffer *out, Engine *engine, const Share *share)
{
    if (share->weight == 0 || share->key.cause == CAUSE_COMPUTE || share->key.cause >= CAUSE_GPU)
        return;
    const Thread *waiters[CHAIN_MAX_HOPS];
    Share hop = *share;
    for (size_t count = 0, first_blocked = 0;;) {
        waiters[count++] = hop.thread;
        first_blocked = wait_may_deadlock(hop.key.cause) ? first_blocked : count;
        size_t passed = 0;
        while (passed < count && waiters[passed] != hop.largest.thread)
            passed++;
        bool is_circle = passed < count;
        if (passed < first_blocked && hop.key.cause != CAUSE_CONTENTION)
            hop.largest = (Culprit){0};
        say_hop(out, engine->timeline, &hop);
        if (!wait_is_for_thread(hop.key.cause, &hop.largest))
            return;
        buffer_append(out, TEXT(" > "));
        if (is_circle || count == CHAIN_MAX_HOPS) {
            buffer_append(out, is_circle ? TEXT(CHAIN_CIRCLE) : TEXT(CHAIN_CUT));
            return;
        }
        bool is_collector = hop.key.cause == CAUSE_GC;
        hop = largest_share(engine, hop.largest.thread,
                            longest_stop(engine->timeline, hop.thread, hop.range));
        // That it collects has just been said.
        if (is_collector && hop.key.cause == CAUSE_GC && hop.state == STATE_RUNNING)
            hop.key.cause = CAUSE_COMPUTE;
    }
}
