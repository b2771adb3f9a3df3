#include "jank/trace.h"

#include "jank/rows.h"

// The kinds that frames alone need come first.
typedef enum { META, PROCESS, FRAME, SLICE, COUNTER, STATE, THREAD, CPU, SAMPLE } Kind;
static const char *const ALL_KINDS[] = {"meta",  "process", "frame", "slice",  "counter",
                                        "state", "thread",  "cpu",   "sample", NULL};
static const char *const FRAME_KINDS[] = {"meta", "process", "frame", "slice", "counter", NULL};

static void take_rare_row(JankReading *reading, Kind kind)
{
    if (kind == FRAME) {
        jank_rows_take_frame(reading);
    } else if (kind == SAMPLE) {
        jank_rows_take_sample(reading);
    } else if (kind == THREAD) {
        // A tid may have several of these rows, so the rows of its activity have the last word.
        JankThread *thread = jank_reading_thread(reading);
        if (thread)
            thread->is_named = false;
    } else if (kind == PROCESS) {
        jank_reading_process(reading);
    } else if (kind == CPU) {
        jank_rows_take_cpu(reading);
    } else if (text_is(jank_reading_cell(reading, reading->column.name), "trace_start")) {
        reading->trace->start_ts =
            jank_reading_number(reading, reading->column.text, JANK_LATEST_TS);
    }
}

void jank_trace_read(JankTrace *trace, Words files)
{
    JankReading reading = jank_reading_open(trace, files);
    tsv_take_kinds(reading.table, trace->keeps_history ? ALL_KINDS : FRAME_KINDS);
    while (tsv_next(reading.table)) {
        Kind kind = (Kind)tsv_kind(reading.table);
        if (kind == STATE)
            jank_rows_take_state(&reading);
        else if (kind == SLICE)
            jank_rows_take_slice(&reading);
        else if (kind == COUNTER)
            jank_rows_take_counter(&reading);
        else
            take_rare_row(&reading, kind);
    }
    if (!trace->has_slices)
        tsv_require(reading.table, "timeline", "run pftrace2tsv without -k and -c");
    jank_frames_settle(reading.frames, INT64_MAX);
    jank_frames_require_some(reading.frames, tsv_file_name(reading.table));
    if (trace->keeps_history && reading.column.state == TSV_ABSENT)
        warning("the table has no thread states, so most causes are unknown; run pftrace2tsv "
                "without -k and -c");
    jank_reading_close(&reading);
}

void jank_trace_free(JankTrace *trace)
{
    jank_history_free(&trace->history);
    free(trace->displays.items);
}
