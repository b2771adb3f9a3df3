#include "import/exports.h"

#include "base/decompress.h"
#include "base/sniff.h"
#include "xctrace/export.h"

enum { HEAD_SIZE = 4096 };

bool exports_include(const char *path)
{
    Text name = text_of(path);
    return text_ends_with(name, ".xml") || text_ends_with(name, ".xml.gz") ||
           text_ends_with(name, ".xml.zst");
}

void exports_read_through(const char *path)
{
    Input *input = decompress_if_packed(input_open(path));
    Input *table = export_open(input, (Words){0}, (ExportOptions){0});
    while (export_next_lines(table).size > 0)
        continue;
    input_close(table);
}

char *exports_schema(const char *path)
{
    Input *input = decompress_if_packed(input_open(path));
    Text name = sniff(input) == FORMAT_XCTRACE_TOC ? TEXT("toc") : text_of(path);
    for (Text part, rest = name; text_split(&rest, '.', &part) && !text_is(part, "xml");)
        name = part;
    Text head = input_peek(input, HEAD_SIZE);
    head = text_from(head, text_find(head, "<schema name=\""));
    if (text_skip(&head, "<schema name=\""))
        text_split(&head, '"', &name);
    char *schema = text_copy(name);
    input_close(input);
    return schema;
}
