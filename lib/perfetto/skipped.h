// Names the data sources whose packets give no rows.
#ifndef PERFETTO_SKIPPED_H
#define PERFETTO_SKIPPED_H

#include "perfetto/wire/packet.h"
#include "storage/loss.h"

void skipped_note_packet(Losses *losses, const Packet *packet);

#endif
