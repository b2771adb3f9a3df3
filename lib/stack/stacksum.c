#include "stack/stacksum.h"

#include "stack/reshape.h"
#include "stack/views.h"

static void write_profile(SampleReader *samples, const StacksumOptions *options)
{
    StacksumView view = options->view;
    Granularity granularity = view == STACKSUM_LINES   ? BY_LINE
                              : view == STACKSUM_ADDRS ? BY_ADDRESS
                                                       : BY_FRAME;
    Profile profile = profile_read(samples, granularity, options->focus);
    if (view == STACKSUM_CALLERS) {
        reshape_bottom_up(&profile);
    } else {
        reshape_from_focus(&profile);
        if (view == STACKSUM_FOLDED)
            reshape_without_libraries(&profile);
        reshape_top_down(&profile);
    }
    if (view == STACKSUM_FOLDED)
        view_folded(&profile);
    else if (view == STACKSUM_TREE || view == STACKSUM_CALLERS)
        view_outline(&profile, options->min_pct);
    else
        view_flat(&profile, options->min_pct);
    profile_free(&profile);
}

void stacksum_run(Source *source, StacksumOptions options)
{
    options.samples.lists_samples = options.view == STACKSUM_CHART;
    SampleReader samples = samples_open(source, options.samples);
    if (options.view == STACKSUM_CHART)
        view_chart(&samples, options.focus);
    else
        write_profile(&samples, &options);
    samples_close(&samples);
}
