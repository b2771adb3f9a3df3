// stack-annotate: a function's source lines or instructions, each with its share of the samples.
// annotate.c reads the samples, disassembly.c places them in the code, and listing.c writes it.
#ifndef SYMBOLIZE_ANNOTATE_H
#define SYMBOLIZE_ANNOTATE_H

#include "symbolize/symbolize.h"
#include "trace/source.h"

// An instruction, or the samples at an address. The address is as the binary was linked.
typedef struct {
    uint64_t address, function_end;
    Text text;
    SourceLine source;
    int64_t weight;
} Instruction;

// The caller sets the options, up to `symbolizer.uses_llvm`.
typedef struct {
    const char *symbol;
    const char *operand, *source_folder; // may be NULL
    bool lists_instructions, takes_all_states;
    Symbolizer symbolizer;
    ARRAY(Instruction) samples, code; // the heaviest sample first, and the code in order
    int64_t total_weight;
    Text unit;
} Annotation;

// Reads the samples, and writes the table.
void annotate(Annotation *annotation, Source *source);

// Does what `xct-symbolize BINARY |` in front of the program would.
void annotate_name_samples(const char *operand, bool uses_llvm);

// Adds the code of the sampled functions, with its lines and weights. False if it finds none.
bool annotate_disassemble(Annotation *annotation, Binary *binary);

void annotate_write_instructions(const Annotation *annotation);
void annotate_write_lines(const Annotation *annotation);

#endif
