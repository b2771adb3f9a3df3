// A session is one recording: when it began, and what its buffers lost. Traces that were joined
// have one each.
#ifndef PERFETTO_MODEL_SESSION_H
#define PERFETTO_MODEL_SESSION_H

#include "perfetto/model/source.h"
#include "perfetto/order/payloads.h"

enum { SESSIONS_MAX_COUNT = 10000, SESSION_MAX_BUFFERS = 1024 };

typedef struct {
    Kinds holds;
    uint64_t size, written, overwritten; // in bytes
    uint64_t writer_losses;
    bool has_wrapped, is_full;
} SessionBuffer;

typedef struct {
    bool has_bundle, has_lost_events, has_start_count;
    uint64_t lost_at_start, lost_at_end;
} SessionCpu;

typedef struct {
    bool has_config, expects_stats, has_stats, writes_into_file, keeps_old_events;
    int64_t started_ts, whole_ts;
    uint64_t failed_flushes;
    ARRAY(SessionBuffer) buffers;
    ARRAY(SessionCpu) cpus;
} Session;

// It starts as {0}.
typedef struct {
    Session current;
    ARRAY(Window) windows; // of those that have ended
    Map entered;
} Sessions;

static inline uint32_t session_number(const Sessions *sessions)
{
    return (uint32_t)sessions->windows.count;
}

void session_read_config(Trace *trace, const Arrival *arrival);
void session_read_service_event(Trace *trace, const Arrival *arrival);
void session_read_stats(Trace *trace, const Arrival *arrival);
void session_read_ftrace_stats(Trace *trace, const Arrival *arrival);

// `previous_end_ts` is when that CPU's earlier events ended, or 0.
void session_note_bundle(Sessions *sessions, uint32_t cpu, int64_t previous_end_ts, bool has_lost);

// Reports its losses, and starts the next.
void session_end(Trace *trace, bool was_cut);

// While applying: whether this is the first event of a session that follows another.
bool session_enter(Sessions *sessions, uint32_t session);

void sessions_free(Sessions *sessions);

#endif
