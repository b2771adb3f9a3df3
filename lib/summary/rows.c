#include "summary/rows.h"

#include <unistd.h>

#include "base/file.h"
#include "summary/exports.h"
#include "table/subprocess.h"
#include "trace/print.h"
#include "tsv/writer.h"

static int convert(Source *source, Kinds kinds, const char *export)
{
    int output = dup(STDOUT_FILENO);
    int table = file_open_temporary();
    dup2(table, STDOUT_FILENO);
    Columns columns = kinds_choose_columns(kinds, NULL);
    if (source)
        print_table(source, kinds, &columns);
    else
        exports_write_table(export);
    tsv_finish();
    dup2(output, STDOUT_FILENO);
    return table;
}

TsvReader *rows_as_table(const SummaryInput *input, Kinds kinds)
{
    if (!input->source)
        return tsv_open_temporary(convert(NULL, 0, input->exports.items[0]), "the export");
    int table = convert(input->source, kinds | ONLY(META), NULL);
    Text rows = {.size = file_size(table)};
    Buffer bytes = {0};
    file_read_at(table, 0, buffer_reserve(&bytes, rows.size), rows.size);
    rows.data = bytes.data;
    if (text_contains(rows, "_Z") && subprocess_run(WORDS("c++filt", "-n"), rows, &bytes, false))
        fail("cannot run c++filt; install binutils");
    return tsv_open_input(input_from_text("the trace", bytes.size ? buffer_text(&bytes) : rows),
                          (Words){0});
}

const char *rows_on_stdin(const char *export)
{
    dup2(convert(NULL, 0, export), STDIN_FILENO);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    return "-";
}
