// The folder of traces: a folder per build, and in it the files of each run.
//
//     scroll-03.pftrace                                        run scroll-03 of scroll
//     Feed_fling_iter003_2026-12-25-03-10-44.perfetto-trace    a run of Feed_fling
//     game-01.gpu-counter-value.xml, game-01.time-profile.xml  run game-01 of game
#ifndef NIGHTLY_TRACES_H
#define NIGHTLY_TRACES_H

#include "nightly/job.h"

// Adds the builds and their runs, and makes the last build the newest.
void traces_scan(NightlyJob *job);

// The size and time of a file, as text that changes when the file does.
const char *traces_stamp(NightlyJob *job, const char *path);

#endif
