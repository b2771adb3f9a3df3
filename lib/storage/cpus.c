#include "storage/cpus.h"

#include "base/map.h"

// The kernel reports a cluster's new frequency CPU by CPU, within microseconds.
enum { SAME_CHANGE_NS = 1000000 };

// A cluster that changed less often may never have reached its top.
enum { TRUSTED_CHANGES = 10 };

void cpus_note(Cpus *cpus, uint32_t cpu)
{
    if (cpu < MAX_CPUS)
        (void)ARRAY_AT(cpus, cpu);
}

static bool changed_together(const TrackedCpu *cpu, const TrackedCpu *other)
{
    return other->khz == cpu->khz && cpu->changed_ts - other->changed_ts <= SAME_CHANGE_NS;
}

void cpus_note_frequency(Cpus *cpus, uint32_t number, int64_t ts, uint32_t khz)
{
    if (number >= MAX_CPUS || khz == 0 || ARRAY_AT(cpus, number)->khz == khz)
        return;
    TrackedCpu *cpu = &cpus->items[number];
    cpu->khz = khz;
    cpu->top_khz = MAX(cpu->top_khz, khz);
    cpu->changed_ts = ts;
    cpu->changes++;
    if (number > 0)
        cpu->shared_changes += changed_together(cpu, cpu - 1);
    if (number + 1 < cpus->count)
        cpu[1].shared_changes += changed_together(cpu, cpu + 1);
}

static bool share_a_clock(const TrackedCpu *cpu, const TrackedCpu *next)
{
    uint64_t changes = MAX(cpu->changes, next->changes);
    return changes == 0 || 2 * next->shared_changes > changes;
}

// Gives each CPU a strength that is equal within a cluster, and greater for a faster one.
static void infer_strengths(const Cpus *cpus, uint64_t *strengths)
{
    uint32_t top_khz = 0;
    for (size_t first = 0, end; first < cpus->count; first = end) {
        const TrackedCpu *cpu = &cpus->items[first];
        top_khz = cpu->changes < TRUSTED_CHANGES ? MAX(top_khz, cpu->top_khz) : cpu->top_khz;
        for (end = first + 1; end < cpus->count; end++, cpu++)
            if (!share_a_clock(cpu, cpu + 1))
                break;
        for (size_t i = first; i < end; i++)
            strengths[i] = map_pair(top_khz, (uint32_t)first + 1);
    }
}

// How many different strengths are below that one. 0 is not known, and does not count.
static int rank_of(uint64_t strength, const uint64_t *strengths, size_t count)
{
    Map weaker = {0};
    for (size_t i = 0; i < count; i++)
        if (strengths[i] > 0 && strengths[i] < strength)
            map_number(&weaker, strengths[i]);
    int rank = (int)weaker.count;
    map_free(&weaker);
    return strength ? rank : CPU_NO_CLUSTER;
}

void cpus_find_clusters(Cpus *cpus)
{
    uint64_t strengths[MAX_CPUS];
    bool has_info = false;
    bool has_changes = false;
    for (size_t i = 0; i < cpus->count; i++) {
        TrackedCpu *cpu = &cpus->items[i];
        strengths[i] = map_pair(cpu->capacity, cpu->max_khz);
        has_info |= strengths[i] > 0;
        has_changes |= cpu->changes > 0;
        cpu->max_khz = cpu->max_khz ? cpu->max_khz : cpu->top_khz;
    }
    if (!has_info && has_changes)
        infer_strengths(cpus, strengths);
    for (size_t i = 0; i < cpus->count; i++)
        cpus->items[i].cluster = rank_of(strengths[i], strengths, cpus->count);
}

void cpus_free(Cpus *cpus)
{
    free(cpus->items);
}
