#include "power/energy.h"

#include <inttypes.h>

#include "base/buffer.h"

static Text keep_number(Energy *energy, const char *prefix, int64_t number)
{
    Buffer text = {0};
    buffer_printf(&text, "%s%" PRId64, prefix, number);
    Text kept = intern_text(&energy->texts, intern_add(&energy->texts, buffer_text(&text)));
    buffer_free(&text);
    return kept;
}

// The row that a new counter adds to, with no figures yet.
static Usage blank_row(Energy *energy, const Source *source, const Series *series)
{
    Usage row = {.label = TEXT(""), .subsystem = TEXT(""), .uid = TEXT(""), .cpu_mw = NAN};
    row.name = text_trim(source_text(source, series->name));
    if (energy->group == RAILSUM_RAIL) {
        row.label = text_trim(source_text(source, series->label));
        row.subsystem = text_trim(source_text(source, series->subsystem));
    } else if (energy->group == RAILSUM_SUBSYSTEM) {
        row.subsystem = text_trim(source_text(source, series->subsystem));
        row.name = row.subsystem.size ? row.subsystem : TEXT("(none)");
    } else if (energy->group == RAILSUM_TOTAL) {
        row.name = TEXT("total");
    } else if (energy->group == RAILSUM_PACKAGE) {
        Text package = text_trim(source_text(source, series->package));
        row.name = package.size ? package : keep_number(energy, "uid ", series->uid);
        row.uid = keep_number(energy, "", series->uid);
    }
    return row;
}

static void add_counter(Energy *energy, const Source *source, uint32_t name, const Series *series)
{
    Usage blank = blank_row(energy, source, series);
    uint32_t row = intern_add(&energy->row_names, blank.name);
    if (row == energy->blank_rows.count)
        ARRAY_PUSH(&energy->blank_rows, blank);
    else if (!text_equal(energy->blank_rows.items[row].uid, blank.uid))
        energy->blank_rows.items[row].uid = TEXT("");
    EnergyCounter counter = {
        .meter = {.subject = integrator_add_meter(energy->integrator, row),
                  .counts_from_boot = energy->group != RAILSUM_PACKAGE},
        .name = name,
        .row = row,
        .is_cpu = text_starts_with(text_trim(source_text(source, series->label)), "cpu.")};
    ARRAY_PUSH(&energy->counters, counter);
}

static void note_total(Energy *energy, uint32_t name, MeterSample reading)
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
static void count_from_zero(Energy *energy, EnergyCounter *counter, MeterSample first)
{
    const ConsumerRise *rise = ARRAY_AT(&energy->rises, counter->name);
    if (!rise->has_sample || rise->ts != first.ts || first.uws < 0 ||
        (double)first.uws > rise->rise_uws)
        return;
    integrator_backdate(energy->integrator, (PowerEvent){.type = EVENT_SPAN,
                                                         .subject = counter->meter.subject,
                                                         .start_ns = rise->from_ns,
                                                         .end_ns = first.ts,
                                                         .amount = (double)first.uws});
    counter->meter.spans++;
}

void energy_read(Energy *energy, const Source *source, const Row *row)
{
    const Series *series = source_series(source, row->owner);
    int64_t uid = row->kind == KIND_RAIL ? ROW_NONE : series->uid;
    if (energy->group == RAILSUM_CONSUMER && uid != ROW_NONE)
        return;
    uint32_t name = intern_add(&energy->names, meter_name(source, series));
    MeterSample reading = meter_sample(source, row);
    if (energy->group == RAILSUM_PACKAGE && uid == ROW_NONE) {
        note_total(energy, name, reading);
        return;
    }
    uint32_t number = map_number(&energy->numbers, map_combine((uint64_t)uid, name));
    if (number == energy->counters.count) {
        add_counter(energy, source, name, series);
        if (uid != ROW_NONE)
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

static void add_tally(Usage *row, MeterTotal tally, double avg_mw, bool is_cpu)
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

void energy_add_rows(const Energy *energy, const PowerTotals *window, UsageTable *table)
{
    for (size_t i = 0; i < energy->blank_rows.count; i++)
        ARRAY_PUSH(&table->rows, energy->blank_rows.items[i]);
    int64_t longest_ns = 0;
    for (size_t i = 0; i < window->tallies.count; i++)
        longest_ns = MAX(longest_ns, window->tallies.items[i].measured_ns);
    for (size_t i = 0; i < window->tallies.count; i++) {
        const EnergyCounter *counter = &energy->counters.items[i];
        MeterTotal tally = window->tallies.items[i];
        // While a uid is not listed, it uses nothing.
        if (energy->group == RAILSUM_PACKAGE && tally.measured_ns > 0)
            tally.measured_ns = longest_ns;
        add_tally(&table->rows.items[counter->row], tally,
                  integrator_rate(tally.amount, tally.measured_ns), counter->is_cpu);
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        Usage *row = &table->rows.items[i];
        row->peak_mw = integrator_peak(window, i);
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
