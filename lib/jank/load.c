#include "jank/load.h"

#include <math.h>

// How much more of its time a thread must spend on smaller cores for those to be the cause.
#define LEAST_MOVED_SHARE 0.25

static int64_t lower_cap(int64_t a_khz, int64_t b_khz)
{
    return a_khz && b_khz ? MIN(a_khz, b_khz) : MAX(a_khz, b_khz);
}

void jank_load_add_run(JankLoad *load, const JankCpu *cpu, JankRange range)
{
    if (!cpu->has_cluster)
        return;
    size_t next = JANK_COUNT_UNTIL(&cpu->khz, range.ts);
    for (int64_t ts = range.ts; ts < range.end; next++) {
        int64_t end = next < cpu->khz.count ? MIN(cpu->khz.items[next].ts, range.end) : range.end;
        double ns = (double)(end - ts);
        double khz = next ? (double)cpu->khz.items[next - 1].value : 0;
        load->clusters[cpu->cluster].ns += ns;
        load->clusters[cpu->cluster].clocked_ns += khz > 0 ? ns : 0;
        load->clusters[cpu->cluster].khz_ns += khz * ns;
        if (khz > 0 && cpu->capacity > 0 && cpu->max_khz > 0) {
            load->rated_ns += ns;
            load->work += ns * (double)cpu->capacity * khz / (double)cpu->max_khz;
        }
        load->cap_khz = lower_cap(load->cap_khz, jank_value_at(&cpu->cap_khz, ts));
        ts = end;
    }
}

void jank_load_add(JankLoad *sum, const JankLoad *load)
{
    for (int i = 0; i < JANK_MAX_CLUSTERS; i++) {
        sum->clusters[i].ns += load->clusters[i].ns;
        sum->clusters[i].clocked_ns += load->clusters[i].clocked_ns;
        sum->clusters[i].khz_ns += load->clusters[i].khz_ns;
    }
    sum->rated_ns += load->rated_ns;
    sum->work += load->work;
}

// NAN for no time at all, which fails every comparison.
static double mean(double sum, double ns)
{
    return ns > 0 ? sum / ns : NAN;
}

// Of the first `count` clusters, the one with the most time.
static int busiest(const JankLoad *load, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        if (load->clusters[i].ns > load->clusters[best].ns)
            best = i;
    return best;
}

static double share_below(const JankLoad *load, int cluster)
{
    double below_ns = 0;
    double all_ns = 0;
    for (int i = 0; i < JANK_MAX_CLUSTERS; i++) {
        below_ns += i < cluster ? load->clusters[i].ns : 0;
        all_ns += load->clusters[i].ns;
    }
    return mean(below_ns, all_ns);
}

static double mean_khz(const JankLoad *load, int cluster)
{
    return mean(load->clusters[cluster].khz_ns, load->clusters[cluster].clocked_ns);
}

JankSlowdown jank_load_compare(const JankLoad *load, const JankLoad *usual)
{
    int home = busiest(usual, JANK_MAX_CLUSTERS);
    if (share_below(load, home) - share_below(usual, home) >= LEAST_MOVED_SHARE)
        return (JankSlowdown){
            .cause = JANK_CAUSE_LITTLE_CORE,
            .stretch = mean(usual->work, usual->rated_ns) / mean(load->work, load->rated_ns),
            .cluster = busiest(load, home),
            .usual_cluster = home,
        };
    // Clocks compare only within a cluster, and a bigger core than usual may make up for its clock.
    int cluster = busiest(load, JANK_MAX_CLUSTERS);
    double khz = mean_khz(load, cluster);
    double usual_khz = mean_khz(usual, cluster);
    if (cluster > home || !(khz < usual_khz))
        return (JankSlowdown){.cause = JANK_CAUSE_COMPUTE, .stretch = 1};
    return (JankSlowdown){
        .cause = JANK_CAUSE_LOW_FREQ,
        .stretch = usual_khz / khz,
        .cluster = cluster,
        .usual_cluster = cluster,
        .khz = khz,
        .usual_khz = usual_khz,
        .cap_khz = (double)load->cap_khz < usual_khz ? load->cap_khz : 0,
    };
}
