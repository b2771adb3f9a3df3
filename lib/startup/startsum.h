// Each app launch's time to initial and to full display.
#ifndef STARTUP_STARTSUM_H
#define STARTUP_STARTSUM_H

#include "tsv/reader.h"

// `process` is a PROCESS from the command line, or NULL for all.
void startsum_run(TsvReader *table, const char *process);

#endif
