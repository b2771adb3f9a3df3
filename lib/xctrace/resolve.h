// Turns the elements of a row into values, and resolves their refs.
#ifndef XCTRACE_RESOLVE_H
#define XCTRACE_RESOLVE_H

#include "xctrace/value.h"

void resolve_init(Values *values, const Record *record, bool prefers_fmt);
void resolve_free(Values *values);

// Fills `cells`, and keeps every value in the row that has an id.
void resolve_row(Values *values, const Element *row);

#endif
