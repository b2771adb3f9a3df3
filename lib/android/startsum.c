#include "android/startsum.h"

#include "android/launches.h"
#include "android/names.h"
#include "tsv/writer.h"

TimelineRequest startsum_request(void)
{
    TimelineRequest request = android_request(ONLY(SLICE) | ONLY(FRAME));
    request.columns = "name pid tid dur";
    request.only_kind = KIND_SLICE;
    return request;
}

void startsum_write(Timeline *timeline, const char *process)
{
    Launches launches = launches_find(timeline, process);
    tsv_write_header(STARTSUM_COLUMNS);
    for (const Launch *launch = launches.items; launch < ARRAY_END(&launches); launch++) {
        tsv_put_cell(launch->package);
        tsv_put_string(launch_type_name(launch->type));
        tsv_put_ms_if(launch->initial_ts != LAUNCH_NEVER,
                      launch->initial_ts - MAX(launch->range.ts, 0));
        tsv_put_ms_if(launch->full_ts != LAUNCH_NEVER, launch->full_ts - MAX(launch->range.ts, 0));
        tsv_put_int(launch->range.ts);
        tsv_put_int_or_none(launch->process ? launch->process->pid : ROW_NONE);
        tsv_end_row();
    }
    launches_warn(&launches);
    free(launches.items);
}
