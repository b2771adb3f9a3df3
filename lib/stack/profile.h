// Samples added up by stack. What tells two frames apart depends on the view.
#ifndef STACK_PROFILE_H
#define STACK_PROFILE_H

#include "stack/calltree.h"
#include "stack/own.h"
#include "stack/samples.h"

typedef enum {
    BY_FRAME,   // library and symbol
    BY_LINE,    // and source line
    BY_ADDRESS, // and address, for which only the leaf is kept
} Granularity;

// The texts are parts of cells, and are empty where the granularity is too coarse for them.
typedef struct {
    Text name; // the frame, unsplit
    StackFrame frame;
    Text source, addr, offset, binary;
    bool is_focus;
} Location;

typedef struct {
    Granularity granularity;
    const char *focus; // a symbol or glob, or NULL
    bool demangles, keeps_only_own;
    bool keeps_numbers; // in the names of slices
} ProfileOptions;

typedef struct {
    SampleReader *samples;
    ProfileOptions options;
    CallTree tree; // `self` is the weight of the samples with that very stack
    ARRAY(Location) locations;
    Intern location_keys;
    OwnCode own;
} Profile;

// Reads all the samples, and marks the locations that match the focus.
Profile profile_read(SampleReader *samples, ProfileOptions options);

// A key is a frame, and then the location's other texts that the granularity has, after tabs.
uint32_t profile_add_location(Profile *profile, Text key);

// What the focus is held against: the frame's symbol, or library`symbol if it was typed so.
Text profile_focus_name(const Selector *focus, Text frame);

int profile_compare_locations(const Location *a, const Location *b);

void profile_free(Profile *profile);

#endif
