// The slices that -s chooses: by their name, by their folded name with or without a last " *", or
// else by a glob.
#ifndef TIMELINE_SLICE_CHOICE_H
#define TIMELINE_SLICE_CHOICE_H

#include "timeline/slices.h"
#include "tsv/selector.h"

typedef struct {
    Timeline *timeline;
    Selector selector;
    Name folded;             // what the choice folds to
    ARRAY(uint8_t) patterns; // what is known of each, by Name
} SliceChoice;

// A NULL `slice` chooses all.
SliceChoice slice_choice_make(Timeline *timeline, const char *slice);

bool slice_choice_has(SliceChoice *choice, const Slice *slice);

// Fails, with near names, if none of the slices that it was shown was chosen.
void slice_choice_finish(SliceChoice *choice);

#endif
