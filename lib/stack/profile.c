#include "stack/profile.h"

#include <inttypes.h>

#include "stack/demangle.h"
#include "stack/nesting.h"
#include "timeline/fold.h"
#include "tsv/escape.h"

// A profile's hot stacks fit in this, and memory does not grow with the text of all the others.
enum { KEPT_STACKS_SIZE = 32 << 20 };

// A profile while it is read. Nothing is parsed twice that comes twice.
typedef struct {
    Profile profile;
    Intern recorded_keys; // of locations, before they were demangled
    ARRAY(uint32_t) location_of_key;
    Intern stacks; // the latest that recurred
    ARRAY(uint32_t) node_of_stack;
    size_t stacks_size;
    Nesting slices;
    bool has_stacks;
    Buffer key, location_key;
} ProfileBuilder;

Text profile_focus_name(const Selector *focus, Text frame)
{
    return strchr(focus->pattern, '`') ? frame : frame_split(frame).symbol;
}

uint32_t profile_add_location(Profile *profile, Text key)
{
    uint32_t number = intern_add(&profile->location_keys, key);
    if (number < profile->locations.count)
        return number;
    key = intern_text(&profile->location_keys, number);
    Location location = {
        .source = TEXT(""), .addr = TEXT(""), .offset = TEXT(""), .binary = TEXT("")};
    Text *parts[] = {&location.name, &location.source, &location.addr, &location.offset,
                     &location.binary};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_split(&key, '\t', parts[i]);
    location.frame = frame_split(location.name);
    ARRAY_PUSH(&profile->locations, location);
    return number;
}

static uint32_t add_demangled(ProfileBuilder *builder, Text key)
{
    uint32_t number = intern_add(&builder->recorded_keys, key);
    if (number == builder->location_of_key.count) {
        Buffer readable = {0};
        size_t frame_size = text_find(key, "\t");
        demangle_stack(&readable, text_head(key, frame_size));
        buffer_append(&readable, text_from(key, frame_size));
        uint32_t location = profile_add_location(&builder->profile, buffer_text(&readable));
        ARRAY_PUSH(&builder->location_of_key, location);
        buffer_free(&readable);
    }
    return builder->location_of_key.items[number];
}

static uint32_t descend(ProfileBuilder *builder, uint32_t node, Text key)
{
    Profile *profile = &builder->profile;
    return calltree_child(&profile->tree, node,
                          profile->options.demangles ? add_demangled(builder, key)
                                                     : profile_add_location(profile, key));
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

static uint32_t add_stack(ProfileBuilder *builder, Text stack, Text sources)
{
    bool has_sources = sources.size > 0;
    uint32_t node = CALLTREE_ROOT;
    for (Text frame; text_split(&stack, ';', &frame);) {
        if (has_sources) {
            Text source;
            if (!frame_next_source(&sources, !stack.data, &source))
                source_fail(builder->profile.samples->source, FRAME_SOURCES_DIFFER);
            if (source.size > 0)
                frame = join(&builder->location_key, (Text[]){frame, source}, 2);
        }
        node = descend(builder, node, frame);
    }
    return node;
}

static uint32_t find_stack(ProfileBuilder *builder, Text stack, Text sources)
{
    if (builder->stacks_size > KEPT_STACKS_SIZE) {
        intern_free(&builder->stacks);
        builder->node_of_stack.count = builder->stacks_size = 0;
    }
    Text key = sources.size ? join(&builder->key, (Text[]){stack, sources}, 2) : stack;
    uint32_t number = intern_find(&builder->stacks, key);
    if (number < builder->node_of_stack.count)
        return builder->node_of_stack.items[number];
    uint32_t node = add_stack(builder, stack, sources);
    if (builder->profile.tree.nodes.items[node].self > 0) { // most stacks never come a second time
        intern_add(&builder->stacks, key);
        ARRAY_PUSH(&builder->node_of_stack, node);
        builder->stacks_size += key.size;
    }
    return node;
}

static uint32_t node_of_sample(ProfileBuilder *builder, const SampleRow *sample)
{
    Profile *profile = &builder->profile;
    Text stack = text_trim(sample->stack);
    if (stack.size == 0)
        return descend(builder, CALLTREE_ROOT, TEXT("(no stack)"));
    builder->has_stacks = true;
    if (profile->options.keeps_only_own)
        own_learn(&profile->own, sample);
    Granularity granularity = profile->options.granularity;
    Text sources = granularity >= BY_LINE ? text_trim(sample->sources) : TEXT("");
    if (granularity != BY_ADDRESS)
        return find_stack(builder, stack, sources);
    Text parts[] = {frame_leaf(stack), frame_leaf(sources), text_trim(sample->address),
                    text_trim(sample->offset), text_trim(sample->binary)};
    return descend(builder, CALLTREE_ROOT, join(&builder->key, parts, COUNT_OF(parts)));
}

// The digits of a Java method, as in "a.B$1.run: ()V", are no id.
static Text frame_of_slice(ProfileBuilder *builder, Text name)
{
    Buffer *raw = &builder->key;
    Buffer *frame = &builder->location_key;
    raw->size = frame->size = 0;
    tsv_unescape(raw, name);
    size_t space = text_find(name, " ");
    bool is_method = space != TEXT_NOT_FOUND && space == text_find(name, ": (") + 1;
    if (!builder->profile.options.keeps_numbers && !is_method) {
        fold_name(frame, buffer_text(raw));
        raw = frame;
        frame = &builder->key;
        frame->size = 0;
    }
    tsv_escape_frame(frame, buffer_text(raw));
    return frame->size > 0 ? buffer_text(frame) : TEXT("(no name)");
}

// A slice's weight holds that of its children, so each takes its own from its parent.
static uint32_t node_of_slice(ProfileBuilder *builder, const SampleReader *samples)
{
    SliceNest *nest = nesting_enter(&builder->slices, samples->source);
    NestedSlice *slice = ARRAY_LAST(&nest->open);
    uint32_t parent = nest->open.count > 1 ? slice[-1].node : CALLTREE_ROOT;
    slice->node =
        descend(builder, parent, frame_of_slice(builder, samples->source->row.slice.name));
    if (!samples->options.counts_rows)
        builder->profile.tree.nodes.items[parent].self -= nesting_claim(nest, samples->range);
    builder->has_stacks = true;
    return slice->node;
}

// All but the profile.
static void free_builder(ProfileBuilder *builder)
{
    intern_free(&builder->recorded_keys);
    free(builder->location_of_key.items);
    intern_free(&builder->stacks);
    free(builder->node_of_stack.items);
    nesting_free(&builder->slices);
    buffer_free(&builder->key);
    buffer_free(&builder->location_key);
}

static void drop_shrunk_stacks(CallTree *tree)
{
    int64_t bytes = 0;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        bytes -= MIN(tree->nodes.items[i].self, 0);
        tree->nodes.items[i].self = MAX(tree->nodes.items[i].self, 0);
    }
    if (bytes > 0)
        warning("stacks that freed more than they allocated count as 0; they shrank by %" PRId64
                " bytes",
                bytes);
}

static void mark_focus(Profile *profile)
{
    Selector focus =
        selector_make(profile->options.granularity == BY_ADDRESS ? "leaf symbol" : "symbol",
                      profile->options.focus);
    Location *locations = profile->locations.items;
    for (size_t i = 0; i < profile->locations.count; i++)
        selector_prefer_equal(&focus, profile_focus_name(&focus, locations[i].name));
    for (size_t i = 0; i < profile->locations.count; i++)
        locations[i].is_focus =
            selector_matches(&focus, profile_focus_name(&focus, locations[i].name), SELECTOR_NO_ID);
    selector_require_match(&focus);
    selector_free(&focus);
}

Profile profile_read(SampleReader *samples, ProfileOptions options)
{
    ProfileBuilder builder = {.profile.tree = calltree_make()};
    while (samples_next(samples)) {
        if (samples_start_over(samples)) {
            profile_free(&builder.profile);
            free_builder(&builder);
            builder = (ProfileBuilder){.profile = {samples, options, .tree = calltree_make()}};
        }
        uint32_t node = samples->kind == SAMPLES_OF_SLICES
                            ? node_of_slice(&builder, samples)
                            : node_of_sample(&builder, samples->sample);
        builder.profile.tree.nodes.items[node].self += samples->weight;
    }
    if (!builder.has_stacks)
        fail("%s: no sample has a stack; record with call stacks "
             "(callstack_sampling in Perfetto), or choose another column with --stack",
             samples->source->name);
    free_builder(&builder);
    drop_shrunk_stacks(&builder.profile.tree);
    if (options.focus)
        mark_focus(&builder.profile);
    return builder.profile;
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
    calltree_free(&profile->tree);
    free(profile->locations.items);
    intern_free(&profile->location_keys);
    own_free(&profile->own);
}
