// What the recorder polls: processes and their memory, the system's counters, and the log.
#ifndef PERFETTO_PACKETS_POLLED_H
#define PERFETTO_PACKETS_POLLED_H

#include "perfetto/packets/context.h"

void polled_parse_process_tree(Storage *storage, const SortedPacket *packet);
void polled_parse_process_stats(Storage *storage, const SortedPacket *packet);
void polled_parse_gpu_memory(Storage *storage, const SortedPacket *packet);
void polled_parse_sys_stats(Storage *storage, const SortedPacket *packet);

// The log gives no rows, but counts for the bounds of the trace.
void polled_tokenize_log(const Token *token);
void polled_parse_log(Storage *storage, const SortedPacket *packet);

#endif
