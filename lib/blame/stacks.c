#include "blame/stacks.h"

#include <inttypes.h>

#include "blame/chain.h"
#include "blame/critical_path.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

// The window itself, or a wait in it.
typedef struct Hop {
    WallStacks *stacks;
    Engine *engine;
    const struct Hop *waiter; // NULL for the window
    size_t number;
    const Thread *owner;
    const Thread *thread; // of the piece that is being added
    Cause cause;          // the same
    uint32_t root;
    ARRAY(uint32_t) levels; // the frame of each level of the walk
    Culprits culprits;
} Hop;

static uint32_t frame_in(const Hop *hop, uint32_t parent, Name name)
{
    uint32_t next = (uint32_t)hop->stacks->frames.count + 1;
    return KEYED_AT(&hop->stacks->frames, &(WallFrame){.key = {parent, name}, .number = next})
        ->number;
}

static uint32_t text_frame_in(const Hop *hop, uint32_t parent, Text text)
{
    return frame_in(hop, parent, timeline_name(hop->engine->timeline, text));
}

static uint32_t thread_frame_in(const Hop *hop, uint32_t parent, const Thread *thread)
{
    Buffer *text = &hop->engine->text;
    text->size = 0;
    if (thread->name.size == 0)
        buffer_printf(text, "tid %" PRId32, thread->tid);
    buffer_append(text, thread->name);
    if (thread_process_name(thread).size > 0 && !text_equal(thread->process->name, thread->name)) {
        buffer_append(text, TEXT(" of "));
        buffer_append(text, thread->process->name);
    }
    return text_frame_in(hop, parent, buffer_text(text));
}

static uint32_t slice_frame(Hop *hop, const PathPiece *piece)
{
    hop->levels.count = piece->kept;
    if (piece->kept == 0)
        ARRAY_PUSH(&hop->levels, piece->thread && piece->thread != hop->owner
                                     ? thread_frame_in(hop, hop->root, piece->thread)
                                     : hop->root);
    for (size_t i = hop->levels.count; piece->walk && i < piece->walk->levels.count; i++) {
        const SliceLevel *level = &piece->walk->levels.items[i];
        uint32_t outer = hop->levels.items[i - 1];
        ARRAY_PUSH(&hop->levels,
                   level->step == i ? frame_in(hop, outer, level->slice.pattern) : outer);
    }
    return *ARRAY_LAST(&hop->levels);
}

static void add_ns(const Hop *hop, uint32_t frame, int64_t ns)
{
    hop->stacks->frames.items[frame - 1].ns += ns;
}

static void add_hop(Hop hop, const Window *window);

static void follow_wait(const Hop *hop, uint32_t frame, Thread *awaited, Range range)
{
    const Hop *earlier = hop;
    bool may_deadlock = true;
    for (; earlier; earlier = earlier->waiter) {
        may_deadlock &= wait_may_deadlock(earlier->cause);
        if (earlier->thread == awaited)
            break;
    }
    if (earlier && !may_deadlock) {
        add_ns(hop, frame, range_ns(range));
        return;
    }
    frame = thread_frame_in(hop, frame, awaited);
    if (earlier || hop->number + 1 == CHAIN_MAX_HOPS) {
        add_ns(hop, text_frame_in(hop, frame, earlier ? TEXT(CHAIN_CIRCLE) : TEXT(CHAIN_CUT)),
               range_ns(range));
        return;
    }
    Segment segment = {.thread = awaited, .range = range};
    add_hop((Hop){hop->stacks, hop->engine, hop, hop->number + 1, awaited, .root = frame},
            &(Window){.range = range, .path = {&segment, 1, 1}});
}

static void add_piece(void *context, const PathPiece *piece)
{
    Hop *hop = context;
    uint32_t frame = slice_frame(hop, piece);
    int64_t rest_ns = range_ns(piece->range);
    if (rest_ns == 0)
        return;
    frame = text_frame_in(hop, frame, text_of(cause_name(piece->cause)));
    hop->thread = piece->thread;
    hop->cause = piece->cause;
    hop->stacks->unknown_ns += piece->cause == CAUSE_UNKNOWN && !hop->waiter ? rest_ns : 0;
    hop->culprits.count = 0;
    if (piece->walk && piece->cause != CAUSE_COMPUTE)
        wait_find_culprits(hop->engine, &piece->walk->piece, piece->cause, &hop->culprits);
    for (size_t i = 0; i < hop->culprits.count; i++) {
        Culprit culprit = hop->culprits.items[i];
        if (wait_is_for_thread(piece->cause, &culprit))
            follow_wait(hop, frame, culprit.thread, piece->range);
        else
            add_ns(hop, frame_in(hop, frame, culprit.name), culprit.weight);
        rest_ns -= culprit.weight;
    }
    add_ns(hop, frame, rest_ns);
}

static void add_hop(Hop hop, const Window *window)
{
    critical_path_follow(hop.engine, window, add_piece, &hop);
    free(hop.levels.items);
    free(hop.culprits.items);
}

void stacks_add(WallStacks *stacks, Engine *engine, const Window *window)
{
    add_hop((Hop){stacks, engine, .owner = window->owner}, window);
}

static int heaviest_first(const void *left, const void *right)
{
    const WallFrame *a = *(const WallFrame *const *)left;
    const WallFrame *b = *(const WallFrame *const *)right;
    return FIRST_ORDER(COMPARE(b->ns, a->ns), COMPARE(a->number, b->number));
}

void stacks_write(WallStacks *stacks, const Timeline *timeline)
{
    const WallFrame *frames = stacks->frames.items;
    ARRAY(const WallFrame *) leaves = {0};
    for (size_t i = 0; i < stacks->frames.count; i++)
        if (frames[i].ns > 0)
            ARRAY_PUSH(&leaves, &frames[i]);
    ARRAY_SORT(&leaves, heaviest_first);
    tsv_write_header("stack weight weight_unit");
    ARRAY(Name) names = {0};
    Buffer stack = {0};
    Buffer raw = {0};
    for (size_t i = 0; i < leaves.count; i++) {
        for (uint32_t at = leaves.items[i]->number; at > 0; at = frames[at - 1].key.parent)
            ARRAY_PUSH(&names, frames[at - 1].key.name);
        for (stack.size = 0; names.count > 0; raw.size = 0) {
            tsv_unescape(&raw, timeline_text(timeline, names.items[--names.count]));
            tsv_escape_frame(&stack, raw.size ? buffer_text(&raw) : TEXT("(no name)"));
            buffer_append(&stack, names.count ? TEXT(";") : TEXT(""));
        }
        tsv_put_cell(buffer_text(&stack));
        tsv_put_int(leaves.items[i]->ns);
        tsv_put_string("ns");
        tsv_end_row();
    }
    free(leaves.items);
    free(names.items);
    buffer_free(&stack);
    buffer_free(&raw);
    KEYED_FREE(&stacks->frames);
}
