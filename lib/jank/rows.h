// Each function takes the table's current row, of one kind, into the history and the frames.
#ifndef JANK_ROWS_H
#define JANK_ROWS_H

#include "jank/reading.h"

void jank_rows_take_state(JankReading *reading);
void jank_rows_take_slice(JankReading *reading);
void jank_rows_take_counter(JankReading *reading);
void jank_rows_take_sample(JankReading *reading);
void jank_rows_take_cpu(JankReading *reading);
void jank_rows_take_frame(JankReading *reading);

#endif
