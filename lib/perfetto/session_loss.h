// Turns the counts of a recording that has ended into losses.
#ifndef PERFETTO_SESSION_LOSS_H
#define PERFETTO_SESSION_LOSS_H

#include "perfetto/session.h"

void session_report_losses(Losses *losses, const Session *session, bool was_cut);

#endif
