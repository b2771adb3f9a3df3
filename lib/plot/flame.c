// A flame graph: callers below what they call, each as wide as its share of the weight. A
// differential one has two weights to a stack. It takes the greater for the width, so that what is
// gone still shows, and the change for the colour.
#include <math.h>

#include "plot/plot.h"
#include "plot/units.h"
#include "stack/demangle.h"
#include "stack/frame.h"

enum { ROW_PIXELS = 17, MAX_DEPTH = 1000, LEAST_PIXELS = 4 };

// Above this depth only boxes with room for a name are drawn, so a rare deep stack adds no height.
enum { SPARSE_DEPTH = 28, LEAST_SPARSE_PIXELS = 27 };

enum { GROWN = 0xf58a7e, SHRUNK = 0x82b2ee, UNCHANGED = 0xe9ebee };

typedef struct {
    double width, before, after;
} FlameWeights;

typedef struct {
    Text frames; // those that are not drawn yet
    FlameWeights weights;
} FlameStack;

typedef struct {
    Text frame;
    double left;
    int depth;
    FlameWeights weights;
} FlameBox;

typedef struct {
    ARRAY(FlameBox) boxes;
    bool is_differential, has_narrower, has_deeper;
    double total, pixels_per_weight, greatest_change;
    int height;
    ReadableUnit unit;
} Flame;

static Text first_frame(const FlameStack *stack)
{
    const char *end = memchr(stack->frames.data, ';', stack->frames.size);
    return text_head(stack->frames, end ? (size_t)(end - stack->frames.data) : stack->frames.size);
}

static int by_first_frame(const void *left, const void *right)
{
    return text_compare(first_frame(left), first_frame(right));
}

static void add_level(Flame *flame, FlameStack *stacks, size_t count, double left, int depth)
{
    qsort(stacks, count, sizeof *stacks, by_first_frame);
    for (size_t first = 0, end = 0; first < count; first = end) {
        Text frame = first_frame(&stacks[first]);
        FlameWeights sum = {0};
        for (; end < count && text_equal(first_frame(&stacks[end]), frame); end++) {
            sum.width += stacks[end].weights.width;
            sum.before += stacks[end].weights.before;
            sum.after += stacks[end].weights.after;
            stacks[end].frames = text_from(stacks[end].frames, frame.size + 1);
        }
        if (frame.size == 0) // the caller's own time, which is left as a gap at its right
            continue;
        if (sum.width * flame->pixels_per_weight <
            (depth < SPARSE_DEPTH ? LEAST_PIXELS : LEAST_SPARSE_PIXELS)) {
            flame->has_narrower |= sum.width > 0;
        } else if (depth == MAX_DEPTH) {
            flame->has_deeper = true;
        } else {
            ARRAY_PUSH(&flame->boxes, (FlameBox){frame, left, depth, sum});
            flame->height = MAX(flame->height, depth + 1);
            flame->greatest_change = fmax(flame->greatest_change, fabs(sum.after - sum.before));
            add_level(flame, stacks + first, end - first, left, depth + 1);
        }
        left += sum.width;
    }
}

static int blend(int from, int to, double share)
{
    int colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (int)lround((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share)
                  << shift;
    return colour;
}

// In a plain graph, a function has the same warm colour wherever it is.
static int colour_of(const Flame *flame, const FlameBox *box)
{
    static const int colours[] = {0xf6b26b, 0xf4a15d, 0xf9cb7c, 0xf39a7a, 0xfad98c, 0xf7bd8f};
    double change = box->weights.after - box->weights.before;
    if (!flame->is_differential)
        return colours[intern_hash(box->frame) % COUNT_OF(colours)];
    if (change == 0)
        return UNCHANGED;
    return blend(UNCHANGED, change > 0 ? GROWN : SHRUNK,
                 sqrt(fabs(change) / flame->greatest_change));
}

// A weight of unknown unit would be a bare number, so it is given as a share alone.
static void append_weight(Buffer *out, const Flame *flame, const FlameWeights *weights)
{
    double change = weights->after - weights->before;
    if (flame->unit.name.size > 0 && flame->is_differential) {
        units_append(out, weights->before, flame->unit);
        buffer_append(out, TEXT(" → "));
    }
    if (flame->unit.name.size > 0) {
        units_append(out, weights->after, flame->unit);
        buffer_append(out, TEXT(", "));
    }
    if (!flame->is_differential)
        buffer_printf(out, "%.1f %%", 100 * weights->width / flame->total);
    else if (weights->before > 0 && weights->after > 0)
        buffer_printf(out, "%+.1f %%", 100 * change / weights->before);
    else
        buffer_append(out, change > 0 ? TEXT("added") : TEXT("removed"));
}

static void add_box(Script *script, const Flame *flame, const FlameBox *box)
{
    Buffer text = {0};
    buffer_append(&text, frame_split(box->frame).symbol);
    size_t name_size = text.size;
    buffer_append(&text, TEXT(" ("));
    append_weight(&text, flame, &box->weights);
    buffer_append_char(&text, ')');
    script_box(script, &(ScriptBox){box->left, box->left + box->weights.width, box->depth,
                                    box->depth + 1, colour_of(flame, box),
                                    text_head(buffer_text(&text), name_size), buffer_text(&text)});
    buffer_free(&text);
}

// A stack that one side lacks has an empty cell there.
static double weight_at(const Sheet *sheet, size_t row, const char *column)
{
    bool is_absent = sheet_text(sheet, row, column).size == 0 && strcmp(column, "weight") != 0;
    return is_absent ? 0 : sheet_required_number(sheet, row, column);
}

// Memory that is freed has a negative weight, which counts against the other rows of its stack.
static FlameStack *read_stacks(const Sheet *sheet, Flame *flame, Intern *names)
{
    FlameStack *stacks = memory_zeroed(sheet->row_count, sizeof *stacks);
    Buffer frames = {0};
    for (size_t row = 0; row < sheet->row_count; row++) {
        frames.size = 0;
        demangle_stack(&frames, sheet_text(sheet, row, "stack"));
        uint32_t id = intern_add(names, buffer_text(&frames));
        FlameStack *stack = &stacks[id];
        stack->frames = intern_text(names, id);
        stack->weights.before += flame->is_differential ? weight_at(sheet, row, "old") : 0;
        stack->weights.after += weight_at(sheet, row, flame->is_differential ? "new" : "weight");
    }
    for (size_t i = 0; i < intern_count(names); i++) {
        FlameWeights *weights = &stacks[i].weights;
        weights->before = fmax(weights->before, 0);
        weights->after = fmax(weights->after, 0);
        weights->width = fmax(weights->before, weights->after);
        flame->total += weights->width;
    }
    buffer_free(&frames);
    return stacks;
}

void plot_flame(Script *script, const Plot *plot)
{
    const KeyEntry key[] = {
        {TEXT("more"), GROWN}, {TEXT("same"), UNCHANGED}, {TEXT("less"), SHRUNK}};
    const Sheet *sheet = plot->sheet;
    Flame flame = {.is_differential = !sheet_has(sheet, "weight"),
                   .height = 2,
                   .unit = units_readable(sheet_text(sheet, 0, "weight_unit"))};
    Intern names = {0};
    FlameStack *stacks = read_stacks(sheet, &flame, &names);
    flame.total = flame.total > 1e-100 ? flame.total : 1;
    flame.pixels_per_weight = script->width / flame.total;
    add_level(&flame, stacks, intern_count(&names), 0, 0);

    Buffer note = {0};
    if (flame.has_deeper)
        buffer_printf(&note, "Cut at a depth of %d frames. ", MAX_DEPTH);
    if (flame.has_narrower)
        buffer_append(&note, TEXT("Frames too narrow to draw are left out."));
    script_begin(script, &(ScriptLayout){.key = key,
                                         .key_count = flame.is_differential ? COUNT_OF(key) : 0,
                                         .note = buffer_text(&note),
                                         .right = flame.total,
                                         .top = flame.height,
                                         .height = ROW_PIXELS * flame.height});
    for (size_t i = 0; i < flame.boxes.count; i++)
        add_box(script, &flame, &flame.boxes.items[i]);
    script_end_without_data(script);
    buffer_free(&note);
    intern_free(&names);
    free(flame.boxes.items);
    free(stacks);
}
