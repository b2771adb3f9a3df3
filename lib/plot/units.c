#include "plot/units.h"

#include <math.h>

#include "base/format.h"

// `spelling` is a cell of a column `unit`, or the end of a column's name.
static const struct {
    const char *spelling, *name;
    double divisor;
} units[] = {
    {"ms_per_s", "ms/s", 1}, {"ns", "ms", 1e6},         {"dur", "ms", 1e6},  {"ms", "ms", 1},
    {"B", "MiB", 1 << 20},   {"bytes", "MiB", 1 << 20}, {"mib", "MiB", 1},   {"kHz", "MHz", 1e3},
    {"mw", "mW", 1},         {"mj", "mJ", 1},           {"ma", "mA", 1},     {"mah", "mAh", 1},
    {"pct", "%", 1},         {"seconds", "s", 1},       {"percent", "%", 1},
};

ReadableUnit units_readable(Text unit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_is(unit, units[i].spelling))
            return (ReadableUnit){text_of(units[i].name), units[i].divisor};
    return (ReadableUnit){unit, 1};
}

ReadableUnit units_of_column(Text column)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        size_t start = column.size - strlen(units[i].spelling);
        if (text_ends_with(column, units[i].spelling) &&
            (start == 0 || column.data[start - 1] == '_'))
            return (ReadableUnit){text_of(units[i].name), units[i].divisor};
    }
    return (ReadableUnit){TEXT(""), 1};
}

int units_decimals(double value)
{
    if (value == floor(value))
        return 0;
    return (int)fmin(fmax(3 - floor(log10(fabs(value))), 0), fabs(value) < 1 ? 6 : 2);
}

void units_append(Buffer *out, double value, ReadableUnit unit)
{
    char digits[FORMAT_ROOM];
    value /= unit.divisor;
    char *end = format_fixed(digits, value, units_decimals(value));
    buffer_append(out, (Text){digits, (size_t)(end - digits)});
    if (unit.name.size > 0)
        buffer_append_char(out, ' ');
    buffer_append(out, unit.name);
}
