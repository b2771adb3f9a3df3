#include "tsv/selector.h"

#include <fnmatch.h>

#include "base/near.h"
#include "base/parse.h"
#include "tsv/escape.h"

Selector selector_make(const char *what, const char *pattern)
{
    Selector selector = {.what = what, .pattern = pattern};
    if (!pattern || !parse_int(text_of(pattern), &selector.id))
        selector.id = SELECTOR_NO_ID;
    return selector;
}

static const char *raw_name(Selector *selector, Text name)
{
    selector->raw_name.size = 0;
    tsv_unescape(&selector->raw_name, name);
    return buffer_string(&selector->raw_name);
}

// A name such as "-[View draw]" stands for itself, although it is a glob too.
static bool is_equal(Selector *selector, Text name)
{
    return text_is(name, selector->pattern) ||
           (name.size > 0 && memchr(name.data, '\\', name.size) &&
            strcmp(raw_name(selector, name), selector->pattern) == 0);
}

bool selector_is_glob(const Selector *selector)
{
    return selector->pattern && !selector->has_equal && strpbrk(selector->pattern, "*?[\\");
}

bool selector_prefer_equal(Selector *selector, Text name)
{
    if (!selector->pattern || selector->has_equal || !is_equal(selector, name))
        return false;
    bool was_glob = selector_is_glob(selector);
    selector->has_equal = true;
    for (size_t i = 0; i < selector->name_matches.count; i++)
        selector->name_matches.items[i] = is_equal(selector, selector->names.texts.items[i]);
    return was_glob;
}

// The '[' that opens an Objective-C method, as in "-[View *]", or NULL. It has a sign before it,
// and either starts the glob or has a space before its ']'.
static const char *method_bracket(const char *glob)
{
    for (const char *at = glob; (at = strchr(at, '[')); at++)
        if (at > glob && strchr("+-", at[-1]) && (at == glob + 1 || at[strcspn(at, " ]")] == ' '))
            return at;
    return NULL;
}

bool selector_glob_matches(const char *glob, const char *name)
{
    const char *bracket = method_bracket(glob);
    if (!bracket)
        return fnmatch(glob, name, 0) == 0;
    Buffer escaped = {0};
    buffer_printf(&escaped, "%.*s\\%s", (int)(bracket - glob), glob, bracket);
    bool matches = fnmatch(buffer_string(&escaped), name, 0) == 0;
    buffer_free(&escaped);
    return matches;
}

static bool matches_name(Selector *selector, Text name)
{
    return is_equal(selector, name) ||
           (!selector->has_equal &&
            selector_glob_matches(selector->pattern, raw_name(selector, name)));
}

bool selector_matches(Selector *selector, Text name, int64_t id)
{
    if (!selector->pattern)
        return true;
    uint32_t number = intern_add(&selector->names, name);
    if (number == selector->name_matches.count)
        ARRAY_PUSH(&selector->name_matches, matches_name(selector, name));
    bool matches =
        selector->name_matches.items[number] || (id != SELECTOR_NO_ID && id == selector->id);
    selector->has_matched |= matches;
    return matches;
}

bool selector_matches_once(Selector *selector, Text name)
{
    bool matches = !selector->pattern || matches_name(selector, name);
    selector->has_matched |= matches;
    return matches;
}

void selector_require_match(const Selector *selector)
{
    if (!selector->pattern || selector->has_matched)
        return;
    Buffer near = {0};
    near_names(&near, text_of(selector->pattern), selector->names.texts.items,
               selector->names.texts.count);
    if (near.size == 0)
        fail("no %s matches '%s', and the input names none; choose by number, or record names",
             selector->what, selector->pattern);
    fail("no %s matches '%s'; the nearest are: %s", selector->what, selector->pattern,
         buffer_string(&near));
}

void selector_free(Selector *selector)
{
    intern_free(&selector->names);
    free(selector->name_matches.items);
    buffer_free(&selector->raw_name);
}
