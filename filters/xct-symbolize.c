// xct-symbolize: names the addresses in a table's stacks.
#include "symbolize/symbolize.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    bool uses_llvm = false;
    const CliOption known[] = {
        {0, "llvm", NULL, "ask llvm-symbolizer even on a Mac, as Android's libraries need",
         .flag = &uses_llvm},
        {0},
    };
    const Cli cli = {
        .name = "xct-symbolize",
        .synopsis = "[--llvm] BINARY[@LOAD_ADDRESS]...",
        .summary = "Copies a table from stdin, with names and source lines for the addresses in "
                   "its stacks.\n"
                   "It asks atos on a Mac, and llvm-symbolizer elsewhere. BINARY may be an .app or "
                   "a .dSYM.",
        .example = "xct-export app.trace time-sample | xct2tsv | xct-symbolize "
                   "App.dSYM@0x104f00000 | stacksum",
        .options = known,
        .own_operands = SIZE_MAX,
    };
    Words binaries = cli_parse(&cli, argc, argv);
    if (binaries.count == 0)
        fail_usage("name a binary, such as App.dSYM@0x104f00000");
    symbolize_stdin(binaries, uses_llvm);
    return tsv_finish();
}
