// The tables of jankblame and janksum. Each reads a trace's table from `files`, and writes one.
#ifndef JANK_TABLES_H
#define JANK_TABLES_H

#include "base/cli.h"

// `process` is a PROCESS or NULL, and `every_ns` an interval or 0.
void jank_write_late_frames(Words files, const char *process);
void jank_write_causes(Words files, const char *process, int64_t every_ns);
void jank_write_slices(Words files, const char *process, int64_t frame);
void jank_write_summary(Words files, const char *process, int64_t every_ns);
void jank_write_frames(Words files, const char *process);

#endif
