// SurfaceFlinger's own recent frames, which serve as evidence.
#ifndef JANK_DISPLAY_H
#define JANK_DISPLAY_H

#include "jank/history.h"

typedef struct {
    int64_t token, dur_ns, budget_ns; // a time that was not recorded is 0
} JankDisplayFrame;

// It starts as {0}, and ends with free(displays.items).
typedef ARRAY(JankDisplayFrame) JankDisplays;

void jank_displays_add(JankDisplays *displays, int64_t token, bool is_actual, JankRange range);
JankDisplayFrame jank_displays_find(const JankDisplays *displays, int64_t token);

#endif
