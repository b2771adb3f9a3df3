#include "android/jank_types.h"

enum { MAX_LIST_SIZE = 1000 };

static const struct {
    const char *name;
    unsigned bit;
} types[] = {
    {"None", 0},
    {"Unspecified", 0},
    {"", 0},
    {"Non Animating", 0},
    {"Display not ON", 0},
    {"ModeChange in progress", 0},
    {"PowerModeChange in progress", 0},
    {"App Deadline Missed", JANK_TYPE_APP},
    {"App Resynced Jitter", JANK_TYPE_RESYNCED},
    {"SurfaceFlinger CPU Deadline Missed", JANK_TYPE_COMPOSITOR},
    {"SurfaceFlinger GPU Deadline Missed", JANK_TYPE_COMPOSITOR},
    {"SurfaceFlinger Scheduling", JANK_TYPE_COMPOSITOR},
    {"Display HAL", JANK_TYPE_DISPLAY},
    {"Buffer Stuffing", JANK_TYPE_BUFFER_STUFFING},
    {"SurfaceFlinger Stuffing", JANK_TYPE_COMPOSITOR_STUFFING},
    {"Prediction Error", JANK_TYPE_PREDICTION},
    {"Dropped Frame", JANK_TYPE_DROPPED},
};

static unsigned bit_of(Text name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_is(name, types[i].name))
            return types[i].bit;
    return JANK_TYPE_OTHER;
}

unsigned jank_types_parse(Text list)
{
    unsigned bits = 0;
    for (Text name; text_split(&list, ',', &name);)
        bits |= bit_of(text_trim(name));
    return bits;
}

static bool has(Text list, Text wanted)
{
    for (Text name; text_split(&list, ',', &name);)
        if (text_equal(text_trim(name), wanted))
            return true;
    return false;
}

static bool says_nothing(Text name)
{
    return name.size == 0 || text_is(name, "None") || text_is(name, "Unspecified");
}

void jank_types_merge(Buffer *list, Text more)
{
    for (Text name; list->size < MAX_LIST_SIZE && text_split(&more, ',', &name);) {
        name = text_trim(name);
        if (says_nothing(buffer_text(list)))
            list->size = 0;
        else if (says_nothing(name) || has(buffer_text(list), name))
            continue;
        buffer_append_listed(list, name);
    }
}
