#include "timeline/in_order.h"

#include "base/tournament.h"

static void advance(Tournament tournament, ThreadItems items, Thread *thread)
{
    int64_t ts = items.advance(items.context, thread);
    tournament_set(tournament, thread->number, ts == INT64_MAX ? NEVER : ts + RANGE_MAX_NS);
}

void in_order_take(Timeline *timeline, ThreadItems items)
{
    Tournament tournament = tournament_make(timeline->threads.count);
    for (size_t i = 0; i < timeline->threads.count; i++)
        advance(tournament, items, timeline->threads.items[i]);
    while (tournament_earliest_ts(tournament) != NEVER) {
        Thread *thread = timeline->threads.items[tournament_winner(tournament)];
        items.take(items.context, thread);
        advance(tournament, items, thread);
    }
    free(tournament.nodes);
}
