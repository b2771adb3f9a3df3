// Tells the app's own code from that of Apple's systems and of Android.
//
// A stack gives only the file names of its libraries, so the platforms' are known by name.
// Instruments gives paths, which outrank names: xct2tsv writes that of each leaf's library, and
// lists the libraries of each stack that lie in the system's folders.
#ifndef STACK_OWN_H
#define STACK_OWN_H

#include "stack/frame.h"
#include "trace/row.h"

typedef struct {
    bool is_system, has_path;
} KnownLibrary;

// It starts as {0}.
typedef struct {
    Intern names, lists; // the second are those of the system's libraries that were learned
    ARRAY(KnownLibrary) libraries;
} OwnCode;

// Takes note of where the sample's libraries lie. It is best called for all samples first.
void own_learn(OwnCode *code, const SampleRow *sample);

bool own_is_frame(OwnCode *code, StackFrame frame);

// The innermost frame of the stack that is the app's own, or an empty text.
Text own_leaf(OwnCode *code, Text stack);

void own_free(OwnCode *code);

#endif
