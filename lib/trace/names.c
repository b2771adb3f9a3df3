#include "trace/names.h"

#include "base/format.h"
#include "tsv/escape.h"

Name names_add_cell(Names *names, Text cell)
{
    return cell.size ? intern_add(&names->cells, cell) + 1 : 0;
}

Name names_find_cell(const Names *names, Text cell)
{
    return intern_find(&names->cells, cell) + 1;
}

Name names_add(Names *names, Text raw)
{
    if (tsv_is_plain(raw))
        return names_add_cell(names, raw);
    names->escaped.size = 0;
    tsv_escape(&names->escaped, raw);
    return names_add_cell(names, buffer_text(&names->escaped));
}

Name names_number(Names *names, int64_t number)
{
    char digits[FORMAT_ROOM];
    return names_add(names, (Text){digits, (size_t)(format_int(digits, number) - digits)});
}

Name names_join(Names *names, const char *before, Text middle, const char *after)
{
    names->raw.size = 0;
    buffer_append(&names->raw, text_of(before));
    buffer_append(&names->raw, middle);
    buffer_append(&names->raw, text_of(after));
    return names_add(names, buffer_text(&names->raw));
}

void names_free(Names *names)
{
    intern_free(&names->cells);
    buffer_free(&names->raw);
    buffer_free(&names->escaped);
}
