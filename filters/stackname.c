// stackname: lists the addresses in a table's stacks, or puts names in their place.
#include "symbolize/symbolize.h"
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
                   "These are the steps of xct-symbolize before and after its symbolizer.",
        .example = "xct2tsv time-sample.xml | stackname -n names.tsv | stacksum",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    if ((binaries.count > 0) == (names != NULL))
        fail_usage("give either --binary to list addresses, or --names to name them");

    Symbolizer symbolizer = {0};
    if (names) {
        symbolize_read_names(&symbolizer, names);
        symbolize_copy_table(&symbolizer, files);
    } else {
        symbolize_write_lookups(&symbolizer, files, binaries);
    }
    symbolize_free(&symbolizer);
    free(binaries.items);
    return tsv_finish();
}
