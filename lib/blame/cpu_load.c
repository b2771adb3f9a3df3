#include "blame/cpu_load.h"

#include <math.h>

// How much more of its time a thread must spend on smaller cores for those to be the cause.
#define LEAST_MOVED_SHARE 0.25

static int64_t lower_cap(int64_t a_khz, int64_t b_khz)
{
    return a_khz && b_khz ? MIN(a_khz, b_khz) : MAX(a_khz, b_khz);
}

void cpu_load_add_run(CpuLoad *load, Timeline *timeline, int32_t cpu_number, Range range)
{
    Cpu *cpu = &timeline->cpus.items[cpu_number];
    if (cpu->cluster < 0)
        return;
    int cluster = MIN(cpu->cluster, CPU_LOAD_MAX_CLUSTERS - 1);
    for (int64_t ts = range.ts, end; ts < range.end; ts = end) {
        double khz = timeline_value_at(timeline, &cpu->khz, ts);
        size_t next = TRACK_COUNT_UNTIL(&timeline->pages, &cpu->khz, Point, ts);
        end = next < cpu->khz.count
                  ? MIN(TRACK_AT(&timeline->pages, &cpu->khz, Point, next).ts, range.end)
                  : range.end;
        double ns = (double)(end - ts);
        load->clusters[cluster].ns += ns;
        load->clusters[cluster].clocked_ns += khz > 0 ? ns : 0;
        load->clusters[cluster].khz_ns += khz * ns;
        if (khz > 0 && cpu->capacity > 0 && cpu->max_khz > 0) {
            load->rated_ns += ns;
            load->work += ns * (double)cpu->capacity * khz / (double)cpu->max_khz;
        }
        load->cap_khz =
            lower_cap(load->cap_khz, (int64_t)timeline_value_at(timeline, &cpu->cap_khz, ts));
    }
}

void cpu_load_add(CpuLoad *sum, const CpuLoad *load)
{
    for (int i = 0; i < CPU_LOAD_MAX_CLUSTERS; i++) {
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
static int busiest(const CpuLoad *load, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        if (load->clusters[i].ns > load->clusters[best].ns)
            best = i;
    return best;
}

static double share_below(const CpuLoad *load, int cluster)
{
    double below_ns = 0;
    double all_ns = 0;
    for (int i = 0; i < CPU_LOAD_MAX_CLUSTERS; i++) {
        below_ns += i < cluster ? load->clusters[i].ns : 0;
        all_ns += load->clusters[i].ns;
    }
    return mean(below_ns, all_ns);
}

static double mean_khz(const CpuLoad *load, int cluster)
{
    return mean(load->clusters[cluster].khz_ns, load->clusters[cluster].clocked_ns);
}

Slowdown cpu_load_compare(const CpuLoad *load, const CpuLoad *usual)
{
    int home = busiest(usual, CPU_LOAD_MAX_CLUSTERS);
    if (share_below(load, home) - share_below(usual, home) >= LEAST_MOVED_SHARE)
        return (Slowdown){
            .cause = CAUSE_LITTLE_CORE,
            .stretch = mean(usual->work, usual->rated_ns) / mean(load->work, load->rated_ns),
            .cluster = busiest(load, home),
            .usual_cluster = home,
            .khz = mean_khz(load, busiest(load, home)),
            .usual_khz = mean_khz(usual, home),
        };
    // Clocks compare only within a cluster, and a bigger core than usual may make up for its clock.
    int cluster = busiest(load, CPU_LOAD_MAX_CLUSTERS);
    double khz = mean_khz(load, cluster);
    double usual_khz = mean_khz(usual, cluster);
    if (cluster > home || !(khz < usual_khz))
        return (Slowdown){.cause = CAUSE_COMPUTE, .stretch = 1};
    return (Slowdown){
        .cause = CAUSE_LOW_FREQ,
        .stretch = usual_khz / khz,
        .cluster = cluster,
        .usual_cluster = cluster,
        .khz = khz,
        .usual_khz = usual_khz,
        .cap_khz = (double)load->cap_khz < usual_khz ? load->cap_khz : 0,
    };
}
