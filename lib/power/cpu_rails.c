#include "power/cpu_rails.h"

#include <inttypes.h>

#include "base/parse.h"

static void add_cpu(CpuSet *cpus, size_t cpu)
{
    cpus->bits[cpu / 64] |= (uint64_t)1 << (cpu % 64);
}

// "0-3,6"
static bool parse_cpus(Text list, CpuSet *cpus)
{
    for (Text range; text_split(&list, ',', &range);) {
        size_t dash = text_find(range, "-");
        uint64_t first;
        uint64_t last;
        if (!parse_uint(text_trim(text_head(range, dash)), &first) ||
            !parse_uint(text_trim(dash == TEXT_NOT_FOUND ? range : text_from(range, dash + 1)),
                        &last) ||
            first > last || last >= CPU_RAILS_MAX_CPUS)
            return false;
        for (uint64_t cpu = first; cpu <= last; cpu++)
            add_cpu(cpus, cpu);
    }
    return true;
}

CpuRails cpu_rails_make(Words choices)
{
    CpuRails rails = {0};
    for (size_t i = 0; i < choices.count; i++) {
        const char *word = choices.items[i];
        const char *equals = strrchr(word, '=');
        RailChoice choice = {0};
        if (!equals || equals == word || !parse_cpus(text_of(equals + 1), &choice.cpus))
            fail_usage("--rail: '%s' is not a rail and its CPUs (0 to %d), as in cpu.little=0-3",
                       word, CPU_RAILS_MAX_CPUS - 1);
        choice.pattern = text_copy(text_trim((Text){word, (size_t)(equals - word)}));
        choice.selector = selector_make("rail", choice.pattern);
        ARRAY_PUSH(&rails.choices, choice);
    }
    return rails;
}

void cpu_rails_set_cluster(CpuRails *rails, size_t cpu, int64_t cluster)
{
    if (cluster >= 0 && cluster < (int64_t)COUNT_OF(rails->clusters))
        add_cpu(&rails->clusters[cluster], cpu);
    if (cluster >= rails->cluster_count)
        rails->cluster_count = MIN(cluster, CPU_RAILS_MAX_CPUS) + 1;
}

// The labels name three sizes of core. Of two clusters, the larger may go by either name.
static int64_t cluster_of(CpuRails *rails, Text size)
{
    bool is_mid = text_is(size, "mid");
    bool is_big = text_is(size, "big");
    rails->has_mid |= is_mid;
    rails->has_big |= is_big;
    int64_t needed = rails->has_mid && rails->has_big ? 3 : is_mid || is_big ? 2 : 1;
    if (rails->cluster_count < needed || rails->cluster_count > (int64_t)COUNT_OF(rails->clusters))
        return NO_CLUSTER;
    if (is_big)
        return rails->cluster_count - 1;
    return is_mid ? 1 : text_is(size, "little") ? 0 : NO_CLUSTER;
}

RailMatch cpu_rails_match(CpuRails *rails, Text name, Text label, CpuSet *cpus)
{
    bool is_chosen = false;
    for (size_t i = 0; i < rails->choices.count; i++) {
        RailChoice *choice = &rails->choices.items[i];
        if (selector_matches(&choice->selector, name, SELECTOR_NO_ID) ||
            (label.size > 0 && selector_matches(&choice->selector, label, SELECTOR_NO_ID))) {
            *cpus = choice->cpus;
            is_chosen = true;
        }
    }
    if (is_chosen)
        return RAIL_MATCHED;
    if (!text_skip(&label, "cpu."))
        return RAIL_OTHER;
    int64_t cluster = cluster_of(rails, text_head(label, text_find(label, ".")));
    if (cluster == NO_CLUSTER)
        return RAIL_UNMATCHED;
    *cpus = rails->clusters[cluster];
    return RAIL_MATCHED;
}

void cpu_rails_check_choices(const CpuRails *rails)
{
    for (size_t i = 0; i < rails->choices.count; i++)
        selector_require_match(&rails->choices.items[i].selector);
}

void cpu_rails_fail_unmatched(const CpuRails *rails, Text name)
{
    fail("cannot match the rail %.*s to a CPU cluster, of which the input shows %" PRId64
         " (pftrace2tsv -k cpu lists them); name each CPU rail's CPUs, as in --rail %.*s=0-3",
         TEXT_ARGS(name), rails->cluster_count, TEXT_ARGS(name));
}

void cpu_rails_free(CpuRails *rails)
{
    for (size_t i = 0; i < rails->choices.count; i++) {
        selector_free(&rails->choices.items[i].selector);
        free(rails->choices.items[i].pattern);
    }
    free(rails->choices.items);
}
