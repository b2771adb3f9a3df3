// The order in which people expect names: "build-9" before "build-10".
#ifndef TABLE_NATURAL_H
#define TABLE_NATURAL_H

#include "base/text.h"

// Byte order, but runs of digits go by their value. Only equal texts give 0.
int natural_compare(Text a, Text b);

#endif
