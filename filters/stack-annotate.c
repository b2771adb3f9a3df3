// stack-annotate: a function's source lines or instructions, each with its share of the samples.
#include <sys/stat.h>

#include "import/import.h"
#include "symbolize/annotate.h"
#include "tsv/writer.h"

static const char *take_last(Words values)
{
    const char *last = values.count ? values.items[values.count - 1] : NULL;
    free(values.items);
    return last;
}

int main(int argc, char **argv)
{
    Annotation job = {0};
    Words binaries = {0};
    Words folders = {0};
    const CliOption known[] = {
        {'a', "assembly", NULL, "list its instructions instead", .flag = &job.lists_instructions},
        {'b', "binary", "BINARY[@LOAD_ADDRESS]",
         "the function's binary; the one that the samples name", .values = &binaries},
        {'s', "sources", "FOLDER", "where the source files are now, if they have moved",
         .values = &folders},
        {0, "all-states", NULL, "take threads that are not running too",
         .flag = &job.takes_all_states},
        {0, "llvm", NULL, "ask llvm-symbolizer even on a Mac, as Android's libraries need",
         .flag = &job.symbolizer.uses_llvm},
        {0},
    };
    const Cli cli = {
        .name = "stack-annotate",
        .synopsis = "[-a] [-b BINARY[@LOAD_ADDRESS]] [-s FOLDER] [--all-states] [--llvm] SYMBOL",
        .summary = "Reads samples from stdin, and lists the source lines of the function SYMBOL "
                   "with their shares.",
        .example = "xct-export app.trace time-profile | xct2tsv | stack-annotate 'Physics::step*'",
        .options = known,
        .own_operands = SIZE_MAX,
    };
    // An Objective-C method such as "-[View draw]" is no option, so getopt sees it without the '-'.
    const char *method = NULL;
    for (int i = 1; i < argc && !method; i++)
        if (text_starts_with(text_of(argv[i]), "-["))
            method = argv[i]++;
    Words operands = cli_parse(&cli, argc, argv);
    if (operands.count > 1)
        fail_usage("'%s' is one word too many; quote the symbol, and pipe the table",
                   operands.items[1]);
    if (operands.count == 0)
        fail_usage("name a function; stacksum lists them");
    job.symbol = method ? method : operands.items[0];
    job.operand = take_last(binaries);
    job.source_folder = take_last(folders);
    struct stat status;
    if (job.source_folder && (stat(job.source_folder, &status) != 0 || !S_ISDIR(status.st_mode)))
        fail("%s is no folder; give -s that of the sources", job.source_folder);
    if (job.operand)
        annotate_name_samples(job.operand, job.symbolizer.uses_llvm);
    Source *source = import_open((Words){0});
    annotate(&job, source);
    source_close(source);
    return tsv_finish();
}
