#include "apple/hitches.h"

// At 120 and at 60 Hz.
enum { SHORTEST_REFRESH_NS = 8333333, LONGEST_REFRESH_NS = 16666667 };

// Among the rows of one hitch, the app's comes first.
static int earliest_first(const void *left, const void *right)
{
    const Hitch *a = left;
    const Hitch *b = right;
    return FIRST_ORDER(COMPARE(a->range.ts, b->range.ts), COMPARE(a->range.end, b->range.end),
                       COMPARE(a->is_system, b->is_system), COMPARE(a->process.pid, b->process.pid),
                       COMPARE(a->swap_id, b->swap_id), text_compare(a->narrative, b->narrative));
}

static void read_rows(Hitches *hitches, AppleRecording *recording)
{
    Cursor row = recording_read(recording, INSTRUMENTS_HITCHES);
    int earliest = cursor_column(&row, "earliest_time");
    int swap_id = cursor_column(&row, "swap_id");
    int refresh = cursor_column(&row, "refresh_interval");
    int narrative = cursor_column(&row, "narrative_description");
    if (narrative == TSV_ABSENT)
        narrative = cursor_column(&row, "type_label");
    while (cursor_next(&row))
        ARRAY_PUSH(&hitches->list,
                   (Hitch){cursor_range(&row), MIN(cursor_ns(&row, earliest), row.ts),
                           cursor_number(&row, swap_id), cursor_ns(&row, refresh),
                           row.at.process != TSV_ABSENT ? row.process : recording->target,
                           cursor_keep(&row, narrative), cursor_is_system(&row)});
    ARRAY_SORT(&hitches->list, earliest_first);
}

// A hitch lasts whole refreshes, so the shortest shows the refresh where the table does not.
static void estimate_refreshes(Hitches *hitches)
{
    int64_t shortest_ns = LONGEST_REFRESH_NS;
    for (size_t i = 0; i < hitches->list.count; i++)
        shortest_ns = MIN(shortest_ns, range_ns(hitches->list.items[i].range));
    for (size_t i = 0; i < hitches->list.count; i++)
        if (hitches->list.items[i].refresh_ns <= 0)
            hitches->list.items[i].refresh_ns =
                shortest_ns < (SHORTEST_REFRESH_NS + LONGEST_REFRESH_NS) / 2 + NS_PER_MS
                    ? SHORTEST_REFRESH_NS
                    : LONGEST_REFRESH_NS;
}

// A late frame has a row for each process that had a part in it.
static void choose(Hitches *hitches, AppleRecording *recording, const char *process)
{
    Selector processes = recording_choose(recording, process);
    Hitch *list = hitches->list.items;
    size_t count = 0;
    for (size_t i = 0; i < hitches->list.count; i++) {
        bool is_repeat = count > 0 && list[count - 1].range.ts == list[i].range.ts &&
                         list[count - 1].range.end == list[i].range.end;
        bool is_anyones = list[i].process.pid == ROW_NONE && list[i].process.name.size == 0;
        if ((is_anyones || apple_is_chosen(&processes, list[i].process)) && !is_repeat)
            list[count++] = list[i];
    }
    hitches->list.count = count;
    recording_end_choice(recording, &processes);
}

static void read_lifetimes(Hitches *hitches, AppleRecording *recording)
{
    Map of_swap = {0};
    Cursor row = recording_read(recording, INSTRUMENTS_LIFETIMES);
    int swap_id = cursor_column(&row, "swap_id");
    hitches->has_lifetimes = row.table;
    while (cursor_next(&row)) {
        map_put(&of_swap, (uint64_t)cursor_number(&row, swap_id),
                (uint32_t)hitches->lifetimes.count);
        ARRAY_PUSH(&hitches->lifetimes, cursor_range(&row));
    }
    size_t found = 0;
    for (Hitch *hitch = hitches->list.items; hitch < ARRAY_END(&hitches->list); hitch++) {
        uint32_t at = map_get(&of_swap, (uint64_t)hitch->swap_id);
        if (at == MAP_ABSENT || hitch->swap_id == ROW_NONE)
            continue;
        found++;
        if (hitch->begin_ts == ROW_NONE)
            hitch->begin_ts = MIN(hitches->lifetimes.items[at].ts, hitch->range.ts);
    }
    if (found == 0 && hitches->list.count > 0 && hitches->lifetimes.count > 0)
        recording_fail_other_run(tsv_file_name(row.table), recording->file,
                                 "it has none of the frames that were late");
    map_free(&of_swap);
}

Hitches hitches_read(AppleRecording *recording, const char *process)
{
    Hitches hitches = {0};
    read_rows(&hitches, recording);
    estimate_refreshes(&hitches);
    read_lifetimes(&hitches, recording);
    choose(&hitches, recording, process);
    return hitches;
}

void hitches_free(Hitches *hitches)
{
    free(hitches->list.items);
    free(hitches->lifetimes.items);
}
