// slicesum: the count and times of each signpost's intervals, by process and thread.
#include "apple/answers.h"
#include "apple/signposts.h"
#include "base/keyed.h"
#include "base/stats.h"
#include "timeline/fold.h"
#include "tsv/writer.h"

typedef struct {
    struct {
        Name process, thread, slice;
    } key;
    uint32_t number;
    Samples ns;
    double total_ns;
} SignpostSum;

typedef KEYED(SignpostSum) SignpostSums;

static Name folded_name(Names *names, Name name)
{
    Buffer folded = {0};
    fold_name(&folded, names_cell(names, name));
    name = names_add_cell(names, buffer_text(&folded));
    buffer_free(&folded);
    return name;
}

static SignpostSums add_up(AppleRecording *recording, const Signposts *signposts,
                           SlicesumOptions options)
{
    Names *names = &recording->names;
    const Signpost *end = ARRAY_END(signposts);
    Selector processes = recording_choose(recording, options.process);
    Selector threads = selector_make("thread", options.thread);
    Selector slices = selector_make("slice", options.slice);
    for (const Signpost *signpost = signposts->items; signpost < end; signpost++) {
        selector_prefer_equal(&threads, names_cell(names, signpost->thread));
        selector_prefer_equal(&slices, names_cell(names, signpost->name));
    }
    SignpostSums sums = {0};
    for (const Signpost *signpost = signposts->items; signpost < end; signpost++) {
        if (!apple_is_chosen(&processes, signpost->process) ||
            !selector_matches(&threads, names_cell(names, signpost->thread),
                              MAX(signpost->tid, SELECTOR_NO_ID)) ||
            !selector_matches(&slices, names_cell(names, signpost->name), SELECTOR_NO_ID))
            continue;
        SignpostSum first = {
            .key = {names_add_cell(names, signpost->process.name), signpost->thread,
                    options.is_exact ? signpost->name : folded_name(names, signpost->name)},
            .number = (uint32_t)sums.count};
        SignpostSum *sum = KEYED_AT(&sums, &first);
        ARRAY_PUSH(&sum->ns, (double)signpost->ns);
        sum->total_ns += (double)signpost->ns;
    }
    Selector *selectors[] = {&processes, &threads, &slices};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        selector_require_match(selectors[i]);
        selector_free(selectors[i]);
    }
    return sums;
}

static int longest_first(const void *left, const void *right)
{
    const SignpostSum *a = left;
    const SignpostSum *b = right;
    return FIRST_ORDER(COMPARE(b->total_ns, a->total_ns), COMPARE(a->number, b->number));
}

// Intervals overlap freely and may change threads, so they have no children and no states.
static void put_sum(const Names *names, SignpostSum *sum)
{
    static const double percents[] = {50, 90, 100};
    stats_sort(sum->ns.items, sum->ns.count);
    tsv_put_cell(names_cell(names, sum->key.process));
    tsv_put_cell(names_cell(names, sum->key.thread));
    tsv_put_cell(names_cell(names, sum->key.slice));
    tsv_put_uint(sum->ns.count);
    tsv_put_fixed(sum->total_ns / NS_PER_MS, 3);
    tsv_put_fixed(sum->total_ns / NS_PER_MS, 3);
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        tsv_put_fixed(stats_percentile(sum->ns.items, sum->ns.count, percents[i]) / NS_PER_MS, 3);
    for (int state = 0; state < 4; state++)
        tsv_put_empty();
    tsv_end_row();
}

void apple_slicesum(InstrumentsTables tables, SlicesumOptions options)
{
    AppleRecording recording = recording_open(tables, signposts_kind(tables));
    Signposts signposts = signposts_read(&recording);
    SignpostSums sums = add_up(&recording, &signposts, options);
    ARRAY_SORT(&sums, longest_first);
    tsv_write_header(SLICESUM_COLUMNS);
    for (size_t i = 0; i < sums.count; i++) {
        put_sum(&recording.names, &sums.items[i]);
        free(sums.items[i].ns.items);
    }
    KEYED_FREE(&sums);
    free(signposts.items);
    recording_close(&recording);
}
