// Reads the plain rows that xctrace writes, many times faster than libxml2 does.
// It reports no errors: a row that is unusual, malformed or incomplete is left to libxml2.
#ifndef XCTRACE_SCANNER_H
#define XCTRACE_SCANNER_H

#include "xctrace/record.h"

enum { SCANNER_GUESSES = 64 };

// A name that a row had at some position, and that the next row is likely to have there.
typedef struct {
    Text text;
    uint32_t name;
} NameGuess;

// It starts as {.record = record}.
typedef struct {
    Record *record;
    uint64_t line; // of the first unread byte
    NameGuess guesses[SCANNER_GUESSES];
    Buffer decoded;
} Scanner;

// Fills the record with the element at `bytes`, after any white space, and returns its end.
// NULL leaves that element to libxml2. The bytes end in RECORD_PADDING zeros.
const char *scanner_read(Scanner *scanner, const char *bytes);

void scanner_free(Scanner *scanner);

#endif
