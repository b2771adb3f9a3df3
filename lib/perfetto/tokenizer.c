#include "perfetto/tokenizer.h"

#include "ftrace/parser.h"
#include "perfetto/session_loss.h"
#include "perfetto/skipped.h"
#include "perfetto/wire/stream.h"

enum { MAX_SESSIONS = 10000 };

static void end_session(Tokenizer *tokenizer, bool was_cut)
{
    Storage *storage = tokenizer->parsers->storage;
    if (tokenizer->sequences.session >= MAX_SESSIONS)
        fail("%s: more than the limit of %d recordings are joined; convert them apart",
             storage->name, MAX_SESSIONS);
    sequences_end_session(&tokenizer->sequences);
    ARRAY_PUSH(&tokenizer->bundles->windows, session_window(&tokenizer->session));
    session_report_losses(&storage->losses, &tokenizer->session, was_cut);
    ARRAY_PUSH(&tokenizer->recordings,
               (SessionSpan){tokenizer->packets->session_span, tokenizer->session.has_config});
    tokenizer->packets->session_span = RANGE_EMPTY;
    session_free(&tokenizer->session);
}

static void take_bundle(Tokenizer *tokenizer, const Token *token, const uint64_t *offset)
{
    BundleStart start = bundle_queue_add(tokenizer->bundles, tokenizer->packets, token->packet,
                                         token->sequence->origin, offset);
    session_note_bundle(&tokenizer->session, start.cpu, start.previous_end_ts, start.lost_events);
}

static void take_packet(Tokenizer *tokenizer, const Packet *packet, const uint64_t *offset)
{
    const Storage *storage = tokenizer->parsers->storage;
    Clocks *clocks = &tokenizer->packets->clocks;
    if (packet->type == PAYLOAD_TRACE_CONFIG && tokenizer->session.has_config)
        end_session(tokenizer, false);
    if (packet->unread || packet->type == PAYLOAD_LOG)
        skipped_note_packet(&tokenizer->parsers->storage->losses, packet);
    Sequence *sequence = sequences_admit(&tokenizer->sequences, &tokenizer->messages, packet,
                                         dispatch_gives(packet->type));
    if (!sequence)
        return;
    uint32_t clock = packet->clock ? packet->clock : sequence->default_clock;
    Timestamp time = {clock ? clock : clocks->default_clock, packet->sequence,
                      (int64_t)packet->timestamp, false};
    // These come before the clocks are known, and their times must not fix the trace's clock.
    bool is_timeless =
        packet->type == PAYLOAD_CLOCK_SNAPSHOT || packet->type == PAYLOAD_SERVICE_EVENT;
    Token token = {packet, sequence, packet->has_timestamp && !is_timeless ? &time : NULL,
                   &tokenizer->messages, tokenizer->packets};
    packet_queue_pass(tokenizer->packets, token.time);
    if (session_tokenize(&tokenizer->session, &token))
        return;
    if (packet->type == PAYLOAD_CLOCK_SNAPSHOT) {
        const Pb__ClockSnapshot *snapshot = UNPACK(token.messages, clock_snapshot, packet->payload);
        if (snapshot)
            clocks_add_snapshot(clocks, packet->sequence, snapshot);
    } else if (!storage_needs(storage, dispatch_needed_by(packet->type))) {
        // What comes between two CPUs' events decides a tie after it, and rows must not depend on
        // -k.
        if (token.time && storage_needs(storage, THREAD_KINDS))
            packet_queue_add_time(tokenizer->packets, PAYLOAD_NONE, token.time);
    } else if (packet->type == PAYLOAD_FTRACE) {
        take_bundle(tokenizer, &token, offset);
    } else {
        dispatch_tokenize(tokenizer->parsers, &token);
    }
}

void tokenizer_read(Tokenizer *tokenizer, Input *input)
{
    // Of several files, only the first is read again.
    FileRange *file = &tokenizer->bundles->input;
    bool is_plain_file = file->size == 0 && input_file_range(input, file);
    PacketStream stream = {input, .threads = tokenizer->parsers->storage->threads};
    for (Packet packet; stream_next(&stream, &packet);) {
        uint64_t offset = 0;
        bool is_located = is_plain_file && packet.type == PAYLOAD_FTRACE &&
                          stream_locate(&stream, &packet, packet.payload, &offset);
        if (packet.machine == 0)
            take_packet(tokenizer, &packet, is_located ? &offset : NULL);
        else
            loss_tally(&tokenizer->parsers->storage->losses, TALLY_OTHER_MACHINE,
                       dispatch_gives(packet.type), 1);
        dispatch_end_packet(tokenizer->parsers, &tokenizer->messages, packet.type);
    }
    if (stream.count == 0)
        fail("%s: not a Perfetto trace, or one that is cut off before its first packet ends; copy "
             "or record it again",
             input->name);
    // The next file may be the rest of this recording. Another one starts with its config.
    bool was_cut = stream.cut_size > 0 || input_was_cut(input);
    if (was_cut || !tokenizer->session.has_config)
        end_session(tokenizer, was_cut);
}

void tokenizer_finish(Tokenizer *tokenizer)
{
    if (tokenizer->session.has_config)
        end_session(tokenizer, false);
    recordings_finish(&tokenizer->recordings, &tokenizer->parsers->storage->losses);
    messages_free(&tokenizer->messages);
    free(tokenizer->sequences.all.items);
}
