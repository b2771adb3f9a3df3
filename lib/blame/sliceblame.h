// The tables of sliceblame.
#ifndef BLAME_SLICEBLAME_H
#define BLAME_SLICEBLAME_H

#include "blame/instances.h"
#include "blame/rows.h"

#define SLICEBLAME_WINDOW_COLUMNS "process thread window count "
#define SLICEBLAME_COLUMNS SLICEBLAME_WINDOW_COLUMNS BLAME_COLUMNS

void sliceblame_write_sums(Engine *engine, InstanceChoice choice, BlameGrouping grouping);
void sliceblame_write_stacks(Engine *engine, InstanceChoice choice);

// A row for each instance, with a verdict against the others.
void sliceblame_write_each(Engine *engine, InstanceChoice choice);

#endif
