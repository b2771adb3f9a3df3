// startsum: each launch's time to its first frame, and to the foreground.
#include "apple/answers.h"
#include "apple/launches.h"
#include "tsv/writer.h"

void apple_startsum(InstrumentsTables tables, const char *process)
{
    AppleRecording recording = recording_open(tables, INSTRUMENTS_PERIODS);
    AppleLaunches launches = apple_launches_read(&recording, process);
    tsv_write_header(STARTSUM_COLUMNS " foreground_ms");
    for (size_t i = 0; i < launches.count; i++) {
        const AppleLaunch *launch = &launches.items[i];
        tsv_put_cell(launch->process.name);
        tsv_put_string(apple_launch_type(launch));
        tsv_put_ms_if(launch->frame_ts != ROW_NONE, MAX(launch->frame_ts, 0) - launch->ts);
        tsv_put_empty();
        tsv_put_int(launch->ts);
        tsv_put_int_or_none(launch->process.pid);
        tsv_put_ms_if(launch->foreground_ts != ROW_NONE,
                      MAX(launch->foreground_ts, 0) - launch->ts);
        tsv_end_row();
        if (launch->frame_ts == ROW_NONE)
            warning("%.*s has no Initial Frame Rendering, so its ttid_ms is empty; unlock the "
                    "device, and record with the template App Launch for longer",
                    TEXT_ARGS(launch->process.name));
    }
    apple_launches_free(&launches);
    recording_close(&recording);
}
