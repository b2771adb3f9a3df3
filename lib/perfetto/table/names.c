#include "perfetto/table/names.h"

#include "base/format.h"
#include "tsv/escape.h"

Name names_add(Names *names, Text raw)
{
    if (raw.size == 0)
        return 0;
    if (tsv_is_plain(raw))
        return intern_add(&names->cells, raw) + 1;
    names->escaped.size = 0;
    tsv_escape(&names->escaped, raw);
    return intern_add(&names->cells, buffer_text(&names->escaped)) + 1;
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
