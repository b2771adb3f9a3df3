// The battery, Android's estimate of each consumer's energy, and the time in each power state.
#ifndef PERFETTO_PACKETS_POWER_H
#define PERFETTO_PACKETS_POWER_H

#include "perfetto/packets/context.h"

// It starts with its pointers set, and the rest 0.
typedef struct {
    Storage *storage;
    Buffer scratch;

    Map consumers; // names, by session and id
    Map states;    // series, by session, entity and state
} PowerParser;

void power_parse_battery(PowerParser *power, const SortedPacket *packet);
void power_tokenize_energy(PowerParser *power, const Token *token);
void power_parse_energy(PowerParser *power, const SortedPacket *packet);
void power_tokenize_residency(PowerParser *power, const Token *token);
void power_parse_residency(PowerParser *power, const SortedPacket *packet);
void power_free(PowerParser *power);

#endif
