// A flame graph: callers below what they call, each as wide as its share of the samples.
#include <math.h>

#include "plot/plot.h"

enum { ROW_PIXELS = 17, MAX_DEPTH = 64, LEAST_PIXELS = 4 };

// Above this depth only boxes with room for a name are drawn, so a rare deep stack adds no height.
enum { SPARSE_DEPTH = 28, LEAST_SPARSE_PIXELS = 27 };

typedef struct {
    Text frames; // those that are not drawn yet
    double weight;
} FlameStack;

typedef struct {
    Buffer boxes;
    double pixels_per_weight;
    int height;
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

// A function has the same warm colour wherever it is.
static int colour_of(Text frame)
{
    static const int colours[] = {0xf6b26b, 0xf4a15d, 0xf9cb7c, 0xf39a7a, 0xfad98c, 0xf7bd8f};
    return colours[intern_hash(frame) % COUNT_OF(colours)];
}

static void add_level(Flame *flame, FlameStack *stacks, size_t count, double left, int depth)
{
    qsort(stacks, count, sizeof *stacks, by_first_frame);
    for (size_t first = 0, end = 0; first < count; first = end) {
        Text frame = first_frame(&stacks[first]);
        double pixels = 0;
        for (; end < count && text_equal(first_frame(&stacks[end]), frame); end++) {
            pixels += stacks[end].weight * flame->pixels_per_weight;
            stacks[end].frames = text_from(stacks[end].frames, frame.size + 1);
        }
        if (frame.size == 0) // the caller's own time, which is left as a gap at its right
            continue;
        if (pixels >= (depth < SPARSE_DEPTH ? LEAST_PIXELS : LEAST_SPARSE_PIXELS) &&
            depth < MAX_DEPTH) {
            script_box(&flame->boxes, &(ScriptBox){left, left + pixels, depth, depth + 1,
                                                   colour_of(frame), frame, pixels});
            flame->height = MAX(flame->height, depth + 1);
            add_level(flame, stacks + first, end - first, left, depth + 1);
        }
        left += pixels;
    }
}

void plot_flame(Buffer *script, const Sheet *sheet)
{
    FlameStack *stacks = memory_zeroed(sheet->row_count, sizeof *stacks);
    double total = 0;
    for (size_t row = 0; row < sheet->row_count; row++) {
        stacks[row].frames = sheet_text(sheet, row, "stack");
        stacks[row].weight = fmax(sheet_required_number(sheet, row, "weight"), 0);
        total += stacks[row].weight;
    }
    Flame flame = {.pixels_per_weight = total > 1e-100 ? (double)SCRIPT_WIDTH / total : 0,
                   .height = 2};
    add_level(&flame, stacks, sheet->row_count, 0, 0);
    script_begin(script, SCRIPT_WIDTH, ROW_PIXELS * flame.height + 4);
    buffer_printf(script,
                  "unset grid\nunset tics\nunset border\nset margins 0,0,0.1,0.1\n"
                  "set xrange [0:%d]\nset yrange [0:%d]\n",
                  SCRIPT_WIDTH, flame.height);
    buffer_append(script, buffer_text(&flame.boxes));
    script_end_without_data(script);
    buffer_free(&flame.boxes);
    free(stacks);
}
