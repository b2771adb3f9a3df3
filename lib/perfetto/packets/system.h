// The packets that describe the phone: its system, its packages and its CPUs.
#ifndef PERFETTO_PACKETS_SYSTEM_H
#define PERFETTO_PACKETS_SYSTEM_H

#include "perfetto/packets/context.h"

void system_tokenize_info(Storage *storage, const Token *token);
void system_tokenize_packages(Storage *storage, const Token *token);
void system_tokenize_cpus(Storage *storage, const Token *token);

#endif
