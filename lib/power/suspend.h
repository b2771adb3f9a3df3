// The slices during which the phone was suspended, though the trace's clock ran on.
#ifndef POWER_SUSPEND_H
#define POWER_SUSPEND_H

#include "trace/row.h"

static inline bool suspend_is_track(Text track)
{
    return text_starts_with(track, "Suspend/Resume ");
}

// Which step holds the time asleep depends on the kernel, and on how deeply it suspends.
static inline bool suspend_is_row(const Row *row)
{
    Text name = row->slice.name;
    return row->dur > 0 && suspend_is_track(row->slice.track) &&
           (text_is(name, "Suspended") || text_starts_with(name, "machine_suspend(") ||
            text_starts_with(name, "timekeeping_freeze(") ||
            text_starts_with(name, "syscore_resume("));
}

#endif
