// Reads a stack in each way that Xcode has written one. The children show which it is:
//
//     before 14.3    <text-addresses> fragments, with the leaf's name in the fmt
//     from 14.3      <frame> elements, each with its <binary> and <source>
//     26.4 to 26.6   a <tagged-backtrace> around such a <backtrace>
//     27             a <tagged-backtrace> with the frames directly in it
//     kperf-bt       the callers in <text-addresses>, and then the leaf in <text-address>
//
// The children of each element that is passed here have been read.
#ifndef XCTRACE_BACKTRACE_H
#define XCTRACE_BACKTRACE_H

#include "xctrace/value.h"

enum { BACKTRACE_MAX_FRAMES = 100000, BACKTRACE_MAX_PATH_SIZE = 4096 };

// A stack that refers to another copies its frames. To keep memory in proportion to the input,
// all stacks may copy the first allowance, plus the mean for each stack.
enum { BACKTRACE_FIRST_ALLOWANCE = 4000000, BACKTRACE_MAX_MEAN_FRAMES = 1000 };

bool backtrace_is_type(Text type);

Value backtrace_read(Values *values, const Element *element);
Value backtrace_read_frame(Values *values, const Element *element);
Value backtrace_read_binary(Values *values, const Element *element);

_Noreturn void backtrace_fail_dialect(const Record *record, const Element *element);

#endif
