#include "power/integrator.h"

uint32_t integrator_add_meter(Integrator *integrator, uint32_t group)
{
    (void)ARRAY_AT(&integrator->groups, group);
    ARRAY_PUSH(&integrator->meters, (IntegratedMeter){.group = group, .scale = 1});
    return (uint32_t)integrator->meters.count - 1;
}

static PowerTotals *open_window(const Integrator *integrator, size_t index)
{
    return &integrator->windows.items[integrator->open.items[index]];
}

static void settle_meter(Integrator *integrator, size_t number)
{
    IntegratedMeter *meter = &integrator->meters.items[number];
    int64_t until_ns = MIN(integrator->now_ns, meter->end_ns);
    if (!meter->has_span || until_ns <= meter->settled_ns)
        return;
    double length_ns = (double)(meter->end_ns - meter->start_ns);
    double whole = rint(meter->amount * ((double)(until_ns - meter->start_ns) / length_ns));
    int64_t ns = until_ns - meter->settled_ns;
    for (size_t i = 0; i < integrator->open.count; i++) {
        PowerTotals *window = open_window(integrator, i);
        MeterTotal *tally = ARRAY_AT(&window->tallies, number);
        tally->measured_ns += ns;
        tally->whole_amount += whole - meter->settled_whole_amount;
        tally->amount += meter->amount * ((double)ns / length_ns);
    }
    meter->settled_ns = until_ns;
    meter->settled_whole_amount = whole;
}

// A rate counts only once it has lasted, since a group's meters change one after another.
static void settle_group(Integrator *integrator, size_t number)
{
    MeterGroup *group = &integrator->groups.items[number];
    bool has_lasted = group->spans > 0 && integrator->now_ns > group->settled_ns;
    double rate = sum_value(group->rate);
    for (size_t i = 0; has_lasted && i < integrator->open.count; i++) {
        PowerTotals *window = open_window(integrator, i);
        Peak *peak = ARRAY_AT(&window->peaks, number);
        if (!peak->is_known || rate > peak->rate)
            *peak = (Peak){true, rate};
    }
    group->settled_ns = integrator->now_ns;
}

static void settle_all(Integrator *integrator)
{
    for (size_t i = 0; i < integrator->meters.count; i++)
        settle_meter(integrator, i);
    for (size_t i = 0; i < integrator->groups.count; i++)
        settle_group(integrator, i);
}

static void change_span(Integrator *integrator, const PowerEvent *event)
{
    IntegratedMeter *meter = &integrator->meters.items[event->subject];
    MeterGroup *group = &integrator->groups.items[meter->group];
    settle_meter(integrator, event->subject);
    settle_group(integrator, meter->group);
    if (meter->has_span) {
        sum_add(&group->rate, -meter->rate);
        if (--group->spans == 0)
            group->rate = (Sum){0};
    }
    meter->has_span = event->type == EVENT_SPAN && event->end_ns > integrator->now_ns;
    if (!meter->has_span)
        return;
    meter->start_ns = meter->settled_ns = integrator->now_ns;
    meter->end_ns = event->end_ns;
    meter->amount = event->amount * meter->scale;
    meter->rate = integrator_rate(meter->amount, meter->end_ns - meter->start_ns);
    meter->settled_whole_amount = 0;
    sum_add(&group->rate, meter->rate);
    group->spans++;
    integrator->spans++;
    integrator->span_ns += (double)(meter->end_ns - meter->start_ns);
}

static void take_sample(Integrator *integrator, const PowerEvent *event)
{
    change_span(integrator, event);
    for (size_t i = 0; i < integrator->open.count; i++) {
        PowerTotals *window = open_window(integrator, i);
        ARRAY_AT(&window->tallies, event->subject)->samples++;
    }
}

static void use_window(Integrator *integrator, uint32_t number)
{
    PowerTotals *window = ARRAY_AT(&integrator->windows, number);
    if (!window->is_used)
        ARRAY_PUSH(&integrator->used, number);
    window->is_used = true;
}

// A section that starts while another of its name is open is counted, and opens nothing.
static void open_section(Integrator *integrator, uint32_t number)
{
    use_window(integrator, number);
    integrator->windows.items[number].sections++;
    for (size_t i = 0; i < integrator->open.count; i++)
        if (integrator->open.items[i] == number)
            return;
    settle_all(integrator);
    ARRAY_PUSH(&integrator->open, number);
}

static void close_section(Integrator *integrator, uint32_t number)
{
    settle_all(integrator);
    for (size_t i = 0; i < integrator->open.count; i++)
        if (integrator->open.items[i] == number)
            integrator->open.items[i] = integrator->open.items[--integrator->open.count];
}

void integrator_backdate(Integrator *integrator, PowerEvent span)
{
    ARRAY_PUSH(&integrator->backdated, span);
}

static void take_backdated(Integrator *integrator, int64_t until_ns)
{
    for (; integrator->next_backdated < integrator->backdated.count; integrator->next_backdated++) {
        const PowerEvent *span = &integrator->backdated.items[integrator->next_backdated];
        if (span->start_ns > until_ns)
            return;
        integrator->now_ns = MAX(integrator->now_ns, span->start_ns);
        change_span(integrator, span);
    }
}

void integrator_take(Integrator *integrator, const PowerEvent *event)
{
    if (event->type == EVENT_VOID)
        return;
    take_backdated(integrator, event->start_ns);
    integrator->now_ns = event->start_ns;
    if (event->type == EVENT_SPAN || event->type == EVENT_GAP)
        take_sample(integrator, event);
    else if (event->type == EVENT_OPEN)
        open_section(integrator, event->subject);
    else if (event->type == EVENT_CLOSE)
        close_section(integrator, event->subject);
    else
        settle_all(integrator);
}

static void empty_window(PowerTotals *window)
{
    free(window->tallies.items);
    free(window->peaks.items);
    *window = (PowerTotals){0};
}

void integrator_clear(Integrator *integrator)
{
    for (size_t i = 0; i < integrator->used.count; i++)
        empty_window(&integrator->windows.items[integrator->used.items[i]]);
    integrator->used.count = 0;
    for (size_t i = 0; i < integrator->open.count; i++)
        use_window(integrator, integrator->open.items[i]);
}

void integrator_free(Integrator *integrator)
{
    for (size_t i = 0; i < integrator->windows.count; i++)
        empty_window(&integrator->windows.items[i]);
    free(integrator->meters.items);
    free(integrator->groups.items);
    free(integrator->windows.items);
    free(integrator->open.items);
    free(integrator->used.items);
    free(integrator->backdated.items);
}
