#include "jank/display.h"

// Tokens count up, so a table indexed by their low bits holds the latest half minute.
static size_t slot_of(int64_t token)
{
    return (uint64_t)token % (1 << 14);
}

void jank_displays_add(JankDisplays *displays, int64_t token, bool is_actual, JankRange range)
{
    JankDisplayFrame *frame = ARRAY_AT(displays, slot_of(token));
    if (frame->token != token)
        *frame = (JankDisplayFrame){.token = token};
    *(is_actual ? &frame->dur_ns : &frame->budget_ns) = range.end - range.ts;
}

JankDisplayFrame jank_displays_find(const JankDisplays *displays, int64_t token)
{
    size_t slot = slot_of(token);
    bool is_kept = slot < displays->count && displays->items[slot].token == token;
    return is_kept ? displays->items[slot] : (JankDisplayFrame){.token = token};
}
