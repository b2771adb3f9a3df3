// Samples added up by stack. What tells two frames apart depends on the view.
#ifndef STACK_PROFILE_H
#define STACK_PROFILE_H

#include "stack/calltree.h"
#include "stack/samples.h"

typedef enum {
    BY_FRAME,   // library and symbol
    BY_LINE,    // and source line
    BY_ADDRESS, // and address, for which only the leaf is kept
} Granularity;

// The texts are parts of cells, and are empty where the granularity is too coarse for them.
typedef struct {
    StackFrame frame;
    Text source, addr, offset, binary;
    bool is_focus;
} Location;

typedef struct {
    SampleReader *samples;
    Granularity granularity;
    Selector focus;
    CallTree tree; // `self` is the weight of the samples with that very stack
    ARRAY(Location) locations;
    Intern location_keys;
    Intern stacks; // the latest that recurred, which need not be split again
    ARRAY(uint32_t) node_of_stack;
    size_t stacks_size;
    bool has_stacks;
    Buffer key, location_key;
} Profile;

// Reads all the samples, and marks the locations that match `focus`, which may be NULL.
Profile profile_read(SampleReader *samples, Granularity granularity, const char *focus);

// Whether a frame is the focus, by its symbol or as library`symbol.
bool profile_matches(Selector *focus, Text frame);

int profile_compare_locations(const Location *a, const Location *b);

void profile_free(Profile *profile);

#endif
