#include "trace/range_option.h"

#include <inttypes.h>

#include "base/cli.h"
#include "base/parse.h"

static TimeOption parse_time(const char *option, const char *typed)
{
    TimeOption time = {.typed = typed, .is_ts = typed && typed[0] == '@'};
    if (time.is_ts && !parse_int(text_of(typed + 1), &time.ns))
        fail_usage("%s: '%s' is not a ts; give one as the tables print it, as in @1500000000",
                   option, typed);
    if (typed && !time.is_ts)
        time.ns = cli_duration(option, typed);
    return time;
}

RangeOption range_option_parse(const char *from, const char *to)
{
    RangeOption option = {parse_time("--from", from), parse_time("--to", to)};
    if (from && to && option.from.is_ts == option.to.is_ts && option.from.ns > option.to.ns)
        fail_usage("--from %s is after --to %s", from, to);
    return option;
}

static int64_t resolve(TimeOption time, int64_t start_ts, int64_t absent_ts)
{
    int64_t ts;
    if (!time.typed || time.is_ts)
        return time.typed ? time.ns : absent_ts;
    return __builtin_add_overflow(start_ts, time.ns, &ts) ? INT64_MAX : ts;
}

Range range_option_resolve(RangeOption option, Range trace)
{
    Range range = {resolve(option.from, trace.ts, INT64_MIN),
                   resolve(option.to, trace.ts, INT64_MAX)};
    if (range.ts > trace.end || range.end < trace.ts)
        fail("%s %s lies outside the trace, which lasts %.3f s, from @%" PRId64 " to @%" PRId64
             "; give a range within it",
             range.ts > trace.end ? "--from" : "--to",
             range.ts > trace.end ? option.from.typed : option.to.typed,
             ((double)trace.end - (double)trace.ts) / 1e9, trace.ts, trace.end);
    if (range.ts > range.end)
        fail_usage("--from %s is after --to %s", option.from.typed, option.to.typed);
    return range;
}
