// What the name of a file says:
//
//     scroll-03.pftrace                                        run scroll-03 of scroll
//     Feed_fling_iter003_2026-12-25-03-10-44.perfetto-trace    a run of Feed_fling
//     game-01.gpu-counter-value.xml, game-01.time-profile.xml  run game-01 of game
#ifndef NIGHTLY_FILE_NAMES_H
#define NIGHTLY_FILE_NAMES_H

#include "base/text.h"

// Empty if the file is no trace or export.
Text file_names_run(Text file);

Text file_names_scenario(Text run);

// Whether it is the table of contents of an Instruments recording.
bool file_names_toc(Text file);

#endif
