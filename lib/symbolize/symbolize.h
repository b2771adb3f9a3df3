// Puts names in place of the addresses in a table's stacks. lookups.c finds the addresses,
// symbolizer.c asks atos or llvm-symbolizer about them, and naming.c copies the table.
#ifndef SYMBOLIZE_SYMBOLIZE_H
#define SYMBOLIZE_SYMBOLIZE_H

#include "stack/frame.h"
#include "symbolize/binary.h"
#include "tsv/stack_columns.h"

// A frame of a row. It is wanted if it lacks a name or a source line, and has an address.
typedef struct {
    StackFrame frame;
    Text whole, source; // as they stand in the row
    uint64_t address;
    bool is_leaf, lacks_name, is_wanted;
} Site;

// What is to be found out about a wanted site.
typedef struct {
    Text library;                     // as the table has it
    uint64_t address, lookup_address; // the latter is within the instruction
    bool is_leaf, is_profiled;
    Text symbol; // raw, and empty until it is found
    SourceLine source;
    uint32_t binary; // the one that named it
} Lookup;

typedef struct {
    uint64_t address;
    bool is_known, varies;
} LoadAddress;

// It starts as {0}, or with `uses_llvm`.
typedef struct {
    bool uses_llvm; // even where there is atos
    ARRAY(Binary) binaries;
    ARRAY(Lookup) lookups;
    Intern keys, texts;       // the keys number the lookups
    ARRAY(LoadAddress) loads; // as the table shows them, by the library's number in `texts`
    bool is_perfetto;         // whose addresses in a library are exact, and as it was linked
    ARRAY(StackColumns) columns;
    ARRAY(Site) sites;
    Buffer scratch;
} Symbolizer;

Text symbolize_keep(Symbolizer *symbolizer, Text text);
Text symbolize_keep_unescaped(Symbolizer *symbolizer, Text cell);

// Opens the table and finds its columns of stacks.
TsvReader *symbolize_open(Symbolizer *symbolizer, Words files);

// Replaces the sites with the frames of the row's stack, from root to leaf.
void symbolize_read_sites(Symbolizer *symbolizer, const TsvReader *table,
                          const StackColumns *column);

// A key that is equal for sites with the same name and line. It is kept in `scratch`.
Text symbolize_key(Symbolizer *symbolizer, Text library, uint64_t address, Text role);

static inline Text symbolize_role(bool is_leaf)
{
    return is_leaf ? TEXT("leaf") : TEXT("caller");
}

// Adds the table's lookups, and gives the binaries the load addresses that it shows.
void symbolize_find_lookups(Symbolizer *symbolizer, Words files);
bool symbolize_may_hold(Symbolizer *symbolizer, const Binary *binary, const Lookup *lookup);

// stackname -b. An operand is PATH or PATH@0xLOAD_ADDRESS, and is not opened.
void symbolize_write_lookups(Symbolizer *symbolizer, Words files, Words operands);

// Names the lookups that the binary may hold. False after a fault; `report` is fail or warning.
bool symbolize_ask(Symbolizer *symbolizer, Binary *binary, void (*report)(const char *format, ...));

// Adds lookups with their names from the table of stackname -n.
void symbolize_read_names(Symbolizer *symbolizer, const char *path);

void symbolize_copy_table(Symbolizer *symbolizer, Words files);

// xct-symbolize: all of these steps, for the table on stdin.
void symbolize_stdin(Words operands, bool uses_llvm);

void symbolize_free(Symbolizer *symbolizer);

#endif
