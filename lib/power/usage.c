#include "power/usage.h"

#include <math.h>

#include "tsv/writer.h"

static void write_header(RailsumOptions options)
{
    static const char *const added[] = {[RAILSUM_TOTAL] = " cpu_mw",
                                        [RAILSUM_BATTERY] = " avg_ma charge_mah",
                                        [RAILSUM_PACKAGE] = " uid"};
    Buffer names = {0};
    buffer_printf(&names, RAILSUM_COLUMNS "%s%s%s",
                  added[options.group] ? added[options.group] : "",
                  options.slice ? " slice sections" : "", options.every_ns ? " ts" : "");
    tsv_write_header(buffer_string(&names));
    buffer_free(&names);
}

static double rank_of(const Usage *row)
{
    return isnan(row->energy_uws) ? -INFINITY : row->energy_uws;
}

static int largest_first(const void *left, const void *right)
{
    const Usage *a = left;
    const Usage *b = right;
    int order = COMPARE(rank_of(b), rank_of(a));
    return order ? order : text_compare(a->name, b->name);
}

static void write_row(const UsageTable *table, const Usage *row, double total_uws)
{
    tsv_put_cell(row->name);
    tsv_put_cell(row->label);
    tsv_put_cell(row->subsystem);
    tsv_put_uint(row->samples);
    tsv_put_fixed(row->measured_ns ? (double)row->measured_ns / 1e9 : NAN,
                  table->options.slice ? 6 : 3);
    tsv_put_fixed(row->energy_uws / 1000, 3);
    tsv_put_fixed(row->avg_mw, 3);
    tsv_put_fixed(row->peak_mw, 3);
    tsv_put_fixed(total_uws > 0 ? 100 * row->energy_uws / total_uws : NAN, 3);
    if (table->options.group == RAILSUM_TOTAL)
        tsv_put_fixed(row->cpu_mw, 3);
    if (table->options.group == RAILSUM_PACKAGE)
        tsv_put_cell(row->uid);
    if (table->options.group == RAILSUM_BATTERY) {
        tsv_put_fixed(row->avg_ma, 3);
        tsv_put_fixed(row->charge_mah, 3);
    }
    if (table->options.slice) {
        tsv_put_cell(table->slice);
        tsv_put_uint(table->sections);
    }
    if (table->options.every_ns)
        tsv_put_int(table->interval_ns);
    tsv_end_row();
}

void usage_write(UsageTable *table)
{
    bool is_measured = false;
    double total_uws = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        is_measured |= table->rows.items[i].measured_ns > 0;
        total_uws += isnan(table->rows.items[i].energy_uws) ? 0 : table->rows.items[i].energy_uws;
    }
    if (is_measured && !table->has_header)
        write_header(table->options);
    table->has_header |= is_measured;
    ARRAY_SORT(&table->rows, largest_first);
    // Of the whole trace, a rail without figures is news; of each interval, it would be noise.
    bool is_whole = !table->options.every_ns && !table->options.slice;
    for (size_t i = 0; is_measured && i < table->rows.count; i++)
        if (is_whole || table->rows.items[i].measured_ns > 0)
            write_row(table, &table->rows.items[i], total_uws);
    table->rows.count = 0;
}
