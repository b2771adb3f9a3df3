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

void chain_append(Buffer *out, Engine *engine, const Share *share)
{
    if (share->weight == 0 || share->key.cause == CAUSE_COMPUTE || share->key.cause >= CAUSE_GPU)
        return;
    const Thread *waiters[CHAIN_MAX_HOPS];
    Share hop = *share;
    for (size_t count = 0;; hop = largest_share(engine, hop.largest.thread, hop.range)) {
        say_hop(out, engine->timeline, &hop);
        if (!wait_is_for_thread(hop.key.cause, &hop.largest))
            return;
        waiters[count++] = hop.thread;
        buffer_append(out, TEXT(" > "));
        for (size_t i = 0; i < count; i++) {
            if (waiters[i] == hop.largest.thread) {
                buffer_append(out, TEXT(CHAIN_CIRCLE));
                return;
            }
        }
        if (count == CHAIN_MAX_HOPS) {
            buffer_append(out, TEXT(CHAIN_CUT));
            return;
        }
    }
}
