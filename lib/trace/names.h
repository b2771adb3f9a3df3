// Texts that many rows share. Each is escaped once, and known by its number from then on.
#ifndef TRACE_NAMES_H
#define TRACE_NAMES_H

#include "base/buffer.h"
#include "base/intern.h"

// 0 is the empty text.
typedef uint32_t Name;

typedef struct {
    Intern cells;
    Buffer raw, escaped;
} Names;

Name names_add(Names *names, Text raw);
Name names_add_cell(Names *names, Text cell); // already escaped
Name names_number(Names *names, int64_t number);

// 0 if it was never added.
Name names_find_cell(const Names *names, Text cell);

// The name that is these three texts, one after the other.
Name names_join(Names *names, const char *before, Text middle, const char *after);

// It has a terminator, and lasts until names_free.
static inline Text names_cell(const Names *names, Name name)
{
    return name ? intern_text(&names->cells, name - 1) : TEXT("");
}

void names_free(Names *names);

#endif
