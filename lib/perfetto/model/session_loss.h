// Turns the counts of a recording that has ended into losses.
#ifndef PERFETTO_MODEL_SESSION_LOSS_H
#define PERFETTO_MODEL_SESSION_LOSS_H

#include "perfetto/model/session.h"

void session_report_losses(Trace *trace, const Session *session, bool was_cut);

#endif
