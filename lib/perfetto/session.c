#include "perfetto/session.h"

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
        {"android.heapprofd", ONLY(ALLOC)},
        {"android.power", ONLY(RAIL) | ONLY(BATTERY) | ONLY(ENERGY)},
        {"android.gpu.memory", ONLY(COUNTER)},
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

static void read_config(Session *session, const Token *token)
{
    const Pb__TraceConfig *config = UNPACK(token->messages, trace_config, token->packet->payload);
    if (!config)
        return;
    session->has_config = true;
    session->expects_stats = token->packet->has_trusted_uid;
    session->writes_into_file = config->write_into_file;
    for (size_t i = 0; i < config->n_data_sources; i++) {
        const Pb__DataSourceConfig *source = config->data_sources[i]->config;
        size_t target = source ? target_of(config, source) : SESSION_MAX_BUFFERS;
        if (target < SESSION_MAX_BUFFERS)
            ARRAY_AT(&session->buffers, target)->holds |=
                kinds_of_source(MESSAGE_TEXT(source, name));
    }
}

static void read_service_event(Session *session, const Token *token)
{
    const Pb__ServiceEvent *event = UNPACK(token->messages, service_event, token->packet->payload);
    if (event && event->tracing_started && token->packet->timestamp <= INT64_MAX)
        session->started_ts = (int64_t)token->packet->timestamp;
}

static void read_stats(Session *session, const Token *token)
{
    const Pb__TraceStats *stats = UNPACK(token->messages, trace_stats, token->packet->payload);
    if (!stats)
        return;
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

static void read_ftrace_stats(Session *session, const Token *token)
{
    const Pb__FtraceStats *stats = UNPACK(token->messages, ftrace_stats, token->packet->payload);
    if (!stats)
        return;
    session->keeps_old_events |= stats->phase == PHASE_START && stats->preserve_ftrace_buffer;
    Text errors = text_trim(MESSAGE_TEXT(stats, atrace_errors));
    if (errors.size > 0 && !session->atrace_errors)
        session->atrace_errors = text_copy(errors);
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

void session_note_bundle(Session *session, uint32_t cpu, int64_t previous_end_ts, bool has_lost)
{
    SessionCpu *noted = ARRAY_AT(&session->cpus, cpu);
    if (!noted->has_bundle)
        session->whole_ts = MAX(session->whole_ts, previous_end_ts);
    noted->has_bundle = true;
    noted->has_lost_events |= has_lost;
}

void session_free(Session *session)
{
    free(session->buffers.items);
    free(session->cpus.items);
    free(session->atrace_errors);
    *session = (Session){0};
}

FtraceWindow session_window(const Session *session)
{
    int64_t start_ts = session->keeps_old_events ? 0 : session->started_ts;
    return (FtraceWindow){start_ts, MAX(start_ts, session->whole_ts)};
}

bool session_tokenize(Session *session, const Token *token)
{
    static void (*const readers[PAYLOAD_COUNT])(Session *, const Token *) = {
        [PAYLOAD_TRACE_CONFIG] = read_config,
        [PAYLOAD_SERVICE_EVENT] = read_service_event,
        [PAYLOAD_TRACE_STATS] = read_stats,
        [PAYLOAD_FTRACE_STATS] = read_ftrace_stats};
    if (readers[token->packet->type])
        readers[token->packet->type](session, token);
    return readers[token->packet->type] != NULL;
}
