// What is usual: the medians of the healthy frames nearest to a late one.
#ifndef JANK_BASELINE_H
#define JANK_BASELINE_H

#include "jank/profile.h"

enum { JANK_BASELINE_SIZE = 32, JANK_ANY_CAUSE = -1 };

// A process's latest healthy frames, oldest first. It starts as {0}.
typedef ARRAY(JankProfile *) JankHealthy;

// Takes over the profile, which came from NEW.
void jank_healthy_add(JankHealthy *healthy, JankProfile *profile);

// Forgets those that were still under way at `ts`.
void jank_healthy_drop_after(JankHealthy *healthy, int64_t ts);

// Forgets the oldest, and keeps all that a frame due at `ts` or later can need.
void jank_healthy_trim(JankHealthy *healthy, int64_t ts);

void jank_healthy_free(JankHealthy *healthy);

// It is valid until the healthy frames change. With no frames, every usual time is 0.
typedef struct {
    JankProfile *const *frames;
    size_t count;
} JankBaseline;

JankBaseline jank_baseline_near(const JankHealthy *healthy, int64_t ts);

// `cause` is a booked one, or JANK_ANY_CAUSE. A step counts over the frames that have it, unless
// hardly any do.
int64_t jank_baseline_step_ns(JankBaseline baseline, uint32_t path, int cause);
int64_t jank_baseline_phase_ns(JankBaseline baseline, JankPhase phase, int cause);

JankLoad jank_baseline_load(JankBaseline baseline, JankPhase phase);

#endif
