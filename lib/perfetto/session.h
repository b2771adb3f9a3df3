// A session is one recording: when it began, and what its buffers lost. Traces that were joined
// have one each.
#ifndef PERFETTO_SESSION_H
#define PERFETTO_SESSION_H

#include "perfetto/packets/context.h"
#include "perfetto/sort/bundle_queue.h"

enum { SESSION_MAX_BUFFERS = 1024 };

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
    char *atrace_errors; // or NULL
    ARRAY(SessionBuffer) buffers;
    ARRAY(SessionCpu) cpus;
} Session;

// Takes the packets that tell of the recording itself. False for any other.
bool session_tokenize(Session *session, const Token *token);

// `previous_end_ts` is when that CPU's earlier events ended, or 0.
void session_note_bundle(Session *session, uint32_t cpu, int64_t previous_end_ts, bool has_lost);

FtraceWindow session_window(const Session *session);

// Leaves it as {0}, for the next.
void session_free(Session *session);

#endif
