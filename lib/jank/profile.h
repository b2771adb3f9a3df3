// Where the time of one frame went: along its route, by slice and by cause. A profile needs the
// history only while it is made, so it can wait for the healthy frames that come after it.
#ifndef JANK_PROFILE_H
#define JANK_PROFILE_H

#include "jank/load.h"
#include "jank/moment.h"
#include "jank/route.h"

typedef struct {
    int64_t ns[JANK_BOOKED_CAUSES];
} JankTimes;

// A place in the profile's `names`.
typedef struct {
    size_t at, size;
} JankName;

// The own time of all the slices that have one path. A path starts with a phase and a thread, and
// one that goes no further holds the time outside any slice.
typedef struct {
    uint32_t path;   // the same number in every frame
    uint32_t parent; // in the profile's `steps`, if it is a slice
    JankPhase phase;
    Text thread;
    JankName name; // of the longest slice
    int64_t longest_ns;
    uint32_t calls;
    int64_t last_call_ts;
    size_t last_call; // in the profile's `calls`
    bool is_slice, has_children;
    JankTimes times;
} JankStep;

// One slice, or one stretch outside any.
typedef struct {
    uint32_t step;
    size_t depth;
    JankName name;
    JankRange range;
    int64_t state_ns[JANK_STATE_COUNT];
} JankCall;

// It starts as {0}.
typedef struct {
    JankRange window;
    int64_t start_ts; // of the frame's own work
    ARRAY(JankStep) steps;
    Map step_of_path;
    Buffer names;
    JankTimes phases[JANK_PHASE_COUNT];
    JankLoad loads[JANK_PHASE_COUNT];
    JankShares shares;
    ARRAY(JankCall) calls;
} JankProfile;

// What profiles share. It starts as {0}.
typedef struct {
    Intern paths;
    Buffer key;
    JankRoute route;
} JankProfiler;

typedef struct {
    JankRange late; // from the last slice that the process's late frames began, to their end
    bool is_steady; // it has drawn lately, so it has its buffers
    bool wants_shares, wants_calls;
} JankProfileOptions;

void jank_profile_make(JankProfile *profile, JankProfiler *profiler, JankHistory *history,
                       const JankFrame *frame, JankProfileOptions options);

// NULL if the frame spent no time there.
static inline const JankStep *jank_profile_step(const JankProfile *profile, uint32_t path)
{
    uint32_t at = map_get(&profile->step_of_path, path);
    return at == MAP_ABSENT ? NULL : &profile->steps.items[at];
}

static inline Text jank_profile_name(const JankProfile *profile, JankName name)
{
    return (Text){buffer_text(&profile->names).data + name.at, name.size};
}

int64_t jank_times_total(const JankTimes *times);

void jank_profile_free(JankProfile *profile);
void jank_profiler_free(JankProfiler *profiler);

#endif
