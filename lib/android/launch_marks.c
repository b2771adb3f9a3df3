#include "android/launch_marks.h"

#include "base/parse.h"

// `rest` is "completed-cold:PACKAGE", or "completed:PACKAGE".
static void complete(Timeline *timeline, Launch *launch, Text rest)
{
    size_t colon = text_find(rest, ":");
    Text outcome = text_head(rest, colon);
    if (launch->is_complete || colon == TEXT_NOT_FOUND || !text_skip(&outcome, "completed"))
        return;
    text_skip(&outcome, "-");
    launch->is_within_app = text_is(outcome, "same-process");
    for (LaunchType type = LAUNCH_HOT; type <= LAUNCH_COLD; type++)
        if (text_is(outcome, launch_type_name(type)))
            launch->type = type;
    launch->package =
        timeline_text(timeline, timeline_name(timeline, text_trim(text_from(rest, colon + 1))));
    launch->is_complete = true;
}

// `rest` follows "launchingActivity#".
static void read_numbered(LaunchMarks *marks, Timeline *timeline, Text rest, Range range)
{
    size_t colon = text_find(rest, ":");
    uint64_t number;
    if (!parse_uint(text_head(rest, colon), &number))
        return;
    if (colon == TEXT_NOT_FOUND) {
        map_put(&marks->by_number, number, (uint32_t)marks->numbered.count);
        ARRAY_PUSH(&marks->numbered, (Launch){.range = range});
        return;
    }
    uint32_t index = map_get(&marks->by_number, number);
    if (index != MAP_ABSENT)
        complete(timeline, &marks->numbered.items[index], text_from(rest, colon + 1));
}

// Android 10 on marks the intent before, and success after. Older releases have the slice alone.
static void read_named(LaunchMarks *marks, Timeline *timeline, Text package, Range range)
{
    Launch launch = {.range = {marks->has_intent ? marks->intent_ts : range.ts, range.end},
                     .package =
                         timeline_text(timeline, timeline_name(timeline, text_trim(package))),
                     .is_complete = !marks->has_intent && range.end != INT64_MAX};
    ARRAY_PUSH(&marks->named, launch);
    marks->has_intent = false;
}

// `rest` follows "MetricsLogger:launchObserverNotify".
static void read_notice(LaunchMarks *marks, Text rest, int64_t ts)
{
    marks->has_notices = true;
    if (text_is(rest, "IntentStarted")) {
        marks->has_intent = true;
        marks->intent_ts = ts;
    } else if (text_is(rest, "IntentFailed")) {
        marks->has_intent = false;
    } else if (text_is(rest, "ActivityLaunchFinished") && marks->named.count > 0) {
        ARRAY_LAST(&marks->named)->is_complete = true;
    }
}

void launch_marks_read(LaunchMarks *marks, Timeline *timeline, Text name, Range range)
{
    if (text_skip(&name, "launchingActivity#"))
        read_numbered(marks, timeline, name, range);
    else if (text_skip(&name, "launching: "))
        read_named(marks, timeline, name, range);
    else if (text_skip(&name, "MetricsLogger:launchObserverNotify"))
        read_notice(marks, name, range.ts);
}

static size_t count_complete(const Launches *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->items[i].is_complete;
    return count;
}

Launches launch_marks_finish(LaunchMarks *marks, size_t *dropped)
{
    bool is_numbered = count_complete(&marks->numbered) > 0 || marks->named.count == 0;
    Launches list = is_numbered ? marks->numbered : marks->named;
    size_t count = list.count;
    *dropped = count - count_complete(&list);
    list.count = 0;
    for (size_t i = 0; i < count; i++)
        if (list.items[i].is_complete && !list.items[i].is_within_app)
            list.items[list.count++] = list.items[i];
    free(is_numbered ? marks->named.items : marks->numbered.items);
    map_free(&marks->by_number);
    return list;
}
