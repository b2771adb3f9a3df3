// Some rows of a sheet, by their numbers. A choice ends with free(choice.items).
#ifndef TABLE_CHOICE_H
#define TABLE_CHOICE_H

#include "table/sheet.h"

typedef ARRAY(size_t) Choice;

// Whether a cell is the glob itself, or matches it.
bool choice_matches(Text glob, Text cell);

// Whether a cell holds this raw text.
bool choice_is(Text cell, const char *raw);

Choice choice_all(const Sheet *sheet);

// Narrows the choice to the rows whose cell is that text, or one of these words.
void choice_where_is(Choice *choice, const Sheet *sheet, const char *column, Text cell);
void choice_where_in(Choice *choice, const Sheet *sheet, const char *column, const char *words);

// Largest first and empty last. Equal rows keep their order.
void choice_sort(Choice *choice, const Sheet *sheet, const char *measure);

// Removes the other rows from the sheet, and frees the choice, which is in the sheet's order.
void choice_keep(Choice *choice, Sheet *sheet);

// Keeps the rows whose cell matches the glob, or a COLUMN=GLOB that a person typed.
void choice_keep_matching(Sheet *sheet, const char *column, Text glob);
void choice_keep_where(Sheet *sheet, const char *condition);

#endif
