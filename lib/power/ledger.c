#include "power/ledger.h"

uint32_t ledger_add_meter(Ledger *ledger, uint32_t group)
{
    (void)ARRAY_AT(&ledger->groups, group);
    ARRAY_PUSH(&ledger->meters, (LedgerMeter){.group = group, .scale = 1});
    return (uint32_t)ledger->meters.count - 1;
}

static Window *open_window(const Ledger *ledger, size_t index)
{
    return &ledger->windows.items[ledger->open.items[index]];
}

static void settle_meter(Ledger *ledger, size_t number)
{
    LedgerMeter *meter = &ledger->meters.items[number];
    int64_t until_ns = MIN(ledger->now_ns, meter->end_ns);
    if (!meter->has_span || until_ns <= meter->settled_ns)
        return;
    double length_ns = (double)(meter->end_ns - meter->start_ns);
    double whole = rint(meter->amount * ((double)(until_ns - meter->start_ns) / length_ns));
    int64_t ns = until_ns - meter->settled_ns;
    for (size_t i = 0; i < ledger->open.count; i++) {
        Window *window = open_window(ledger, i);
        Tally *tally = ARRAY_AT(&window->tallies, number);
        tally->measured_ns += ns;
        tally->whole_amount += whole - meter->settled_whole_amount;
        tally->amount += meter->amount * ((double)ns / length_ns);
    }
    meter->settled_ns = until_ns;
    meter->settled_whole_amount = whole;
}

// A rate counts only once it has lasted, since a group's meters change one after another.
static void settle_group(Ledger *ledger, size_t number)
{
    LedgerGroup *group = &ledger->groups.items[number];
    bool has_lasted = group->spans > 0 && ledger->now_ns > group->settled_ns;
    double rate = sum_value(group->rate);
    for (size_t i = 0; has_lasted && i < ledger->open.count; i++) {
        Window *window = open_window(ledger, i);
        Peak *peak = ARRAY_AT(&window->peaks, number);
        if (!peak->is_known || rate > peak->rate)
            *peak = (Peak){true, rate};
    }
    group->settled_ns = ledger->now_ns;
}

static void settle_all(Ledger *ledger)
{
    for (size_t i = 0; i < ledger->meters.count; i++)
        settle_meter(ledger, i);
    for (size_t i = 0; i < ledger->groups.count; i++)
        settle_group(ledger, i);
}

static void change_span(Ledger *ledger, const Event *event)
{
    LedgerMeter *meter = &ledger->meters.items[event->subject];
    LedgerGroup *group = &ledger->groups.items[meter->group];
    settle_meter(ledger, event->subject);
    settle_group(ledger, meter->group);
    if (meter->has_span) {
        sum_add(&group->rate, -meter->rate);
        if (--group->spans == 0)
            group->rate = (Sum){0};
    }
    meter->has_span = event->type == EVENT_SPAN && event->end_ns > ledger->now_ns;
    if (!meter->has_span)
        return;
    meter->start_ns = meter->settled_ns = ledger->now_ns;
    meter->end_ns = event->end_ns;
    meter->amount = event->amount * meter->scale;
    meter->rate = ledger_rate(meter->amount, meter->end_ns - meter->start_ns);
    meter->settled_whole_amount = 0;
    sum_add(&group->rate, meter->rate);
    group->spans++;
    ledger->spans++;
    ledger->span_ns += (double)(meter->end_ns - meter->start_ns);
}

static void take_sample(Ledger *ledger, const Event *event)
{
    change_span(ledger, event);
    for (size_t i = 0; i < ledger->open.count; i++) {
        Window *window = open_window(ledger, i);
        ARRAY_AT(&window->tallies, event->subject)->samples++;
    }
}

static void use_window(Ledger *ledger, uint32_t number)
{
    Window *window = ARRAY_AT(&ledger->windows, number);
    if (!window->is_used)
        ARRAY_PUSH(&ledger->used, number);
    window->is_used = true;
}

// A section that starts while another of its name is open is counted, and opens nothing.
static void open_section(Ledger *ledger, uint32_t number)
{
    use_window(ledger, number);
    ledger->windows.items[number].sections++;
    for (size_t i = 0; i < ledger->open.count; i++)
        if (ledger->open.items[i] == number)
            return;
    settle_all(ledger);
    ARRAY_PUSH(&ledger->open, number);
}

static void close_section(Ledger *ledger, uint32_t number)
{
    settle_all(ledger);
    for (size_t i = 0; i < ledger->open.count; i++)
        if (ledger->open.items[i] == number)
            ledger->open.items[i] = ledger->open.items[--ledger->open.count];
}

void ledger_backdate(Ledger *ledger, Event span)
{
    ARRAY_PUSH(&ledger->backdated, span);
}

static void take_backdated(Ledger *ledger, int64_t until_ns)
{
    for (; ledger->next_backdated < ledger->backdated.count; ledger->next_backdated++) {
        const Event *span = &ledger->backdated.items[ledger->next_backdated];
        if (span->start_ns > until_ns)
            return;
        ledger->now_ns = MAX(ledger->now_ns, span->start_ns);
        change_span(ledger, span);
    }
}

void ledger_take(Ledger *ledger, const Event *event)
{
    if (event->type == EVENT_VOID)
        return;
    take_backdated(ledger, event->start_ns);
    ledger->now_ns = event->start_ns;
    if (event->type == EVENT_SPAN || event->type == EVENT_GAP)
        take_sample(ledger, event);
    else if (event->type == EVENT_OPEN)
        open_section(ledger, event->subject);
    else if (event->type == EVENT_CLOSE)
        close_section(ledger, event->subject);
    else
        settle_all(ledger);
}

static void empty_window(Window *window)
{
    free(window->tallies.items);
    free(window->peaks.items);
    *window = (Window){0};
}

void ledger_clear(Ledger *ledger)
{
    for (size_t i = 0; i < ledger->used.count; i++)
        empty_window(&ledger->windows.items[ledger->used.items[i]]);
    ledger->used.count = 0;
    for (size_t i = 0; i < ledger->open.count; i++)
        use_window(ledger, ledger->open.items[i]);
}

void ledger_free(Ledger *ledger)
{
    for (size_t i = 0; i < ledger->windows.count; i++)
        empty_window(&ledger->windows.items[i]);
    free(ledger->meters.items);
    free(ledger->groups.items);
    free(ledger->windows.items);
    free(ledger->open.items);
    free(ledger->used.items);
    free(ledger->backdated.items);
}
