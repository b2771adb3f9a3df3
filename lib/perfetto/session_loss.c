#include "perfetto/session_loss.h"
#include "ftrace/parser.h"

#include <inttypes.h>

static uint64_t whole_megabytes_in_kb(uint64_t bytes)
{
    return ((bytes >> 20) + ((bytes & 0xfffff) != 0)) << 10;
}

static void report_buffer(Losses *losses, const Session *session, size_t index)
{
    const SessionBuffer *buffer = &session->buffers.items[index];
    Kinds affects = buffer->holds ? buffer->holds : ALL_KINDS;
    loss_tally(losses, TALLY_WRITER, affects, buffer->writer_losses);
    if (!buffer->has_wrapped && !buffer->is_full)
        return;
    losses->overflowed |= affects;
    if (!buffer->has_wrapped) {
        loss_add(losses, loss_named("buffer_full", affects),
                 "buffer %zu (%" PRIu64 " KB) filled up, so the end of the trace is missing; "
                 "record with a higher size_kb, or with write_into_file",
                 index, buffer->size >> 10);
        return;
    }
    Loss loss = loss_named("buffer_wrapped", affects);
    loss.value = (int64_t)MIN(buffer->overwritten, INT64_MAX);
    if (affects & ONLY(SCHED) && session->started_ts > 0 &&
        session->whole_ts > session->started_ts) {
        loss.ts = session->started_ts;
        loss.dur = session->whole_ts - session->started_ts;
    }
    bool is_drained = session->writes_into_file;
    loss_add(losses, loss,
             "ring buffer %zu (%" PRIu64 " KB) wrapped, so %s overwritten; "
             "size_kb: %" PRIu64 " would have sufficed%s",
             index, buffer->size >> 10,
             is_drained ? "parts of the trace were" : "the start of the trace was",
             whole_megabytes_in_kb(MAX(buffer->written, buffer->size + buffer->overwritten)),
             is_drained ? ", or a shorter file_write_period_ms" : "");
}

// Without the count at the start, that at the end may be from an earlier recording.
static int64_t events_lost(const SessionCpu *cpu)
{
    bool is_known = cpu->has_start_count && cpu->lost_at_end > cpu->lost_at_start;
    return is_known ? (int64_t)MIN(cpu->lost_at_end - cpu->lost_at_start, INT64_MAX) : ROW_NONE;
}

static void report_atrace(Losses *losses, char *errors)
{
    for (char *end; (end = strchr(errors, '\n'));)
        *end = ' ';
    loss_add(losses, loss_named("atrace_failed", ONLY(SLICE) | ONLY(COUNTER)),
             "atrace reported an error (%.300s), so some or all of its categories were not "
             "recorded; ask only for those that adb shell atrace --list_categories shows",
             errors);
}

void session_report_losses(Losses *losses, const Session *session, bool was_cut)
{
    for (size_t i = 0; i < session->buffers.count; i++)
        report_buffer(losses, session, i);
    for (size_t i = 0; i < session->cpus.count; i++) {
        Loss loss = loss_named("kernel_overrun", FTRACE_GIVES);
        loss.cpu = (int64_t)i;
        loss.value = events_lost(&session->cpus.items[i]);
        if (loss.value > 0 || session->cpus.items[i].has_lost_events)
            loss_add(losses, loss,
                     "the kernel's buffer overran, so events are missing; record with a higher "
                     "buffer_size_kb or a shorter drain_period_ms in ftrace_config");
    }
    if (session->atrace_errors)
        report_atrace(losses, session->atrace_errors);
    loss_tally(losses, TALLY_FLUSH, ALL_KINDS, session->failed_flushes);
    // The service ends every trace with its statistics, so a cut between packets shows too.
    if (was_cut || (session->expects_stats && !session->has_stats))
        loss_add_cut(losses);
}
