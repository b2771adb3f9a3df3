// The binaries of a simpleperf report and their symbols, spelled as the frames of a stack.
#ifndef SIMPLEPERF_SYMBOLS_H
#define SIMPLEPERF_SYMBOLS_H

#include "base/buffer.h"
#include "base/intern.h"
#include "base/map.h"

// It starts as {0}.
typedef struct {
    Intern texts;
    Map libraries; // by file: "libc.so`"
    Map symbols;   // by file and symbol
} SymbolTables;

// Takes a File message.
void symbols_add_file(SymbolTables *tables, Text message);

// Appends the frame of a CallChainEntry message, and returns its address in its file.
uint64_t symbols_append_frame(const SymbolTables *tables, Buffer *out, Text message);

void symbols_free(SymbolTables *tables);

#endif
