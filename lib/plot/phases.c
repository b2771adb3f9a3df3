// Launches as bars on one scale, each split into its phases in the order in which they happen.
#include <math.h>

#include "plot/labels.h"

enum { MAX_LAUNCHES = 15, ROW_PIXELS = 46, VALUE_PIXELS = 80 };

// Light enough to write on.
static const int colours[] = {0xc9d1da, 0x9cc3ee, 0xf6b26b, 0x9fd5b5, 0xdfb0d4, 0xf1de85,
                              0x9ddce6, 0xf4a29b, 0xc4b5f0, 0xcfdf8f, 0xd8bfa8, 0xe4e7eb};
enum { MAX_PHASES = COUNT_OF(colours), OTHER_PHASES = MAX_PHASES - 1 };

static size_t order_of(Text phase)
{
    static const char *const phases[] = {
        "system", "process", "application", "activity", "frame", "render", "content",
        // Instruments
        "Process Creation", "System Interface Initialization", "Static Runtime Initialization",
        "UIKit Initialization", "UIKit Scene Creation", "willFinishLaunchingWithOptions()",
        "didFinishLaunchingWithOptions()", "sceneWillConnectTo()", "sceneWillEnterForeground()",
        "Initial Frame Rendering"};
    size_t order = 0;
    while (order < COUNT_OF(phases) && !text_is(phase, phases[order]))
        order++;
    return order;
}

int plot_compare_phases(Text a, Text b)
{
    return FIRST_ORDER(COMPARE(order_of(a), order_of(b)), text_compare(a, b));
}

typedef struct {
    size_t row; // any of its rows
    double ms[MAX_PHASES], total_ms;
} LaunchBar;

static int earliest_first(const void *left, const void *right)
{
    return plot_compare_phases(((const KeyEntry *)left)->name, ((const KeyEntry *)right)->name);
}

// The last entry of a full key stands for all other phases.
static size_t find_phase(const KeyEntry *key, size_t count, Text phase)
{
    size_t place = 0;
    while (place < MIN(count, OTHER_PHASES) && !text_equal(key[place].name, phase))
        place++;
    return place;
}

static size_t fill_key(KeyEntry *key, const Sheet *sheet)
{
    size_t count = 0;
    for (size_t row = 0; row < sheet->row_count; row++) {
        Text phase = sheet_text(sheet, row, "phase");
        if (find_phase(key, count, phase) == count)
            key[count++].name = phase;
    }
    key[OTHER_PHASES].name = TEXT("others");
    qsort(key, MIN(count, OTHER_PHASES), sizeof *key, earliest_first);
    for (size_t i = 0; i < count; i++)
        key[i].colour = colours[i];
    return count;
}

static void add_launch(Script *script, const LaunchBar *launch, double top, Text name)
{
    const ScriptLayout *layout = &script->layout;
    ReadableUnit unit = units_readable(TEXT("ms"));
    Buffer text = {0};
    units_append(&text, launch->total_ms, unit);
    script_label(script, name, 0, top - 0.22, script->width - VALUE_PIXELS);
    script_label(script, buffer_text(&text), layout->right, top - 0.22, -VALUE_PIXELS);
    double from = 0;
    for (size_t i = 0; i < layout->key_count; i++) {
        const KeyEntry *phase = &layout->key[i];
        text.size = 0;
        buffer_printf(&text, "%s: ", phase->name.data);
        units_append(&text, launch->ms[i], unit);
        if (launch->ms[i] > 0)
            script_box(script, &(ScriptBox){from, from + launch->ms[i], top - 0.9, top - 0.44,
                                            phase->colour, phase->name, buffer_text(&text)});
        from += launch->ms[i];
    }
    buffer_free(&text);
}

void plot_phases(Script *script, const Plot *plot)
{
    const Sheet *sheet = plot->sheet;
    KeyEntry key[MAX_PHASES];
    ScriptLayout layout = {.key = key, .key_count = fill_key(key, sheet), .right = 1e-3};
    LaunchBar launches[MAX_LAUNCHES] = {0};
    Labels labels = labels_make(plot);
    Intern names = {0};
    Buffer text = {0};
    for (size_t row = 0; row < sheet->row_count; row++) {
        text.size = 0;
        buffer_append(&text, labels_of_row(&labels, row));
        buffer_append_listed(&text, sheet_text(sheet, row, "ts"));
        uint32_t place = intern_add(&names, buffer_text(&text));
        if (place >= MAX_LAUNCHES)
            continue;
        LaunchBar *launch = &launches[place];
        double ms = fmax(sheet_required_number(sheet, row, plot->measure), 0);
        launch->row = row;
        launch->ms[find_phase(key, layout.key_count, sheet_text(sheet, row, "phase"))] += ms;
        launch->total_ms += ms;
        layout.right = fmax(layout.right, launch->total_ms);
    }
    size_t count = MIN(intern_count(&names), MAX_LAUNCHES);
    text.size = 0;
    if (count < intern_count(&names))
        buffer_printf(&text, "The first %zu of %zu launches", count, intern_count(&names));
    layout.title = buffer_text(&labels.shared);
    layout.note = buffer_text(&text);
    layout.bottom = -(double)count;
    layout.height = ROW_PIXELS * (int)count;
    script_begin(script, &layout);
    for (size_t i = 0; i < count; i++)
        add_launch(script, &launches[i], -(double)i, labels_of_row(&labels, launches[i].row));
    script_end_without_data(script);
    labels_free(&labels);
    intern_free(&names);
    buffer_free(&text);
}
