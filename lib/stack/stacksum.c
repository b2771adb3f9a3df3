#include "stack/stacksum.h"

#include "stack/formats.h"
#include "stack/reshape.h"
#include "stack/views.h"

static void write_profile(SampleReader *samples, StacksumOptions options)
{
    StacksumView view = options.view;
    bool has_lines = view == STACKSUM_LINES || options.format == STACKSUM_PPROF;
    options.profile.granularity = has_lines                ? BY_LINE
                                  : view == STACKSUM_ADDRS ? BY_ADDRESS
                                                           : BY_FRAME;
    Profile profile = profile_read(samples, options.profile);
    if (options.profile.keeps_only_own)
        reshape_without_system(&profile);
    if (view == STACKSUM_CALLERS) {
        reshape_bottom_up(&profile);
    } else {
        reshape_from_focus(&profile);
        if (view == STACKSUM_FOLDED)
            reshape_without_libraries(&profile);
        reshape_top_down(&profile);
    }
    if (options.format != STACKSUM_TSV)
        (options.format == STACKSUM_PPROF ? pprof_write : speedscope_write)(&profile);
    else if (view == STACKSUM_FOLDED)
        view_folded(&profile);
    else if (view == STACKSUM_TREE || view == STACKSUM_CALLERS)
        view_outline(&profile, options.min_pct);
    else
        view_flat(&profile, options.min_pct);
    profile_free(&profile);
}

void stacksum_run(Source *source, StacksumOptions options)
{
    options.samples.lists_samples = options.view == STACKSUM_CHART;
    SampleReader samples = samples_open(source, options.samples);
    if (options.view == STACKSUM_CHART)
        view_chart(&samples, options.profile);
    else
        write_profile(&samples, options);
    samples_close(&samples);
}
