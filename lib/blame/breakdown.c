#include "blame/breakdown.h"

#include "blame/critical_path.h"

// Where the time inside an open slice goes.
typedef struct {
    uint32_t step;
    size_t call, depth; // the first counts from 1
} StepLevel;

typedef struct {
    Breakdown *breakdown;
    Engine *engine;
    const Window *window;
    ARRAY(StepLevel) levels; // as those of the walk
    Culprits culprits;
} Booking;

int64_t breakdown_total_ns(const CauseTimes *times)
{
    int64_t ns = 0;
    for (int cause = 0; cause < CAUSE_BOOKED_COUNT; cause++)
        ns += times->ns[cause];
    return ns;
}

static uint32_t step_for(Booking *booking, const PathPiece *piece, uint32_t parent_path,
                         Name pattern)
{
    Breakdown *breakdown = booking->breakdown;
    uint32_t path = map_number(&booking->engine->paths, map_pair(parent_path, pattern));
    uint32_t at = map_number(&breakdown->step_of_path, path);
    if (at == breakdown->steps.count)
        ARRAY_PUSH(&breakdown->steps, (Step){.path = path,
                                             .phase = piece->phase,
                                             .thread = piece->thread,
                                             .last_call_ts = -1});
    return at;
}

// The start of a path: one for each phase and sort of thread, and one for earlier windows. Any
// further thread that an owner's path goes through has one for its name.
static uint32_t first_step(Booking *booking, const PathPiece *piece)
{
    uint32_t sort = piece->cause == CAUSE_KNOCK_ON ? 3
                    : !piece->thread
                        ? 2
                        : engine_has_role(booking->engine, piece->thread, ROLE_RENDERER);
    const Window *window = booking->window;
    bool is_further = sort == 0 && window->owner && piece->thread != window->owner &&
                      piece->thread != window->renderer;
    return step_for(booking, piece, UINT32_MAX - 4 * (uint32_t)piece->phase - sort,
                    is_further ? timeline_name(booking->engine->timeline, piece->thread->name) : 0);
}

static size_t add_call(Booking *booking, StepLevel level, Slice slice, Range range)
{
    Breakdown *breakdown = booking->breakdown;
    if (!breakdown->keeps_calls)
        return 0;
    range = range_clip(range, booking->window->range);
    // The path can leave a slice and come back to it, or go on outside any in another state.
    Step *step = &breakdown->steps.items[level.step];
    Range last =
        step->last_call ? breakdown->calls.items[step->last_call - 1].range : (Range){-1, -1};
    if (step->last_call && range.ts == (step->is_slice ? last.ts : last.end)) {
        breakdown->calls.items[step->last_call - 1].range.end = range.end;
    } else {
        ARRAY_PUSH(&breakdown->calls, (SliceCall){level.step, level.depth, slice, range, {0}});
        step->last_call = breakdown->calls.count;
    }
    return step->last_call;
}

static StepLevel enter_step(Booking *booking, const PathPiece *piece, StepLevel outer,
                            const SliceLevel *entered)
{
    Breakdown *breakdown = booking->breakdown;
    Step *parent = &breakdown->steps.items[outer.step];
    parent->has_children = true;
    StepLevel level = {.depth = outer.depth + parent->is_slice};
    level.step = step_for(booking, piece, parent->path, entered->slice.pattern);
    Step *step = &breakdown->steps.items[level.step];
    step->is_slice = true;
    step->parent = outer.step;
    step->calls += step->last_call_ts != entered->slice.range.ts;
    step->last_call_ts = entered->slice.range.ts;
    if (range_ns(entered->slice.range) > range_ns(step->longest.range)) {
        step->longest = entered->slice;
        step->thread = piece->thread;
    }
    level.call =
        add_call(booking, level, entered->slice, (Range){entered->slice.range.ts, entered->end});
    return level;
}

static StepLevel level_of(Booking *booking, const PathPiece *piece)
{
    booking->levels.count = piece->kept;
    if (piece->kept == 0)
        ARRAY_PUSH(&booking->levels, (StepLevel){.step = first_step(booking, piece)});
    for (size_t i = booking->levels.count; piece->walk && i < piece->walk->levels.count; i++) {
        const SliceLevel *entered = &piece->walk->levels.items[i];
        StepLevel outer = booking->levels.items[i - 1];
        StepLevel level = entered->step == i ? enter_step(booking, piece, outer, entered) : outer;
        ARRAY_PUSH(&booking->levels, level);
    }
    return *ARRAY_LAST(&booking->levels);
}

static void add_share(Breakdown *breakdown, const PathPiece *piece, uint32_t step, Culprit culprit)
{
    Share *share =
        KEYED_AT(&breakdown->shares, &(Share){.key = {step, piece->cause, culprit.name}});
    share->weight += culprit.weight;
    share->last_added = ++breakdown->added;
    if (culprit.weight > share->largest.weight) {
        share->largest = culprit;
        share->thread = piece->thread;
        share->range = piece->range;
        share->state = piece->walk ? piece->walk->piece.span.state : STATE_UNRECORDED;
    }
    const Slice *slice = piece->walk ? walk_step(piece->walk) : NULL;
    if (slice && range_ns(slice->range) > range_ns(share->slice)) {
        share->slice = slice->range;
        share->slice_tid = piece->thread->tid;
    }
}

static void add_shares(Booking *booking, const PathPiece *piece, uint32_t step)
{
    Culprits *culprits = &booking->culprits;
    Culprit rest = {.weight = range_ns(piece->range)};
    culprits->count = 0;
    if (piece->walk)
        wait_find_culprits(booking->engine, &piece->walk->piece, piece->cause, culprits);
    for (size_t i = 0; i < culprits->count; i++) {
        add_share(booking->breakdown, piece, step, culprits->items[i]);
        rest.weight -= piece->cause == CAUSE_COMPUTE ? 0 : culprits->items[i].weight;
    }
    if (rest.weight > 0)
        add_share(booking->breakdown, piece, step, rest);
}

static void book(void *context, const PathPiece *piece)
{
    Booking *booking = context;
    Breakdown *breakdown = booking->breakdown;
    StepLevel level = level_of(booking, piece);
    int64_t ns = range_ns(piece->range);
    if (ns == 0)
        return;
    breakdown->steps.items[level.step].times.ns[piece->cause] += ns;
    breakdown->phases[piece->phase].ns[piece->cause] += ns;
    const Span *span = piece->walk ? &piece->walk->piece.span : NULL;
    size_t call = level.call ? level.call : add_call(booking, level, (Slice){0}, piece->range);
    if (call)
        breakdown->calls.items[call - 1].state_ns[span ? span->state : STATE_UNRECORDED] += ns;
    if (piece->cause == CAUSE_COMPUTE && span && span->cpu >= 0)
        cpu_load_add_run(ARRAY_AT(&breakdown->loads, piece->phase), booking->engine->timeline,
                         span->cpu, piece->range);
    if (breakdown->keeps_shares)
        add_shares(booking, piece, level.step);
}

void breakdown_add(Breakdown *breakdown, Engine *engine, const Window *window)
{
    Booking booking = {.breakdown = breakdown, .engine = engine, .window = window};
    breakdown->range = window->range;
    critical_path_follow(engine, window, book, &booking);
    free(booking.levels.items);
    free(booking.culprits.items);
}

void breakdown_free(Breakdown *breakdown)
{
    free(breakdown->steps.items);
    map_free(&breakdown->step_of_path);
    free(breakdown->loads.items);
    KEYED_FREE(&breakdown->shares);
    free(breakdown->calls.items);
}
