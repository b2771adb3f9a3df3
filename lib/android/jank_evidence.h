// Puts a frame's verdict into one sentence with its numbers, fit for a bug report.
#ifndef ANDROID_JANK_EVIDENCE_H
#define ANDROID_JANK_EVIDENCE_H

#include "android/jank_verdict.h"

// Appends it as a cell.
void jank_evidence_append(Buffer *out, Engine *engine, const JudgedFrame *late);

#endif
