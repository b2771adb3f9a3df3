#include "power/counters.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "tsv/number.h"

enum { NO_UID = -1 };

Counters counters_make(const TsvReader *table, RailsumGroup group, Backlog *backlog, Ledger *ledger)
{
    return (Counters){.group = group,
                      .backlog = backlog,
                      .ledger = ledger,
                      .column = {tsv_column(table, "name"), tsv_column(table, "label"),
                                 tsv_column(table, "subsystem"), tsv_column(table, "value"),
                                 tsv_column(table, "id"), tsv_column(table, "uid"),
                                 tsv_column(table, "package")}};
}

static Text keep(Counters *counters, Text text)
{
    return intern_text(&counters->texts, intern_add(&counters->texts, text));
}

static Text keep_cell(Counters *counters, const TsvReader *table, int column)
{
    return keep(counters, tsv_trimmed(table, column));
}

static Text keep_number(Counters *counters, const char *prefix, int64_t number)
{
    Buffer text = {0};
    buffer_printf(&text, "%s%" PRId64, prefix, number);
    Text kept = keep(counters, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

// The row that a new counter adds to, with no figures yet.
static Usage blank_row(Counters *counters, const TsvReader *table, int64_t uid)
{
    Usage row = {.label = TEXT(""), .subsystem = TEXT(""), .uid = TEXT(""), .cpu_mw = NAN};
    row.name = keep_cell(counters, table, counters->column.name);
    if (counters->group == RAILSUM_RAIL) {
        row.label = keep_cell(counters, table, counters->column.label);
        row.subsystem = keep_cell(counters, table, counters->column.subsystem);
    } else if (counters->group == RAILSUM_SUBSYSTEM) {
        row.subsystem = keep_cell(counters, table, counters->column.subsystem);
        row.name = row.subsystem.size ? row.subsystem : TEXT("(none)");
    } else if (counters->group == RAILSUM_TOTAL) {
        row.name = TEXT("total");
    } else if (counters->group == RAILSUM_PACKAGE) {
        Text package = keep_cell(counters, table, counters->column.package);
        row.name = package.size ? package : keep_number(counters, "uid ", uid);
        row.uid = keep_number(counters, "", uid);
    }
    return row;
}

static void add_counter(Counters *counters, const TsvReader *table, uint32_t name, int64_t uid)
{
    Usage blank = blank_row(counters, table, uid);
    uint32_t row = intern_add(&counters->row_names, blank.name);
    if (row == counters->blank_rows.count)
        ARRAY_PUSH(&counters->blank_rows, blank);
    else if (!text_equal(counters->blank_rows.items[row].uid, blank.uid))
        counters->blank_rows.items[row].uid = TEXT("");
    EnergyCounter counter = {
        .meter = {.subject = ledger_add_meter(counters->ledger, row)},
        .name = name,
        .row = row,
        .is_cpu = text_starts_with(tsv_trimmed(table, counters->column.label), "cpu.")};
    ARRAY_PUSH(&counters->counters, counter);
}

static void note_total(Counters *counters, uint32_t name, Reading reading)
{
    ConsumerRise *rise = ARRAY_AT(&counters->rises, name);
    if (!rise->has_sample)
        *rise = (ConsumerRise){true, reading.ts, reading.ts, reading.uws, -1};
    else if (reading.ts > rise->ts)
        *rise = (ConsumerRise){true, rise->ts, reading.ts, reading.uws,
                               (double)reading.uws - (double)rise->uws};
}

// A uid is listed once it has used something. So its first value was used since the consumer's
// sample before, provided that the consumer itself rose by as much.
static void count_from_zero(Counters *counters, EnergyCounter *counter, Reading first)
{
    const ConsumerRise *rise = ARRAY_AT(&counters->rises, counter->name);
    if (!rise->has_sample || rise->ts != first.ts || first.uws < 0 ||
        (double)first.uws > rise->rise_uws)
        return;
    ledger_backdate(counters->ledger, (Event){.type = EVENT_SPAN,
                                              .subject = counter->meter.subject,
                                              .start_ns = rise->from_ns,
                                              .end_ns = first.ts,
                                              .amount = (double)first.uws});
    counter->meter.spans++;
}

void counters_read(Counters *counters, TsvReader *table, int64_t ts)
{
    bool is_rail = counters->group <= RAILSUM_TOTAL;
    int64_t uid = is_rail ? NO_UID : tsv_int_or(table, counters->column.uid, NO_UID);
    if (counters->group == RAILSUM_CONSUMER && uid != NO_UID)
        return;
    Text cell = tsv_cell(table, counters->column.name);
    uint32_t name = intern_find(&counters->names, cell);
    if (name == INTERN_ABSENT)
        name = intern_add(&counters->names, text_trim(cell));
    Reading reading = {.ts = ts,
                       .uws = tsv_int(table, counters->column.value),
                       .session = is_rail ? tsv_int_or(table, counters->column.id, 0) : 0};
    if (counters->group == RAILSUM_PACKAGE && uid == NO_UID) {
        note_total(counters, name, reading);
        return;
    }
    uint32_t number = map_number(&counters->numbers, map_pair(name, (uint32_t)uid));
    if (number == counters->counters.count) {
        add_counter(counters, table, name, uid);
        if (uid != NO_UID)
            count_from_zero(counters, ARRAY_LAST(&counters->counters), reading);
    }
    meter_read(&counters->counters.items[number].meter, counters->backlog, reading);
}

void counters_finish(Counters *counters)
{
    if (counters->counters.count == 0 && counters->group == RAILSUM_PACKAGE)
        fail("this phone's energy breakdown has no figures by uid; use -g consumer, or "
             "railblame -g package");
    if (counters->counters.count == 0)
        fail("every energy row has a uid, so no consumer has a total; use -g package");
    MeterReport report = {0};
    for (size_t i = 0; i < counters->counters.count; i++) {
        EnergyCounter *counter = &counters->counters.items[i];
        meter_finish(&counter->meter, counters->backlog);
        meter_report_add(&report, &counter->meter, intern_text(&counters->names, counter->name));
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

void counters_add_rows(const Counters *counters, const Window *window, UsageTable *table)
{
    for (size_t i = 0; i < counters->blank_rows.count; i++)
        ARRAY_PUSH(&table->rows, counters->blank_rows.items[i]);
    int64_t longest_ns = 0;
    for (size_t i = 0; i < window->tallies.count; i++)
        longest_ns = MAX(longest_ns, window->tallies.items[i].measured_ns);
    for (size_t i = 0; i < window->tallies.count; i++) {
        const EnergyCounter *counter = &counters->counters.items[i];
        Tally tally = window->tallies.items[i];
        // While a uid is not listed, it uses nothing.
        if (counters->group == RAILSUM_PACKAGE && tally.measured_ns > 0)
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

void counters_free(Counters *counters)
{
    intern_free(&counters->names);
    intern_free(&counters->row_names);
    intern_free(&counters->texts);
    map_free(&counters->numbers);
    free(counters->counters.items);
    free(counters->rises.items);
    free(counters->blank_rows.items);
}
