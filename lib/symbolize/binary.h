// A program or library that addresses are looked up in.
#ifndef SYMBOLIZE_BINARY_H
#define SYMBOLIZE_BINARY_H

#include "base/intern.h"

typedef struct {
    const char *operand, *path;
    uint64_t load_address;
    bool has_load;
    // binary_read_segments finds the rest. The addresses are those that it was linked for.
    const char *objdump; // one that can read it
    uint64_t base, code_start, code_end;
    bool is_dsym; // it only describes the code
} Binary;

// The file that BINARY[@LOAD_ADDRESS] means, also within an .app or .dSYM. `texts` keeps the path.
Binary binary_find(const char *operand, Intern *texts);

bool binary_is_file(const char *path);

// False unless it is an ELF or Mach-O binary of one architecture.
bool binary_read_segments(Binary *binary);

// The hexadecimal word after the first `label` in a line of objdump, or 0.
uint64_t binary_hex_after(Text line, const char *label);

#endif
