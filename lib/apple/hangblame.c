// hangblame: a row for each of Instruments' hangs.
#include "apple/answers.h"
#include "apple/finding.h"
#include "apple/hangs.h"
#include "tsv/writer.h"

static void put_hang(const AppleHang *hang, const ThreadActivity *activity)
{
    ThreadFinding finding = finding_reach(activity, range_ns(hang->range));
    Buffer cell = {0};
    tsv_put_int(hang->range.ts);
    tsv_put_ms(range_ns(hang->range));
    tsv_put_cell(activity->process.name);
    tsv_put_cell(hang->thread);
    tsv_put_cell(hang->type);
    tsv_put_empty();
    tsv_put_string(cause_name(finding.cause));
    tsv_put_cell(finding.hotspot.function);
    tsv_put_fixed(finding.explained_pct, 1);
    finding_say(&cell, activity, &finding);
    tsv_put_cell(buffer_text(&cell));
    cell.size = 0;
    hotspot_append(&cell, &finding.hotspot);
    tsv_put_cell(buffer_text(&cell));
    tsv_put_int_or_none(activity->tid);
    tsv_put_empty();
    tsv_end_row();
    buffer_free(&cell);
}

void apple_hangblame(InstrumentsTables tables, const char *process, int64_t least_ns)
{
    AppleRecording recording = recording_open(tables, INSTRUMENTS_HANGS);
    AppleHangs hangs = apple_hangs_read(&recording);
    Selector processes = recording_choose(&recording, process);
    Activities activities = {0};
    for (size_t i = 0; i < hangs.count; i++) {
        AppleHang hang = hangs.items[i];
        if (!apple_is_chosen(&processes, hang.process) || range_ns(hang.range) < least_ns)
            continue;
        uint32_t activity = activities_add(&activities, hang.process, hang.tid, hang.thread);
        activities_add_span(&activities, activity, hang.range);
        hangs.items[activity] = hang;
    }
    activities_measure(&activities, &recording, NULL);
    recording_end_choice(&recording, &processes);
    activities_warn_of_unknown(&activities);
    tsv_write_header(HANGBLAME_COLUMNS);
    for (size_t i = 0; i < activities.list.count; i++)
        put_hang(&hangs.items[i], &activities.list.items[i]);
    activities_free(&activities);
    free(hangs.items);
    recording_close(&recording);
}
