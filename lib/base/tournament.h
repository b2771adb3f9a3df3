// Keeps the earliest of some queues' next times. Of equal times, the lowest queue wins.
#ifndef BASE_TOURNAMENT_H
#define BASE_TOURNAMENT_H

#include <stdint.h>
#include <string.h>

#include "base/memory.h"

// The time of a queue that has nothing left. All others are from 0 up to it.
#define NEVER INT64_MAX

// A time and then a queue, so that one comparison with no branch settles a match.
typedef __uint128_t TournamentKey;

// A binary tree in an array, with the winner at 1 and the queues from `width` on.
typedef struct {
    TournamentKey *nodes;
    size_t width;
} Tournament;

// Ends with free(nodes).
static inline Tournament tournament_make(size_t queues)
{
    Tournament tournament = {.width = 1};
    while (tournament.width < queues)
        tournament.width *= 2;
    tournament.nodes = memory_resize(NULL, 2 * tournament.width, sizeof(TournamentKey));
    for (size_t node = 0; node < 2 * tournament.width; node++)
        tournament.nodes[node] = (TournamentKey)NEVER << 64;
    return tournament;
}

static inline void tournament_set(Tournament tournament, size_t queue, int64_t ts)
{
    TournamentKey best = (TournamentKey)(uint64_t)ts << 64 | queue;
    for (size_t node = tournament.width + queue; node > 1; node /= 2) {
        tournament.nodes[node] = best;
        best = MIN(best, tournament.nodes[node ^ 1]);
    }
    tournament.nodes[1] = best;
}

static inline int64_t tournament_ts(Tournament tournament, size_t queue)
{
    return (int64_t)(tournament.nodes[tournament.width + queue] >> 64);
}

static inline int64_t tournament_earliest_ts(Tournament tournament)
{
    return (int64_t)(tournament.nodes[1] >> 64);
}

static inline size_t tournament_winner(Tournament tournament)
{
    return (size_t)tournament.nodes[1];
}

#endif
