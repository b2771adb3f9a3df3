// A bundle's CompactSched message: its switches and wakings, as columns of varints.
#ifndef PERFETTO_WIRE_COMPACT_SCHED_H
#define PERFETTO_WIRE_COMPACT_SCHED_H

#include "perfetto/wire/bundle_events.h"

// Adds the times of its two groups. False if the message is broken.
bool compact_sched_summarize(Text bytes, BundleSummary *summary);

// False if some of its events are broken and left out.
bool compact_sched_decode(Text bytes, BundleEvents *events);

#endif
