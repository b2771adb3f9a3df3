#include "startup/launches.h"

#include "base/fail.h"
#include "base/parse.h"

const char *launches_type_name(LaunchType type)
{
    static const char *const names[] = {"", "hot", "warm", "cold"};
    return names[type];
}

// `rest` is "completed-cold:PACKAGE", or "completed:PACKAGE".
static void complete(Launches *launches, Launch *launch, Text rest)
{
    size_t colon = text_find(rest, ":");
    Text outcome = text_head(rest, colon);
    if (launch->is_complete || colon == TEXT_NOT_FOUND || !text_skip(&outcome, "completed"))
        return;
    text_skip(&outcome, "-");
    launch->is_within_app = text_is(outcome, "same-process");
    for (LaunchType type = LAUNCH_HOT; type <= LAUNCH_COLD; type++)
        if (text_is(outcome, launches_type_name(type)))
            launch->type = type;
    launch->package = intern_add(&launches->packages, text_trim(text_from(rest, colon + 1)));
    launch->is_complete = true;
}

// `rest` follows "launchingActivity#".
static void read_numbered(Launches *launches, Text rest, int64_t ts, int64_t end_ns)
{
    size_t colon = text_find(rest, ":");
    uint64_t number;
    if (!parse_uint(text_head(rest, colon), &number))
        return;
    if (colon == TEXT_NOT_FOUND) {
        map_put(&launches->by_number, number, (uint32_t)launches->numbered.count);
        ARRAY_PUSH(&launches->numbered, (Launch){.start_ns = ts, .end_ns = end_ns});
        ARRAY_PUSH(&launches->starts, ts);
        return;
    }
    uint32_t index = map_get(&launches->by_number, number);
    if (index != MAP_ABSENT)
        complete(launches, &launches->numbered.items[index], text_from(rest, colon + 1));
}

// Android 10 on marks the intent before, and success after. Older releases have the slice alone.
static void read_named(Launches *launches, Text package, int64_t ts, int64_t end_ns)
{
    Launch launch = {.start_ns = launches->has_intent ? launches->intent_ns : ts,
                     .end_ns = end_ns,
                     .package = intern_add(&launches->packages, text_trim(package)),
                     .is_complete = !launches->has_intent && end_ns != INT64_MAX};
    ARRAY_PUSH(&launches->named, launch);
    ARRAY_PUSH(&launches->starts, ts);
    launches->has_intent = false;
}

// `rest` follows "MetricsLogger:launchObserverNotify".
static void read_notice(Launches *launches, Text rest, int64_t ts)
{
    if (text_is(rest, "IntentStarted")) {
        launches->has_intent = true;
        launches->intent_ns = ts;
        ARRAY_PUSH(&launches->starts, ts);
    } else if (text_is(rest, "IntentFailed")) {
        launches->has_intent = false;
    } else if (text_is(rest, "ActivityLaunchFinished") && launches->named.count > 0) {
        ARRAY_LAST(&launches->named)->is_complete = true;
    }
}

void launches_read(Launches *launches, Text name, int64_t ts, int64_t end_ns)
{
    if (text_skip(&name, "launchingActivity#"))
        read_numbered(launches, name, ts, end_ns);
    else if (text_skip(&name, "launching: "))
        read_named(launches, name, ts, end_ns);
    else if (text_skip(&name, "MetricsLogger:launchObserverNotify"))
        read_notice(launches, name, ts);
}

static size_t count_complete(const LaunchList *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->items[i].is_complete;
    return count;
}

const LaunchList *launches_finish(Launches *launches)
{
    bool is_numbered = count_complete(&launches->numbered) > 0 || launches->named.count == 0;
    LaunchList *list = is_numbered ? &launches->numbered : &launches->named;
    size_t count = list->count;
    size_t dropped = count - count_complete(list);
    list->count = 0;
    for (size_t i = 0; i < count; i++)
        if (list->items[i].is_complete && !list->items[i].is_within_app)
            list->items[list->count++] = list->items[i];
    if (list->count == 0 && dropped > 0)
        fail("no app launch completes within the trace; record until the app has drawn");
    if (list->count == 0)
        fail("the input has no app launch; record the atrace categories am, view and gfx while "
             "the app starts (android-capture jank does), and keep the kind slice if you give "
             "pftrace2tsv -k");
    if (dropped > 0)
        warning("launches that were aborted or had not completed are left out (%zu of them)",
                dropped);
    return list;
}

void launches_free(Launches *launches)
{
    intern_free(&launches->packages);
    map_free(&launches->by_number);
    free(launches->numbered.items);
    free(launches->named.items);
    free(launches->starts.items);
}
