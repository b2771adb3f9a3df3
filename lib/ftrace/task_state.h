// The state in which a thread leaves a CPU, as letters.
#ifndef FTRACE_TASK_STATE_H
#define FTRACE_TASK_STATE_H

#include "storage/row_spool.h"

#define KERNEL_VERSION(major, minor) ((major) << 16 | (minor))

// The bits mean what that kernel says; an unknown one (0) is taken for 4.4.
TaskState task_state_decode(uint16_t bits, int32_t kernel_version);

// From ftrace's text, such as "D|K".
TaskState task_state_parse(Text text);

#endif
