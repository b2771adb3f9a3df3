// Puts a verdict into one sentence with its numbers, fit for a bug report.
#ifndef JANK_EVIDENCE_H
#define JANK_EVIDENCE_H

#include "jank/verdict.h"

// Appends it as a cell.
void jank_evidence_write(Buffer *out, const JankCase *late, const JankVerdict *verdict);

#endif
