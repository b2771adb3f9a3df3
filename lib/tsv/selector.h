// A PROCESS, THREAD or SLICE from the command line: a name, a glob, or a pid or tid.
#ifndef TSV_SELECTOR_H
#define TSV_SELECTOR_H

#include "base/buffer.h"
#include "base/intern.h"

enum { SELECTOR_NO_ID = -1 };

typedef struct {
    const char *what, *pattern;
    int64_t id;
    bool has_matched, has_equal;
    Intern names;
    ARRAY(bool) name_matches;
    Buffer raw_name;
} Selector;

// `what` is "process" or the like, for the message. A NULL pattern matches everything.
Selector selector_make(const char *what, const char *pattern);

// Call it with each name first, where all are known: if one equals the pattern, that is no glob.
// Returns whether it was one until now, in which case its earlier matches are void.
bool selector_prefer_equal(Selector *selector, Text name);

// Whether it may still match a name that it does not equal.
bool selector_is_glob(const Selector *selector);

// `name` is a cell. Each distinct name is held against the glob once.
bool selector_matches(Selector *selector, Text name, int64_t id);

// The same for a name that may never come again, which is not kept.
bool selector_matches_once(Selector *selector, Text name);

// As fnmatch, except that the brackets of an Objective-C method stand for themselves.
bool selector_glob_matches(const char *glob, const char *name);

// Fails, with the nearest of the names that it was shown, if none matched.
void selector_require_match(const Selector *selector);

void selector_free(Selector *selector);

#endif
