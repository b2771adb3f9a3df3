// stackname: lists the addresses in a table's stacks, or puts names in their place.
#include "stack/stackname.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    Words binaries = {0};
    const char *names = NULL;
    const CliOption known[] = {
        {'b', "binary", "BINARY", "list the addresses to look up in PATH or PATH@0xLOAD_ADDRESS",
         .values = &binaries},
        {'n', "names", "NAMES", "copy the table, with the symbols that this one gives",
         .value = &names},
        {0},
    };
    const Cli cli = {
        .name = "stackname",
        .synopsis = "-b BINARY... | -n NAMES [FILE...]",
        .summary = "Lists the addresses in a table's stacks, or puts names in their place.\n"
                   "xct-symbolize runs it before and after a symbolizer.",
        .example = "xct2tsv time-sample.xml | stackname -n names.tsv | stacksum",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    if ((binaries.count > 0) == (names != NULL))
        fail_usage("give either --binary to list addresses, or --names to name them");

    TsvReader *table = tsv_open(files);
    if (names)
        stackname_apply(table, names);
    else
        stackname_list(table, binaries);
    tsv_close(table);
    free(binaries.items);
    return tsv_finish();
}
