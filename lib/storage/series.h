// A series is a counter, a rail or the like: rows that differ only in their time and value.
#ifndef STORAGE_SERIES_H
#define STORAGE_SERIES_H

#include "storage/row_spool.h"

// What is 0 is absent.
typedef struct {
    uint32_t kind;
    uint32_t process;
    uint32_t thread; // stands for its process, which may be known only later
    Name name, unit, cpu, label, subsystem, uid, id, gpu;
} StoredSeries;

typedef uint32_t SeriesId;

// Equal series have one id.
static inline SeriesId series_add(Intern *all, StoredSeries series)
{
    return intern_add(all, (Text){(const char *)&series, sizeof series});
}

static inline StoredSeries series_get(const Intern *all, SeriesId id)
{
    StoredSeries series;
    memcpy(&series, intern_text(all, id).data, sizeof series);
    return series;
}

static inline StoredRow series_integer(Kind kind, SeriesId series, int64_t ts, int64_t value)
{
    return (StoredRow){.ts = ts,
                       .dur = ROW_OPEN,
                       .integer = value,
                       .owner = series,
                       .kind = (uint8_t)kind,
                       .owner_type = OWNER_IS_SERIES};
}

static inline StoredRow series_real(Kind kind, SeriesId series, int64_t ts, double value)
{
    StoredRow row = series_integer(kind, series, ts, 0);
    row.real = value;
    row.form = VALUE_REAL;
    return row;
}

static inline StoredRow series_unsigned(Kind kind, SeriesId series, int64_t ts, uint64_t value)
{
    StoredRow row = series_integer(kind, series, ts, (int64_t)value);
    row.form = value > INT64_MAX ? VALUE_UNSIGNED : VALUE_INTEGER;
    return row;
}

#endif
