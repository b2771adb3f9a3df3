// The samples of a CPU profile.
#ifndef PERFETTO_PACKETS_PROFILE_H
#define PERFETTO_PACKETS_PROFILE_H

#include "perfetto/packets/stacks.h"

void profile_tokenize_sample(StackParser *stacks, const Token *token);
void profile_parse_sample(StackParser *stacks, const SortedPacket *packet);

#endif
