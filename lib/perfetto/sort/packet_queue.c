#include "perfetto/sort/packet_queue.h"

typedef struct {
    Origin origin;
    Timestamp time;
} Unconverted;

static void enqueue(PacketQueue *queue, int64_t ts, Origin origin, Text payload)
{
    if (ts < 0 || ts == NEVER) {
        loss_tally(queue->losses, TALLY_BEFORE_BOOT, origin.kinds, origin.kinds != 0);
        return;
    }
    size_t number = origin.type == PAYLOAD_TRACK_EVENT ? QUEUE_TRACK_EVENTS : QUEUE_PACKETS;
    sorter_add(&queue->sorters[number], ts, BYTES_OF(origin), payload);
}

bool packet_queue_convert(PacketQueue *queue, Timestamp *time, Converted *converted)
{
    if (!clocks_convert(&queue->clocks, time, converted))
        return false;
    queue->latest_ts = MAX(queue->latest_ts, converted->ts);
    range_widen(&queue->session_span, converted->ts);
    return true;
}

void packet_queue_add(PacketQueue *queue, Origin origin, Text payload, Timestamp *time)
{
    if (origin.period)
        interned_hold(queue->interned, origin.period);
    Converted converted = {.ts = queue->latest_ts};
    if (!time || packet_queue_convert(queue, time, &converted)) {
        enqueue(queue, converted.ts, origin, payload);
        return;
    }
    Unconverted head;
    memset(&head, 0, sizeof head);
    head.origin = origin;
    head.time = *time;
    sorter_add(&queue->unconverted, 0, BYTES_OF(head), payload);
}

void packet_queue_add_time(PacketQueue *queue, Payload type, Timestamp *time)
{
    Converted converted;
    if (clocks_convert(&queue->clocks, time, &converted))
        enqueue(queue, converted.ts, (Origin){.type = type}, TEXT(""));
}

void packet_queue_pass(PacketQueue *queue, Timestamp *time)
{
    Converted converted;
    if (time)
        packet_queue_convert(queue, time, &converted);
}

void packet_queue_finish(PacketQueue *queue)
{
    sorter_finish(&queue->unconverted);
    while (sorter_next_ts(&queue->unconverted) != NEVER) {
        Unconverted head;
        Text payload = sorter_take(&queue->unconverted, &head, sizeof head);
        Converted converted;
        if (packet_queue_convert(queue, &head.time, &converted) ||
            !clocks_has_snapshot(&queue->clocks))
            enqueue(queue, converted.ts, head.origin, payload);
        else
            loss_tally(queue->losses, TALLY_UNTIMED, head.origin.kinds, 1);
    }
    sorter_free(&queue->unconverted);
    for (int number = QUEUE_PACKETS; number < QUEUE_FIRST_FTRACE; number++)
        sorter_finish(&queue->sorters[number]);
}

void packet_queue_free(PacketQueue *queue)
{
    for (int i = QUEUE_PACKETS; i < QUEUE_FIRST_FTRACE; i++)
        sorter_free(&queue->sorters[i]);
    clocks_free(&queue->clocks);
}
