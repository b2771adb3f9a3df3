#include "base/near.h"

#include <ctype.h>

enum { NAMES_SHOWN = 5, LETTERS_COMPARED = 64, LETTERS_SHOWN = 120 };

typedef struct {
    Text name;
    size_t distance;
} Suggestion;

// The fewest edits that turn `typed` into some part of `name`, case aside.
static size_t distance_within(Text typed, Text name)
{
    size_t edits[LETTERS_COMPARED + 1];
    for (size_t i = 0; i <= typed.size; i++)
        edits[i] = i;
    size_t least = typed.size;
    for (size_t at = 0; at < name.size; at++) {
        size_t diagonal = 0;
        for (size_t i = 1; i <= typed.size; i++) {
            bool same =
                tolower((unsigned char)typed.data[i - 1]) == tolower((unsigned char)name.data[at]);
            size_t replaced = diagonal + !same;
            diagonal = edits[i];
            edits[i] = MIN(replaced, MIN(edits[i], edits[i - 1]) + 1);
        }
        least = MIN(least, edits[typed.size]);
    }
    return least;
}

static int nearest_first(const void *left, const void *right)
{
    const Suggestion *a = left;
    const Suggestion *b = right;
    if (a->distance != b->distance)
        return COMPARE(a->distance, b->distance);
    return a->name.size != b->name.size ? COMPARE(a->name.size, b->name.size)
                                        : text_compare(a->name, b->name);
}

void near_names(Buffer *out, Text typed, const Text *names, size_t count)
{
    ARRAY(Suggestion) suggestions = {0};
    typed = text_head(typed, LETTERS_COMPARED);
    for (size_t i = 0; i < count; i++) {
        Text name = text_head(names[i], LETTERS_SHOWN);
        if (name.size > 0)
            ARRAY_PUSH(&suggestions, (Suggestion){name, distance_within(typed, name)});
    }
    ARRAY_SORT(&suggestions, nearest_first);
    for (size_t i = 0; i < MIN(suggestions.count, NAMES_SHOWN); i++)
        buffer_append_listed(out, suggestions.items[i].name);
    free(suggestions.items);
}

bool near_is_typo(Text a, Text b)
{
    size_t slips = a.size < 8 ? 1 : 2;
    a = text_head(a, LETTERS_COMPARED);
    b = text_head(b, LETTERS_COMPARED);
    return distance_within(a, b) <= slips && distance_within(b, a) <= slips;
}
