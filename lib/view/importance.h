// Which columns a narrow screen keeps.
#ifndef VIEW_IMPORTANCE_H
#define VIEW_IMPORTANCE_H

#include "base/text.h"

// A column with a lower rank is kept sooner. One that the filters do not write has the usual rank.
int importance_rank(Text name);

// Whether a column of that rank matters less than the ends of long names do.
bool importance_is_minor(int rank);

#endif
