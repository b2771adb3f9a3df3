// Other arrangements of a profile's stacks. Each replaces the profile's tree.
#ifndef STACK_RESHAPE_H
#define STACK_RESHAPE_H

#include "stack/profile.h"

// Drops the callers of the focus from each stack, and the stacks that do not hold it.
// Without a focus it does nothing.
void reshape_from_focus(Profile *profile);

// Drops the frames that are neither the app's own nor the focus. A stack that has no others
// becomes "(system)".
void reshape_without_system(Profile *profile);

// Merges the frames that differ only in their library.
void reshape_without_libraries(Profile *profile);

// Fills in each node's `total`.
void reshape_top_down(Profile *profile);

// Turns each stack over, so that it leads from its leaf, or from the focus, to the callers.
// It fills in `total`, and leaves `self` only at the top.
void reshape_bottom_up(Profile *profile);

#endif
