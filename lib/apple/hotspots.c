#include "apple/hotspots.h"

#include "tsv/escape.h"

// The samples of a set in one function or, if `leaf` is not 0, those of them that end there.
typedef struct {
    struct {
        Hotspot *hotspot;
        Name function, leaf;
    } key;
    double weight;
} FunctionWeight;

typedef KEYED(FunctionWeight) FunctionWeights;

Hotspots hotspots_open(const Cursor *row)
{
    Hotspots hotspots = {.row = row};
    if (row->table) {
        cursor_require(row, "stack");
        hotspots.columns = stack_columns_find(row->table, "stack");
    }
    return hotspots;
}

void hotspots_learn(Hotspots *hotspots)
{
    own_learn(&hotspots->code,
              &(SampleRow){.binary = tsv_cell(hotspots->row->table, hotspots->columns.binary),
                           .system = tsv_cell(hotspots->row->table, hotspots->columns.system)});
}

void hotspots_add(Hotspots *hotspots, Hotspot *hotspot, int64_t weight)
{
    Text stack = tsv_trimmed(hotspots->row->table, hotspots->columns.stack);
    StackWeight first = {.key = {hotspot, intern_add(&hotspots->stacks, stack), 0}};
    KEYED_AT(&hotspots->weights, &first)->weight += (double)weight;
    hotspot->total_weight += (double)weight;
}

// Outside a stack, ';' and '`' need no escape.
static Name name_of(AppleRecording *recording, Text part, Buffer *raw)
{
    raw->size = 0;
    tsv_unescape(raw, part);
    return names_add(&recording->names, buffer_text(raw));
}

static FunctionWeights sum_functions(Hotspots *hotspots, AppleRecording *recording)
{
    typedef struct {
        Name function, leaf;
    } Ends;
    Ends *ends = memory_zeroed(intern_count(&hotspots->stacks), sizeof *ends);
    Buffer raw = {0};
    for (uint32_t i = 0; i < intern_count(&hotspots->stacks); i++) {
        Text stack = intern_text(&hotspots->stacks, i);
        Text own = own_leaf(&hotspots->code, stack);
        Text leaf = frame_leaf(stack);
        StackFrame frame = frame_split(own);
        Name function =
            name_of(recording, text_starts_with(frame.symbol, "0x") ? own : frame.symbol, &raw);
        ends[i] =
            (Ends){function, own.data == leaf.data ? function : name_of(recording, leaf, &raw)};
    }
    FunctionWeights sums = {0};
    for (size_t i = 0; i < hotspots->weights.count; i++) {
        const StackWeight *stack = &hotspots->weights.items[i];
        FunctionWeight first = {.key = {stack->key.hotspot, ends[stack->key.stack].function, 0}};
        KEYED_AT(&sums, &first)->weight += stack->weight;
        if ((first.key.leaf = ends[stack->key.stack].leaf))
            KEYED_AT(&sums, &first)->weight += stack->weight;
    }
    buffer_free(&raw);
    free(ends);
    return sums;
}

void hotspots_finish(Hotspots *hotspots, AppleRecording *recording)
{
    FunctionWeights sums = sum_functions(hotspots, recording);
    for (const FunctionWeight *sum = sums.items; sum < ARRAY_END(&sums); sum++) {
        Hotspot *hotspot = sum->key.hotspot;
        if (sum->key.function && !sum->key.leaf && sum->weight > hotspot->weight) {
            hotspot->function = names_cell(&recording->names, sum->key.function);
            hotspot->weight = sum->weight;
        }
    }
    for (const FunctionWeight *sum = sums.items; sum < ARRAY_END(&sums); sum++) {
        Hotspot *hotspot = sum->key.hotspot;
        if (sum->key.leaf && sum->weight > hotspot->leaf_weight &&
            text_equal(hotspot->function, names_cell(&recording->names, sum->key.function))) {
            bool is_own = sum->key.leaf == sum->key.function;
            hotspot->leaf = names_cell(&recording->names, is_own ? 0 : sum->key.leaf);
            hotspot->leaf_weight = sum->weight;
        }
    }
    KEYED_FREE(&sums);
    KEYED_FREE(&hotspots->weights);
    intern_free(&hotspots->stacks);
    own_free(&hotspots->code);
}

void hotspot_append(Buffer *out, const Hotspot *hotspot)
{
    buffer_append(out, hotspot->function);
    buffer_append(out, text_of(hotspot->function.size && hotspot->leaf.size ? " > " : ""));
    buffer_append(out, hotspot->leaf);
}
