#include "view/importance.h"

// The answer, and what it is about.
static const char major[] =
    "kind cause verdict measure outline name process package time_ms overrun_ms slice frame "
    "culprit delta_pct explained hitch_ms_per_s jank_pct share_pct dur_ms ts value text";

// What the evidence repeats, what another column implies, and ids that have a name beside them.
static const char minor[] =
    "overrun_p90_ms overrun_max_ms explained_pct slice_ms usual_ms "
    "dur_p99_ms overrun_p50_ms cpu_p50_ms cpu_p90_ms cpu_max_ms "
    "overrun_p99_ms cpu_p99_ms pid tid state side budget_ms jank_type "
    "stuffed dur_p95_ms overrun_p95_ms cpu_p95_ms seconds samples culprit_tid "
    "origin start time duration stack_sources stack_binary stack_addr "
    "stack_offset";

// Counts from 1, and gives 0 for a word that is not there.
static int position_in(const char *list, Text name)
{
    Text rest = text_of(list);
    Text word;
    for (int position = 1; text_split(&rest, ' ', &word); position++)
        if (text_equal(word, name))
            return position;
    return 0;
}

// The usual rank is 0.
int importance_rank(Text name)
{
    int position = position_in(major, name);
    return position > 0 ? position - (int)sizeof major : position_in(minor, name);
}

bool importance_is_minor(int rank)
{
    return rank > 0;
}
