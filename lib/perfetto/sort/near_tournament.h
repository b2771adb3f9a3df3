// A tournament (see base/tournament.h) whose matches take one word, and half the time. It tells
// apart the times of the 52 days from `base_ts` on, and later ones are all far.
#ifndef PERFETTO_SORT_NEAR_TOURNAMENT_H
#define PERFETTO_SORT_NEAR_TOURNAMENT_H

#include <stdint.h>

#include "base/memory.h"

enum { NEAR_QUEUE_BITS = 12, NEAR_MAX_QUEUES = 1 << NEAR_QUEUE_BITS };
#define NEAR_FAR_NS (UINT64_MAX >> NEAR_QUEUE_BITS)

typedef struct {
    uint64_t *nodes;
    size_t width;
    int64_t base_ts; // after a change to it, set every queue again
} NearTournament;

// All its times are far. It ends with free(nodes).
static inline NearTournament near_make(size_t queues)
{
    NearTournament near = {.width = 1};
    while (near.width < queues)
        near.width *= 2;
    near.nodes = memory_resize(NULL, 2 * near.width, sizeof *near.nodes);
    memset(near.nodes, 0xff, 2 * near.width * sizeof *near.nodes);
    return near;
}

// Returns the winner's key.
static inline uint64_t near_set(NearTournament near, size_t queue, int64_t ts)
{
    uint64_t best = MIN((uint64_t)(ts - near.base_ts), NEAR_FAR_NS) << NEAR_QUEUE_BITS | queue;
    for (size_t node = near.width + queue; node > 1; node /= 2) {
        near.nodes[node] = best;
        best = MIN(best, near.nodes[node ^ 1]);
    }
    return near.nodes[1] = best;
}

static inline uint64_t near_key(NearTournament near, size_t queue)
{
    return near.nodes[near.width + queue];
}

static inline uint64_t near_best(NearTournament near)
{
    return near.nodes[1];
}

static inline uint64_t near_key_ns(uint64_t key)
{
    return key >> NEAR_QUEUE_BITS;
}

static inline size_t near_key_queue(uint64_t key)
{
    return key % NEAR_MAX_QUEUES;
}

#endif
