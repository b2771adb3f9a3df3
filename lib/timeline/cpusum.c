#include "timeline/cpusum.h"

#include "timeline/choice.h"
#include "timeline/states.h"
#include "tsv/writer.h"

typedef struct {
    int64_t key;          // the number of its process, thread or cluster; -1 if that is not known
    const Thread *thread; // the last one that was counted
    int64_t cpu_ns, runnable_ns, threads, wakeups;
} CpuSum;

typedef KEYED(CpuSum) CpuSums;

static int64_t cluster_of(const Timeline *timeline, int32_t cpu)
{
    return cpu < 0 ? TIMELINE_NO_ID : timeline->cpus.items[cpu].cluster;
}

static void add_turn(CpuSums *sums, const Thread *thread, int64_t key, CpuSum *turn)
{
    if (turn->cpu_ns + turn->runnable_ns + turn->wakeups == 0)
        return;
    CpuSum *sum = KEYED_AT(sums, &(CpuSum){.key = key});
    sum->threads += sum->thread != thread;
    sum->thread = thread;
    sum->cpu_ns += turn->cpu_ns;
    sum->runnable_ns += turn->runnable_ns;
    sum->wakeups += turn->wakeups;
    *turn = (CpuSum){0};
}

// A wake-up and the wait for a CPU count for the cluster on which the thread then ran.
static void add_thread(CpuSums *sums, Timeline *timeline, Thread *thread, CpusumGrouping grouping)
{
    int64_t key = grouping == CPUSUM_BY_THREAD                       ? thread->number
                  : grouping == CPUSUM_BY_PROCESS && thread->process ? thread->process->number
                                                                     : (int64_t)-1;
    CpuSum turn = {0};
    ThreadState before = STATE_UNRECORDED;
    for (size_t at = 0; at < thread->states.count; at++) {
        StateRecord record = TRACK_AT(&timeline->pages, &thread->states, StateRecord, at);
        int64_t ns = states_record_ns(timeline, thread, at, record.ts);
        if (ns == 0)
            continue;
        // The states alternate in no order that a branch could predict.
        int64_t runs = record.state == STATE_RUNNING;
        int64_t waits = record.state == STATE_RUNNABLE;
        turn.wakeups += states_is_woken(record) | ((runs | waits) & (before >= STATE_SLEEPING));
        turn.runnable_ns += waits * ns;
        turn.cpu_ns += runs * ns;
        if (grouping == CPUSUM_BY_CLUSTER && runs)
            add_turn(sums, thread, key = cluster_of(timeline, record.detail), &turn);
        before = record.state;
    }
    if (grouping != CPUSUM_BY_CLUSTER || key >= 0 || turn.cpu_ns > 0)
        add_turn(sums, thread, key, &turn);
}

static int busiest_first(const void *left, const void *right)
{
    const CpuSum *a = left;
    const CpuSum *b = right;
    return FIRST_ORDER(COMPARE(b->cpu_ns, a->cpu_ns), COMPARE(a->thread->tid, b->thread->tid),
                       COMPARE(a->key, b->key));
}

static void put_sum(const CpuSum *sum, CpusumGrouping grouping, double all_ns)
{
    if (grouping == CPUSUM_BY_CLUSTER) {
        tsv_put_int_or_none(sum->key >= 0 ? sum->key : ROW_NONE);
    } else {
        tsv_put_cell(thread_process_name(sum->thread));
        tsv_put_int_or_none(sum->thread->process ? sum->thread->process->pid : ROW_NONE);
    }
    if (grouping == CPUSUM_BY_THREAD) {
        tsv_put_cell(sum->thread->name);
        tsv_put_int(sum->thread->tid);
    }
    tsv_put_ms(sum->cpu_ns);
    tsv_put_ms(sum->runnable_ns);
    tsv_put_fixed(all_ns > 0 ? 100 * (double)sum->cpu_ns / all_ns : NAN, 2);
    tsv_put_int(sum->threads);
    tsv_put_int(sum->wakeups);
    tsv_end_row();
}

void cpusum_write(Timeline *timeline, const char *process, CpusumGrouping grouping)
{
    static const char *const headers[] = {CPUSUM_COLUMNS, "process pid thread tid" CPUSUM_MEASURES,
                                          "cluster" CPUSUM_MEASURES};
    if (timeline->states.end == 0)
        fail("%s: the input has no thread states; record the atrace category sched, and keep the "
             "kind state if you give pftrace2tsv -k",
             timeline->source->name);
    bool *is_chosen = choice_by_thread(timeline, process, NULL);
    CpuSums sums = {0};
    for (size_t i = 0; i < timeline->threads.count; i++)
        if (is_chosen[i] || grouping != CPUSUM_BY_CLUSTER)
            add_thread(&sums, timeline, timeline->threads.items[i], grouping);
    double all_ns = 0;
    for (size_t i = 0; i < sums.count; i++)
        all_ns += (double)sums.items[i].cpu_ns;
    if (grouping == CPUSUM_BY_CLUSTER && sums.count == 1 && sums.items[0].key < 0)
        fail("%s: the trace does not tell the clusters of its CPUs; record the atrace category "
             "freq, or linux.system_info",
             timeline->source->name);
    ARRAY_SORT(&sums, busiest_first);
    tsv_write_header(headers[grouping]);
    for (size_t i = 0; i < sums.count; i++)
        if (is_chosen[sums.items[i].thread->number])
            put_sum(&sums.items[i], grouping, all_ns);
    if (!timeline->has_wakers)
        warning("the trace has no wake-ups, so runnable_ms holds only the waits after preemption; "
                "record the ftrace event sched/sched_waking");
    KEYED_FREE(&sums);
    free(is_chosen);
}
