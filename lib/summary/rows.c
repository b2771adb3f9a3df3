#include "summary/rows.h"

#include <unistd.h>

#include "base/file.h"
#include "import/table.h"
#include "table/subprocess.h"
#include "trace/print.h"
#include "tsv/writer.h"

Source *rows_demangled(Source *trace)
{
    int output = dup(STDOUT_FILENO);
    int table = file_open_temporary();
    dup2(table, STDOUT_FILENO);
    Columns columns = kinds_choose_columns(ONLY(SAMPLE) | ONLY(META), NULL);
    print_table(trace, ONLY(SAMPLE) | ONLY(META), &columns);
    tsv_finish();
    dup2(output, STDOUT_FILENO);
    Text rows = {.size = file_size(table)};
    Buffer bytes = {0};
    file_read_at(table, 0, buffer_reserve(&bytes, rows.size), rows.size);
    rows.data = bytes.data;
    if (text_contains(rows, "_Z") && subprocess_run(WORDS("c++filt", "-n"), rows, &bytes, false))
        fail("cannot run c++filt; install binutils");
    Input *input = input_from_text("the trace", bytes.size ? buffer_text(&bytes) : rows);
    return table_source_open(tsv_open_input(input, (Words){0}, NULL));
}
