#include "stack/profile.h"

// A profile's hot stacks fit in this, and memory does not grow with the text of all the others.
enum { KEPT_STACKS_SIZE = 32 << 20 };

bool profile_matches(Selector *focus, Text frame)
{
    bool has_library = strchr(focus->pattern, '`') != NULL;
    return selector_matches(focus, has_library ? frame : frame_split(frame).symbol, SELECTOR_NO_ID);
}

// A key is a frame, and then the location's other texts that the granularity has, after tabs.
static void add_location(Profile *profile, Text key)
{
    Location location = {
        .source = TEXT(""), .addr = TEXT(""), .offset = TEXT(""), .binary = TEXT("")};
    Text frame;
    Text *parts[] = {&frame, &location.source, &location.addr, &location.offset, &location.binary};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_split(&key, '\t', parts[i]);
    location.frame = frame_split(frame);
    location.is_focus = profile->focus.pattern && profile_matches(&profile->focus, frame);
    ARRAY_PUSH(&profile->locations, location);
}

static uint32_t descend(Profile *profile, uint32_t node, Text key)
{
    uint32_t location = intern_add(&profile->location_keys, key);
    if (location == profile->locations.count)
        add_location(profile, intern_text(&profile->location_keys, location));
    return calltree_child(&profile->tree, node, location);
}

static Text join(Buffer *out, const Text *parts, size_t count)
{
    out->size = 0;
    for (size_t i = 0; i < count; i++) {
        buffer_append(out, parts[i]);
        buffer_append_char(out, '\t');
    }
    return text_head(buffer_text(out), out->size - 1);
}

static uint32_t add_stack(Profile *profile, Text stack, Text sources)
{
    bool has_sources = sources.size > 0;
    uint32_t node = CALLTREE_ROOT;
    for (Text frame; text_split(&stack, ';', &frame);) {
        if (has_sources) {
            Text source;
            if (!frame_next_source(&sources, !stack.data, &source))
                source_fail(profile->samples->source, FRAME_SOURCES_DIFFER);
            if (source.size > 0)
                frame = join(&profile->location_key, (Text[]){frame, source}, 2);
        }
        node = descend(profile, node, frame);
    }
    return node;
}

static uint32_t find_stack(Profile *profile, Text stack, Text sources)
{
    if (profile->stacks_size > KEPT_STACKS_SIZE) {
        intern_free(&profile->stacks);
        profile->node_of_stack.count = profile->stacks_size = 0;
    }
    Text key = sources.size ? join(&profile->key, (Text[]){stack, sources}, 2) : stack;
    uint32_t number = intern_find(&profile->stacks, key);
    if (number < profile->node_of_stack.count)
        return profile->node_of_stack.items[number];
    uint32_t node = add_stack(profile, stack, sources);
    if (profile->tree.nodes.items[node].self > 0) { // most stacks never come a second time
        intern_add(&profile->stacks, key);
        ARRAY_PUSH(&profile->node_of_stack, node);
        profile->stacks_size += key.size;
    }
    return node;
}

static uint32_t node_of_row(Profile *profile)
{
    const SampleRow *sample = profile->samples->sample;
    Text stack = text_trim(sample->stack);
    if (stack.size == 0)
        return descend(profile, CALLTREE_ROOT, TEXT("(no stack)"));
    profile->has_stacks = true;
    Text sources = profile->granularity >= BY_LINE ? text_trim(sample->sources) : TEXT("");
    if (profile->granularity != BY_ADDRESS)
        return find_stack(profile, stack, sources);
    Text parts[] = {frame_leaf(stack), frame_leaf(sources), text_trim(sample->address),
                    text_trim(sample->offset), text_trim(sample->binary)};
    return descend(profile, CALLTREE_ROOT, join(&profile->key, parts, COUNT_OF(parts)));
}

Profile profile_read(SampleReader *samples, Granularity granularity, const char *focus)
{
    Profile profile = {
        .samples = samples,
        .granularity = granularity,
        .focus = selector_make(granularity == BY_ADDRESS ? "leaf symbol" : "symbol", focus),
        .tree = calltree_make()};
    while (samples_next(samples)) {
        uint32_t node = node_of_row(&profile);
        profile.tree.nodes.items[node].self += samples->weight;
    }
    if (!profile.has_stacks)
        fail("%s: no sample has a stack; record with call stacks "
             "(callstack_sampling in Perfetto), or choose another column with --stack",
             samples->source->name);
    selector_require_match(&profile.focus);
    return profile;
}

int profile_compare_locations(const Location *a, const Location *b)
{
    const Text left[] = {a->frame.symbol, a->frame.library, a->addr,
                         a->source,       a->offset,        a->binary};
    const Text right[] = {b->frame.symbol, b->frame.library, b->addr,
                          b->source,       b->offset,        b->binary};
    int order = 0;
    for (size_t i = 0; order == 0 && i < COUNT_OF(left); i++)
        order = text_compare(left[i], right[i]);
    return order;
}

void profile_free(Profile *profile)
{
    selector_free(&profile->focus);
    calltree_free(&profile->tree);
    free(profile->locations.items);
    intern_free(&profile->location_keys);
    intern_free(&profile->stacks);
    free(profile->node_of_stack.items);
    buffer_free(&profile->key);
    buffer_free(&profile->location_key);
}
