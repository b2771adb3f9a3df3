// A number as a person or a spreadsheet writes it, such as "1 234,5".
#ifndef TSV_NUMERAL_H
#define TSV_NUMERAL_H

#include "base/text.h"

// A number taken apart. Marks are what stands between runs of digits: '.', ',' or, for any
// kind of space and the apostrophe, ' '.
typedef struct {
    bool negative;
    Text runs[12];
    char marks[12]; // marks[N] follows runs[N]
    size_t run_count;
    Text exponent;
} Numeral;

// Cells have shown either decimal mark, as when one of them is a name such as "0,1".
enum { BOTH_MARKS = '?' };

// False if the text has too many marks to be a number.
bool numeral_parse(Text rest, Numeral *parts);

// Whether the first `count` runs are the groups of one whole number, as in 1,234,567.
bool numeral_has_groups(const Numeral *parts, size_t count);

// Whether the last of several runs could be decimals, and the mark before it.
bool numeral_may_have_decimals(const Numeral *parts);
char numeral_last_mark(const Numeral *parts);

// What is known of a table's decimal mark once `mark` has served as one.
char numeral_add_mark(char seen, char mark);

// What is known of a table's decimal mark after this cell, given what was `seen` (at first, 0).
char numeral_note_decimal_mark(char seen, Text cell, bool is_percent);

#endif
