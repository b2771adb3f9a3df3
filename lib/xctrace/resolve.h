// Turns the elements of a row into values, and resolves their refs.
#ifndef XCTRACE_RESOLVE_H
#define XCTRACE_RESOLVE_H

#include "xctrace/value.h"

void resolve_init(Values *values, const Record *record, bool prefers_fmt);
void resolve_free(Values *values);

// Fills `cells`, and keeps every value in the row that has an id.
void resolve_row(Values *values, const Element *row);

// Whether the value of an element with this tag, a text and no child is that text.
bool resolve_is_plain(const Values *values, uint32_t tag);

#endif
