// The units in which people read a quantity: milliseconds, and not nanoseconds.
#ifndef PLOT_UNITS_H
#define PLOT_UNITS_H

#include "base/buffer.h"

typedef struct {
    Text name; // a cell; empty for a plain number
    double divisor;
} ReadableUnit;

// For values in the unit that a table names in a cell, such as "ns" or "B".
ReadableUnit units_readable(Text unit);

// For the values of a column, such as avg_mw or dur.
ReadableUnit units_of_column(Text column);

// How many decimals give about four digits.
int units_decimals(double value);

// Appends a value with its unit, as in "12.34 ms".
void units_append(Buffer *out, double value, ReadableUnit unit);

#endif
