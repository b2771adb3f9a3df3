#include "power/energy.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "tsv/number.h"

enum { NO_UID = -1 };

Energy energy_make(const TsvReader *table, RailsumGroup group, EventQueue *queue, Ledger *ledger)
{
    return (Energy){.group = group,
                    .queue = queue,
                    .ledger = ledger,
                    .column = {tsv_column(table, "name"), tsv_column(table, "label"),
                               tsv_column(table, "subsystem"), tsv_column(table, "value"),
                               tsv_column(table, "id"), tsv_column(table, "uid"),
                               tsv_column(table, "package")}};
}

static Text keep(Energy *energy, Text text)
{
    return intern_text(&energy->texts, intern_add(&energy->texts, text));
}

static Text keep_cell(Energy *energy, const TsvReader *table, int column)
{
    return keep(energy, tsv_trimmed(table, column));
}

static Text keep_number(Energy *energy, const char *prefix, int64_t number)
{
    Buffer text = {0};
    buffer_printf(&text, "%s%" PRId64, prefix, number);
    Text kept = keep(energy, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

// The row that a new counter adds to, with no figures yet.
static Usage blank_row(Energy *energy, const TsvReader *table, int64_t uid)
{
    Usage row = {.label = TEXT(""), .subsystem = TEXT(""), .uid = TEXT(""), .cpu_mw = NAN};
    row.name = keep_cell(energy, table, energy->column.name);
    if (energy->group == RAILSUM_RAIL) {
        row.label = keep_cell(energy, table, energy->column.label);
        row.subsystem = keep_cell(energy, table, energy->column.subsystem);
    } else if (energy->group == RAILSUM_SUBSYSTEM) {
        row.subsystem = keep_cell(energy, table, energy->column.subsystem);
        row.name = row.subsystem.size ? row.subsystem : TEXT("(none)");
    } else if (energy->group == RAILSUM_TOTAL) {
        row.name = TEXT("total");
    } else if (energy->group == RAILSUM_PACKAGE) {
        Text package = keep_cell(energy, table, energy->column.package);
        row.name = package.size ? package : keep_number(energy, "uid ", uid);
        row.uid = keep_number(energy, "", uid);
    }
    return row;
}

static void add_counter(Energy *energy, const TsvReader *table, uint32_t name, int64_t uid)
{
    Usage blank = blank_row(energy, table, uid);
    uint32_t row = intern_add(&energy->row_names, blank.name);
    if (row == energy->blank_rows.count)
        ARRAY_PUSH(&energy->blank_rows, blank);
    else if (!text_equal(energy->blank_rows.items[row].uid, blank.uid))
        energy->blank_rows.items[row].uid = TEXT("");
    EnergyCounter counter = {
        .meter = {.subject = ledger_add_meter(energy->ledger, row)},
        .name = name,
        .row = row,
        .is_cpu = text_starts_with(tsv_trimmed(table, energy->column.label), "cpu.")};
    ARRAY_PUSH(&energy->counters, counter);
}

static void note_total(Energy *energy, uint32_t name, Reading reading)
{
    ConsumerRise *rise = ARRAY_AT(&energy->rises, name);
    if (!rise->has_sample)
        *rise = (ConsumerRise){true, reading.ts, reading.ts, reading.uws, -1};
    else if (reading.ts > rise->ts)
        *rise = (ConsumerRise){true, rise->ts, reading.ts, reading.uws,
                               (double)reading.uws - (double)rise->uws};
}

// A uid is listed once it has used something. So its first value was used since the consumer's
// sample before, provided that the consumer itself rose by as much.
static void count_from_zero(Energy *energy, EnergyCounter *counter, Reading first)
{
    const ConsumerRise *rise = ARRAY_AT(&energy->rises, counter->name);
    if (!rise->has_sample || rise->ts != first.ts || first.uws < 0 ||
        (double)first.uws > rise->rise_uws)
        return;
    ledger_backdate(energy->ledger, (Event){.type = EVENT_SPAN,
                                            .subject = counter->meter.subject,
                                            .start_ns = rise->from_ns,
                                            .end_ns = first.ts,
                                            .amount = (double)first.uws});
    counter->meter.spans++;
}

void energy_read(Energy *energy, TsvReader *table, int64_t ts)
{
    bool is_rail = energy->group <= RAILSUM_TOTAL;
    int64_t uid = is_rail ? NO_UID : tsv_int_or(table, energy->column.uid, NO_UID);
    if (energy->group == RAILSUM_CONSUMER && uid != NO_UID)
        return;
    Text cell = tsv_cell(table, energy->column.name);
    uint32_t name = intern_find(&energy->names, cell);
    if (name == INTERN_ABSENT)
        name = intern_add(&energy->names, meter_name(table, energy->column.name));
    Reading reading = {.ts = ts,
                       .uws = tsv_int(table, energy->column.value),
                       .session = is_rail ? tsv_int_or(table, energy->column.id, 0) : 0};
    if (energy->group == RAILSUM_PACKAGE && uid == NO_UID) {
        note_total(energy, name, reading);
        return;
    }
    uint32_t number = map_number(&energy->numbers, map_pair(name, (uint32_t)uid));
    if (number == energy->counters.count) {
        add_counter(energy, table, name, uid);
        if (uid != NO_UID)
            count_from_zero(energy, ARRAY_LAST(&energy->counters), reading);
    }
    meter_read(&energy->counters.items[number].meter, energy->queue, reading);
}

void energy_finish(Energy *energy)
{
    if (energy->counters.count == 0 && energy->group == RAILSUM_PACKAGE)
        fail("this phone's energy breakdown has no figures by uid; use -g consumer, or "
             "railblame -g package");
    if (energy->counters.count == 0)
        fail("every energy row has a uid, so no consumer has a total; use -g package");
    MeterReport report = {0};
    for (size_t i = 0; i < energy->counters.count; i++) {
        EnergyCounter *counter = &energy->counters.items[i];
        meter_finish(&counter->meter, energy->queue);
        meter_report_add(&report, &counter->meter, intern_text(&energy->names, counter->name));
    }
    meter_report_tell(&report);
}

static void add_tally(Usage *row, Tally tally, double avg_mw, bool is_cpu)
{
    row->samples += tally.samples;
    if (tally.measured_ns == 0)
        return;
    row->measured_ns = MAX(row->measured_ns, tally.measured_ns);
    row->energy_uws += tally.whole_amount;
    row->avg_mw += avg_mw;
    if (is_cpu)
        row->cpu_mw = (isnan(row->cpu_mw) ? 0 : row->cpu_mw) + avg_mw;
}

void energy_add_rows(const Energy *energy, const Window *window, UsageTable *table)
{
    for (size_t i = 0; i < energy->blank_rows.count; i++)
        ARRAY_PUSH(&table->rows, energy->blank_rows.items[i]);
    int64_t longest_ns = 0;
    for (size_t i = 0; i < window->tallies.count; i++)
        longest_ns = MAX(longest_ns, window->tallies.items[i].measured_ns);
    for (size_t i = 0; i < window->tallies.count; i++) {
        const EnergyCounter *counter = &energy->counters.items[i];
        Tally tally = window->tallies.items[i];
        // While a uid is not listed, it uses nothing.
        if (energy->group == RAILSUM_PACKAGE && tally.measured_ns > 0)
            tally.measured_ns = longest_ns;
        add_tally(&table->rows.items[counter->row], tally,
                  ledger_rate(tally.amount, tally.measured_ns), counter->is_cpu);
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        Usage *row = &table->rows.items[i];
        row->peak_mw = ledger_peak(window, i);
        if (row->measured_ns == 0)
            row->energy_uws = row->avg_mw = NAN;
    }
}

void energy_free(Energy *energy)
{
    intern_free(&energy->names);
    intern_free(&energy->row_names);
    intern_free(&energy->texts);
    map_free(&energy->numbers);
    free(energy->counters.items);
    free(energy->rises.items);
    free(energy->blank_rows.items);
}
