// tsvcmp: what changed between runs from before and runs from after, and whether it is noise.
#include "compare/comparison.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    ComparisonOptions comparison = {0};
    const char *alpha = NULL;
    const char *min_delta = NULL;
    bool checks = false;
    size_t old_count = 0;
    const CliOption options[] = {
        {'k', "key", "COLUMN,...", "the columns that name a row", .value = &comparison.key},
        {'m', "measure", "COLUMN,...", "the columns to compare", .value = &comparison.measures},
        {'b', "more-is-better", "COLUMN,...", "the measures of which less is worse",
         .value = &comparison.more_is_better},
        {'d', "min-delta", "PCT", "the least change that counts (0)", .value = &min_delta},
        {'a', "alpha", "P", "the greatest p-value that counts (0.05)", .value = &alpha},
        {'c', "check", NULL, "exit with status 3 if a measure is worse", .flag = &checks},
        {0, "vs", NULL, "separates the old runs from the new ones", .operands_before = &old_count},
        {0},
    };
    const Cli cli = {
        .name = "tsvcmp",
        .synopsis = "[-c] [-a P] [-d PCT] [-k COLUMN,...] [-m COLUMN,...] [-b COLUMN,...] "
                    "OLD... --vs NEW...",
        .summary = "Compare summaries from before and after a change, one file to a run.",
        .example = "tsvcmp before/*.frames.tsv --vs after/*.frames.tsv",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    if (old_count == 0 || old_count == files.count)
        fail_usage("give the old runs, then --vs, then the new runs");
    comparison.criteria = change_criteria(alpha, min_delta);

    ComparisonCounts counts = comparison_write(files, old_count, &comparison);
    tsv_finish();
    if (checks && counts.judged == 0)
        warning("nothing could be judged, so the check cannot fail; give at least %zu runs a side, "
                "with rows in common",
                change_runs_needed(&comparison.criteria));
    return checks && counts.worse > 0 ? STATUS_CHECK_FAILED : STATUS_DONE;
}
