// sliceblame -e: a verdict on each instance, against the others of its process and name.
#include "base/stats.h"
#include "blame/evidence.h"
#include "blame/sliceblame.h"
#include "tsv/writer.h"

// An instance within this part of the usual time is an ordinary one.
enum { ORDINARY_PART = 10 };

typedef struct {
    struct {
        Name process, window;
    } key;
    Track durations;     // Points
    double middle_ns[3]; // the median of the others, for one that is below it, at it, and above it
    double median_ns;
    size_t seen, peer_count;
    Breakdown *peers; // spread evenly over the instances, with one to spare
} PeerGroup;

typedef struct {
    Engine *engine;
    PageStore pages;
    KEYED(PeerGroup) groups;
    Buffer cell;
    int64_t unknown_ns;
} EachTable;

static PeerGroup *group_of(EachTable *table, const Instance *instance)
{
    Name process =
        timeline_name(table->engine->timeline, thread_process_name(instance->window->owner));
    return KEYED_AT(&table->groups, &(PeerGroup){.key = {process, instance->name}});
}

static void add_duration(void *context, const Instance *instance)
{
    EachTable *table = context;
    Range range = instance->window->range;
    *TRACK_ADD(&table->pages, &group_of(table, instance)->durations, Point) =
        (Point){range.ts, .value = (double)range_ns(range)};
}

static void find_medians(EachTable *table, PeerGroup *group)
{
    size_t count = group->durations.count;
    double *ns = memory_resize(NULL, count, sizeof(double));
    for (size_t i = 0; i < count; i++)
        ns[i] = TRACK_AT(&table->pages, &group->durations, Point, i).value;
    group->median_ns = stats_median(ns, count);
    if (count > 1) {
        group->middle_ns[0] = stats_percentile(ns + 1, count - 1, 50);
        group->middle_ns[1] = (ns[count / 2 - 1] + ns[(count + 1) / 2]) / 2;
        group->middle_ns[2] = stats_percentile(ns, count - 1, 50);
    }
    free(ns);
    group->peers = memory_zeroed(MIN(count, BASELINE_MAX_PEERS + 1), sizeof(Breakdown));
}

static void add_peer(void *context, const Instance *instance)
{
    EachTable *table = context;
    PeerGroup *group = group_of(table, instance);
    size_t count = group->durations.count;
    if (group->peer_count * count <= group->seen++ * MIN(count, BASELINE_MAX_PEERS + 1))
        breakdown_add(&group->peers[group->peer_count++], table->engine, instance->window);
}

static Baseline baseline_of(const PeerGroup *group, Range own)
{
    Baseline baseline = {0};
    bool has_skipped = false;
    for (size_t i = 0; i < group->peer_count && baseline.count < BASELINE_MAX_PEERS; i++) {
        Range range = group->peers[i].range;
        if (!has_skipped && range.ts == own.ts && range.end == own.end)
            has_skipped = true;
        else
            baseline.peers[baseline.count++] = &group->peers[i];
    }
    return baseline;
}

static void put_instance(void *context, const Instance *instance)
{
    EachTable *table = context;
    const PeerGroup *group = group_of(table, instance);
    const Thread *thread = instance->window->owner;
    Range range = instance->window->range;
    int64_t usual_ns =
        llround(group->middle_ns[1 + COMPARE((double)range_ns(range), group->median_ns)]);
    Baseline baseline = baseline_of(group, range);
    Breakdown breakdown = {.keeps_shares = true};
    breakdown_add(&breakdown, table->engine, instance->window);
    table->unknown_ns += breakdown.phases[0].ns[CAUSE_UNKNOWN];
    Verdict verdict =
        verdict_reach(&breakdown, &baseline,
                      (Deadline){.is_met = range_ns(range) - usual_ns <= usual_ns / ORDINARY_PART});
    const Sentence sentence = {&table->cell, table->engine, &breakdown, &verdict,
                               verdict.cause_ns < NS_PER_MS ? 2 : 0};
    evidence_say_verdict(&sentence);
    evidence_say(&sentence, !verdict.has_peers    ? " (no other instance to compare with)"
                            : verdict.is_ordinary ? " (this instance is no slower than the others)"
                                                  : "");
    tsv_write_header_once("ts dur_ms usual_ms process thread window " EVIDENCE_COLUMNS " tid");
    tsv_put_int(range.ts);
    tsv_put_ms(range_ns(range));
    tsv_put_ms_if(verdict.has_peers, usual_ns);
    tsv_put_cell(thread_process_name(thread));
    tsv_put_cell(thread->name);
    tsv_put_cell(timeline_text(table->engine->timeline, instance->name));
    evidence_put_verdict(&sentence);
    tsv_put_int_or_none(thread->tid > 0 ? thread->tid : ROW_NONE);
    tsv_end_row();
    breakdown_free(&breakdown);
}

void sliceblame_write_each(Engine *engine, InstanceChoice choice)
{
    EachTable table = {.engine = engine};
    instances_find(engine, choice, true, add_duration, &table);
    for (size_t i = 0; i < table.groups.count; i++)
        find_medians(&table, &table.groups.items[i]);
    instances_find(engine, choice, false, add_peer, &table);
    instances_find(engine, choice, false, put_instance, &table);
    evidence_warn_of_gaps(engine->timeline, table.unknown_ns);
    for (PeerGroup *group = table.groups.items; group < ARRAY_END(&table.groups); group++) {
        for (size_t i = 0; i < group->peer_count; i++)
            breakdown_free(&group->peers[i]);
        free(group->peers);
        track_free(&group->durations);
    }
    KEYED_FREE(&table.groups);
    track_free_store(&table.pages);
    buffer_free(&table.cell);
}
