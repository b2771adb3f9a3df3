// Finds the hottest of the app's own functions in each of many sets of samples.
#ifndef APPLE_HOTSPOTS_H
#define APPLE_HOTSPOTS_H

#include "apple/recording.h"
#include "base/keyed.h"
#include "stack/own.h"
#include "tsv/stack_columns.h"

// The texts are cells, and may be empty.
typedef struct {
    Text function; // each sample counts for the innermost function of the app in its stack
    Text leaf;     // the frame that most of its samples end in, unless it is that function's
    double weight, leaf_weight, total_weight;
} Hotspot;

#define HOTSPOT_NONE ((Hotspot){TEXT(""), TEXT(""), 0, 0, 0})

typedef struct {
    struct {
        Hotspot *hotspot;
        uint32_t stack, unused;
    } key;
    double weight;
} StackWeight;

typedef struct {
    const Cursor *row;
    StackColumns columns;
    OwnCode code;
    Intern stacks;
    KEYED(StackWeight) weights;
} Hotspots;

// `row` reads a profile.
Hotspots hotspots_open(const Cursor *row);

// Call it at every row, since any may show whose a library is.
void hotspots_learn(Hotspots *hotspots);

// Adds the row to a set. The hotspot stays where it is until hotspots_finish fills it in.
void hotspots_add(Hotspots *hotspots, Hotspot *hotspot, int64_t weight);
void hotspots_finish(Hotspots *hotspots, AppleRecording *recording);

// Appends "function > library`leaf", or as much of that as is known.
void hotspot_append(Buffer *out, const Hotspot *hotspot);

#endif
