#include "android/anrs.h"

#include "android/names.h"
#include "base/parse.h"

// `name` is "PROCESS PID" or, on older releases, "PROCESS".
static Process *process_named(Timeline *timeline, Text *name)
{
    size_t space = text_find(*name, " ");
    int64_t pid;
    bool has_pid = space != TEXT_NOT_FOUND && parse_int(text_from(*name, space + 1), &pid);
    *name = text_head(*name, space);
    Process *found = NULL;
    for (size_t i = 0; i < timeline->processes.count; i++) {
        Process *process = timeline->processes.items[i];
        bool has_name = text_equal(process->name, *name);
        if (has_pid ? process->pid == pid && (has_name || !found) : has_name)
            found = process;
    }
    return found;
}

Anrs anrs_find(Timeline *timeline)
{
    Map subject_of_id = {0};
    for (size_t i = 0; i < timeline->counters.count; i++) {
        Text name = timeline_text(timeline, timeline->counters.items[i].series.name);
        size_t end =
            text_skip(&name, ANDROID_ANR_SUBJECT_COUNTER) ? text_find(name, "):") : TEXT_NOT_FOUND;
        if (end != TEXT_NOT_FOUND)
            map_put(&subject_of_id, timeline_name(timeline, text_head(name, end)),
                    timeline_name(timeline, text_trim(text_from(name, end + 2))));
    }
    Anrs anrs = {0};
    for (size_t i = 0; i < timeline->counters.count; i++) {
        Counter *counter = &timeline->counters.items[i];
        Text name = timeline_text(timeline, counter->series.name);
        if (!text_skip(&name, ANDROID_ANR_COUNTER))
            continue;
        Anr anr = {TRACK_AT(&timeline->pages, &counter->points, Point, 0).ts,
                   text_trim(text_head(name, text_find(name, "#"))), TEXT(""), NULL};
        uint32_t subject =
            map_get(&subject_of_id,
                    timeline_name(timeline, text_from(text_from(name, text_find(name, "#")), 1)));
        anr.subject = timeline_text(timeline, subject == MAP_ABSENT ? 0 : subject);
        anr.process = process_named(timeline, &anr.process_name);
        ARRAY_PUSH(&anrs, anr);
    }
    map_free(&subject_of_id);
    return anrs;
}
