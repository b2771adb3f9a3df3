// A series is a counter, a rail or the like: rows that differ only in their time and value.
#ifndef PERFETTO_TABLE_SERIES_H
#define PERFETTO_TABLE_SERIES_H

#include "perfetto/table/names.h"
#include "perfetto/table/rows.h"

// What is 0 is absent.
typedef struct {
    uint32_t kind;
    uint32_t process;
    uint32_t thread; // stands for its process, which may be known only later
    Name name, unit, cpu, label, subsystem, uid, id, gpu;
} Series;

typedef uint32_t SeriesId;

// Equal series have one id.
static inline SeriesId series_add(Intern *all, Series series)
{
    return intern_add(all, (Text){(const char *)&series, sizeof series});
}

static inline Series series_get(const Intern *all, SeriesId id)
{
    Series series;
    memcpy(&series, intern_text(all, id).data, sizeof series);
    return series;
}

static inline Row series_integer(Kind kind, SeriesId series, int64_t ts, int64_t value)
{
    return (Row){
        .ts = ts, .dur = ROW_OPEN, .integer = value, .owner = series, .kind = (uint8_t)kind};
}

static inline Row series_real(Kind kind, SeriesId series, int64_t ts, double value)
{
    return (Row){.ts = ts,
                 .dur = ROW_OPEN,
                 .real = value,
                 .owner = series,
                 .kind = (uint8_t)kind,
                 .flags = ROW_HAS_REAL};
}

static inline Row series_unsigned(Kind kind, SeriesId series, int64_t ts, uint64_t value)
{
    Row row = series_integer(kind, series, ts, (int64_t)value);
    row.flags = ROW_IS_UNSIGNED;
    return row;
}

#endif
