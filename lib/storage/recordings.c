#include "storage/recordings.h"

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const SessionSpan *)left)->span.ts, ((const SessionSpan *)right)->span.ts);
}

void recordings_finish(SessionSpans *recordings, Losses *losses)
{
    ARRAY_SORT(recordings, by_start);
    SessionSpan before = {.span.end = ROW_NONE};
    for (const SessionSpan *next = recordings->items; recordings->count-- > 0; next++) {
        if (next->span.ts > next->span.end)
            continue;
        double gap_ns = (double)next->span.ts - (double)before.span.end;
        // The pieces of a file overlap, since it holds one buffer after another.
        bool is_another = gap_ns > MAX_PIECE_GAP_NS ||
                          (gap_ns < -MAX_PIECE_GAP_NS && next->has_config && before.has_config);
        if (before.span.end != ROW_NONE && is_another) {
            loss_add(losses, loss_named(LOSS_SEPARATE_RECORDINGS, ALL_KINDS),
                     "these are separate recordings, which %s %.0f s; " SEPARATE_RECORDINGS_REMEDY,
                     gap_ns > 0 ? "lie apart by" : "overlap by", fabs(gap_ns) / 1e9);
            break;
        }
        before.span.end = MAX(before.span.end, next->span.end);
        before.has_config |= next->has_config;
    }
    free(recordings->items);
}
