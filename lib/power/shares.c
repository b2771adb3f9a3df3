#include "power/shares.h"

#include "tsv/writer.h"

static EnergyShare *share_of(EnergyShares *shares, uint32_t owner)
{
    uint32_t *position = ARRAY_AT(&shares->positions, owner);
    if (*position == 0) {
        ARRAY_PUSH(&shares->shares, (EnergyShare){.number = owner});
        *position = (uint32_t)shares->shares.count;
    }
    return &shares->shares.items[*position - 1];
}

static bool is_counting(const EnergyShares *shares)
{
    return !shares->slice || shares->is_in_section;
}

static void settle(EnergyShares *shares, RailRate *rate, int64_t ts)
{
    if (rate->has_span && is_counting(shares)) {
        int64_t ns = ts - rate->settled_ns;
        rate->measured_ns += ns;
        share_of(shares, OWNER_UNATTRIBUTED)->uws += rate->unattributed_uws_per_ns * (double)ns;
    }
    rate->settled_ns = ts;
}

void shares_take_sample(EnergyShares *shares, const PowerEvent *sample)
{
    RailRate *rate = &shares->rates[sample->subject];
    uint64_t bit = (uint64_t)1 << sample->subject;
    settle(shares, rate, sample->start_ns);
    rate->has_span = sample->type == EVENT_SPAN;
    shares->measured_rails =
        rate->has_span ? shares->measured_rails | bit : shares->measured_rails & ~bit;
    if (!rate->has_span)
        return;
    double length_ns = (double)(sample->end_ns - sample->start_ns);
    bool has_runs = sample->load.weight > 0;
    double traced_part =
        shares->has_idle_rows ? 1 - (double)sample->load.untraced_ns / length_ns : 1;
    double charged_uws = has_runs ? sample->amount * traced_part : 0;
    rate->uws_per_weight = has_runs ? charged_uws / sample->load.weight : 0;
    rate->unattributed_uws_per_ns = (sample->amount - charged_uws) / length_ns;
}

void shares_take_section(EnergyShares *shares, const PowerEvent *edge)
{
    for (size_t i = 0; i < MAX_CPU_RAILS; i++)
        settle(shares, &shares->rates[i], edge->start_ns);
    shares->is_in_section = edge->type == EVENT_OPEN;
    shares->sections += edge->type == EVENT_OPEN;
}

void shares_take_run(EnergyShares *shares, const PowerEvent *run, uint64_t rails)
{
    rails &= shares->measured_rails;
    if (!rails || !is_counting(shares))
        return;
    EnergyShare *share = share_of(shares, run->subject);
    share->cpu_ns += run->end_ns - run->start_ns;
    for (; rails; rails &= rails - 1)
        share->uws += run->amount * shares->rates[__builtin_ctzll(rails)].uws_per_weight;
    shares->has_charged = true;
}

static int largest_first(const void *left, const void *right)
{
    const EnergyShare *a = left;
    const EnergyShare *b = right;
    int order = COMPARE(b->uws, a->uws);
    order = order ? order : text_compare(a->owner.name, b->owner.name);
    return order ? order : COMPARE(a->number, b->number);
}

// Rounds to whole µWs and passes the rest on, so that the rows add up to the rails exactly.
static double round_shares(EnergyShares *shares)
{
    double total_uws = 0;
    for (size_t i = 0; i < shares->shares.count; i++) {
        EnergyShare *share = &shares->shares.items[i];
        double due_uws = share->uws + shares->carried_uws;
        share->uws = share->uws > 0 ? fmax(floor(due_uws + 0.5), 0) : 0;
        share->owner = shares->owners->owners.items[share->number];
        shares->carried_uws = due_uws - share->uws;
        total_uws += share->uws;
    }
    return total_uws;
}

static void write_header(const EnergyShares *shares)
{
    static const char *const added[] = {[RAILBLAME_PROCESS] = "",
                                        [RAILBLAME_THREAD] = " thread tid",
                                        [RAILBLAME_PACKAGE] = " package uid"};
    Buffer names = {0};
    buffer_printf(&names, RAILBLAME_COLUMNS "%s%s%s", added[shares->owners->group],
                  shares->slice ? " slice sections" : "", shares->every_ns ? " ts" : "");
    tsv_write_header(buffer_string(&names));
    buffer_free(&names);
}

static void put_share(const EnergyShares *shares, const EnergyShare *share, double total_uws,
                      int64_t ns)
{
    tsv_put_cell(share->owner.name);
    tsv_put_int_or_none(share->owner.pid);
    if (share->number == OWNER_UNATTRIBUTED)
        tsv_put_empty();
    else
        tsv_put_ms(share->cpu_ns);
    tsv_put_fixed(share->uws / 1000, 3);
    tsv_put_fixed(share->uws * 1e6 / (double)ns, 3);
    tsv_put_fixed(total_uws > 0 ? 100 * share->uws / total_uws : NAN, 3);
    if (shares->owners->group == RAILBLAME_THREAD) {
        tsv_put_cell(share->owner.thread);
        tsv_put_int_or_none(share->owner.tid);
    } else if (shares->owners->group == RAILBLAME_PACKAGE) {
        tsv_put_cell(share->owner.name);
        tsv_put_int_or_none(share->owner.uid);
    }
}

void shares_write(EnergyShares *shares, int64_t interval_ns, int64_t end_ns)
{
    int64_t measured_ns = 0;
    for (size_t i = 0; i < MAX_CPU_RAILS; i++) {
        settle(shares, &shares->rates[i], end_ns);
        measured_ns = MAX(measured_ns, shares->rates[i].measured_ns);
        shares->rates[i].measured_ns = 0;
    }
    uint64_t sections = shares->sections;
    shares->sections = 0;
    if (measured_ns == 0)
        return;
    if (!shares->has_header)
        write_header(shares);
    shares->has_header = true;
    double total_uws = round_shares(shares);
    ARRAY_SORT(&shares->shares, largest_first);
    for (size_t i = 0; i < shares->shares.count; i++) {
        const EnergyShare *share = &shares->shares.items[i];
        put_share(shares, share, total_uws, measured_ns);
        if (shares->slice) {
            tsv_put_string(shares->slice);
            tsv_put_uint(sections);
        }
        if (shares->every_ns)
            tsv_put_int(interval_ns);
        tsv_end_row();
        shares->positions.items[share->number] = 0;
    }
    shares->shares.count = 0;
}

void shares_free(EnergyShares *shares)
{
    free(shares->shares.items);
    free(shares->positions.items);
}
