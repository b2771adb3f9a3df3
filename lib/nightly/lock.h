// One job at a time in an output folder.
#ifndef NIGHTLY_LOCK_H
#define NIGHTLY_LOCK_H

#include "nightly/job.h"

// Waits for the folder, and then becomes the command. The system ends the lock with that process,
// however it ends.
_Noreturn void lock_and_run(NightlyJob *job, Words command);

#endif
