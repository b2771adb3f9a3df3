// tsvcheck: a summary against budgets, as an exit status.
#include "compare/check.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *scenario = NULL;
    const CliOption options[] = {
        {'s', "scenario", "NAME", "leave out the budgets of other scenarios", .value = &scenario},
        {0},
    };
    const Cli cli = {
        .name = "tsvcheck",
        .synopsis = "[-s NAME] BUDGETS [FILE...]",
        .summary = "Check a summary against budgets, which are rows of: name measure min max.\n"
                   "The status is 3 if one is broken.",
        .example = "pftrace2tsv trace.pftrace | janksum | tsvcheck budgets.tsv",
        .options = options,
        .own_operands = 1,
    };
    Words operands = cli_parse(&cli, argc, argv);
    if (operands.count == 0)
        fail_usage("no budgets are named; give their file, as in 'tsvcheck budgets.tsv'");

    Budgets budgets = budgets_read(operands.items[0]);
    Sheet summary = sheet_read(tsv_open((Words){operands.items + 1, operands.count - 1}));
    size_t broken = check_write(&budgets, &summary, scenario);
    sheet_free(&summary);
    budgets_free(&budgets);
    tsv_finish();
    return broken > 0 ? STATUS_CHECK_FAILED : STATUS_DONE;
}
