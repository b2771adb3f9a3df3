#include "perfetto/model/session.h"

#include "perfetto/model/session_loss.h"
#include "perfetto/trace.h"

enum { PHASE_START = 1, PHASE_END = 2, FINAL_FLUSH_FAILED = 2 };

static Kinds kinds_of_source(Text name)
{
    static const struct {
        const char *name;
        Kinds kinds;
    } sources[] = {
        {"linux.ftrace", ONLY(SCHED) | ONLY(STATE) | ONLY(SLICE) | ONLY(COUNTER)},
        {"linux.process_stats", ONLY(PROCESS) | ONLY(THREAD) | ONLY(COUNTER)},
        {"linux.sys_stats", ONLY(COUNTER)},
        {"linux.system_info", ONLY(CPU)},
        {"linux.perf", ONLY(SAMPLE)},
        {"android.power", ONLY(RAIL) | ONLY(BATTERY) | ONLY(ENERGY)},
        {"android.packages_list", ONLY(PROCESS)},
        {"android.surfaceflinger.frametimeline", ONLY(FRAME)},
        {"gpu.counters", ONLY(GPU)},
        {"track_event", ONLY(SLICE) | ONLY(COUNTER)},
        {"org.chromium.trace_event", ONLY(SLICE) | ONLY(COUNTER)},
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (text_starts_with(name, sources[i].name))
            return sources[i].kinds;
    return ONLY(LOSS);
}

static size_t target_of(const Pb__TraceConfig *config, const Pb__DataSourceConfig *source)
{
    Text name = MESSAGE_TEXT(source, target_buffer_name);
    for (size_t i = 0; name.size > 0 && i < MIN(config->n_buffers, SESSION_MAX_BUFFERS); i++)
        if (text_equal(name, MESSAGE_TEXT(config->buffers[i], name)))
            return i;
    return source->target_buffer;
}

void session_read_config(Trace *trace, const Arrival *arrival)
{
    const Pb__TraceConfig *config =
        UNPACK(&trace->messages, trace_config, arrival->packet->payload);
    if (!config)
        return;
    Session *session = &trace->sessions.current;
    session->has_config = true;
    session->expects_stats = arrival->packet->has_trusted_uid;
    session->writes_into_file = config->write_into_file;
    for (size_t i = 0; i < config->n_data_sources; i++) {
        const Pb__DataSourceConfig *source = config->data_sources[i]->config;
        size_t target = source ? target_of(config, source) : SESSION_MAX_BUFFERS;
        if (target < SESSION_MAX_BUFFERS)
            ARRAY_AT(&session->buffers, target)->holds |=
                kinds_of_source(MESSAGE_TEXT(source, name));
    }
}

void session_read_service_event(Trace *trace, const Arrival *arrival)
{
    const Pb__ServiceEvent *event =
        UNPACK(&trace->messages, service_event, arrival->packet->payload);
    if (event && event->tracing_started && arrival->packet->timestamp <= INT64_MAX)
        trace->sessions.current.started_ts = (int64_t)arrival->packet->timestamp;
}

void session_read_stats(Trace *trace, const Arrival *arrival)
{
    const Pb__TraceStats *stats = UNPACK(&trace->messages, trace_stats, arrival->packet->payload);
    if (!stats)
        return;
    Session *session = &trace->sessions.current;
    session->has_stats = true;
    session->failed_flushes =
        MAX(stats->flushes_failed, stats->final_flush_outcome == FINAL_FLUSH_FAILED);
    for (size_t i = 0; i < MIN(stats->n_buffers, SESSION_MAX_BUFFERS); i++) {
        const Pb__BufferStats *counts = stats->buffers[i];
        SessionBuffer *buffer = ARRAY_AT(&session->buffers, i);
        buffer->size = counts->buffer_size;
        buffer->written = counts->bytes_written;
        buffer->overwritten = counts->bytes_overwritten;
        buffer->has_wrapped = counts->bytes_overwritten > 0 || counts->chunks_overwritten > 0;
        buffer->is_full = counts->chunks_discarded > 0;
        // A patch fails when its chunk is overwritten, which is reported as the wrap.
        buffer->writer_losses =
            counts->trace_writer_packet_loss + counts->abi_violations +
            (buffer->has_wrapped || buffer->is_full ? 0 : counts->patches_failed);
    }
}

void session_read_ftrace_stats(Trace *trace, const Arrival *arrival)
{
    const Pb__FtraceStats *stats = UNPACK(&trace->messages, ftrace_stats, arrival->packet->payload);
    if (!stats)
        return;
    Session *session = &trace->sessions.current;
    session->keeps_old_events |= stats->phase == PHASE_START && stats->preserve_ftrace_buffer;
    for (size_t i = 0; i < stats->n_cpus; i++) {
        const Pb__FtraceCpuStats *counts = stats->cpus[i];
        if (counts->cpu >= MAX_CPUS)
            continue;
        SessionCpu *cpu = ARRAY_AT(&session->cpus, counts->cpu);
        uint64_t lost = counts->overrun + counts->commit_overrun + counts->dropped_events;
        cpu->has_start_count |= stats->phase == PHASE_START;
        *(stats->phase == PHASE_END ? &cpu->lost_at_end : &cpu->lost_at_start) = lost;
    }
}

void session_note_bundle(Sessions *sessions, uint32_t cpu, int64_t previous_end_ts, bool has_lost)
{
    SessionCpu *noted = ARRAY_AT(&sessions->current.cpus, cpu);
    if (!noted->has_bundle)
        sessions->current.whole_ts = MAX(sessions->current.whole_ts, previous_end_ts);
    noted->has_bundle = true;
    noted->has_lost_events |= has_lost;
}

static void session_free(Session *session)
{
    free(session->buffers.items);
    free(session->cpus.items);
    *session = (Session){0};
}

void session_end(Trace *trace, bool was_cut)
{
    Sessions *sessions = &trace->sessions;
    if (sessions->windows.count >= SESSIONS_MAX_COUNT)
        fail("%s: more than the limit of %d recordings are joined; convert them apart", trace->name,
             SESSIONS_MAX_COUNT);
    Session *session = &sessions->current;
    int64_t start_ts = session->keeps_old_events ? 0 : session->started_ts;
    ARRAY_PUSH(&sessions->windows, (Window){start_ts, MAX(start_ts, session->whole_ts)});
    session_report_losses(trace, session, was_cut);
    session_free(session);
}

bool session_enter(Sessions *sessions, uint32_t session)
{
    size_t count = sessions->entered.count;
    return map_number(&sessions->entered, session) == count && count > 0;
}

void sessions_free(Sessions *sessions)
{
    session_free(&sessions->current);
    free(sessions->windows.items);
    map_free(&sessions->entered);
}
