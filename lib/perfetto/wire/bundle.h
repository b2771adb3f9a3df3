// An FtraceEventBundle: the kernel's events of one CPU, for a short while.
#ifndef PERFETTO_WIRE_BUNDLE_H
#define PERFETTO_WIRE_BUNDLE_H

#include "perfetto/wire/bundle_events.h"

// False if the bundle is broken.
bool bundle_summarize(Text bundle, BundleSummary *summary);

// Decodes a bundle that has a summary. False if some of its events are broken and left out.
bool bundle_decode(Text bundle, bool with_compact, BundleEvents *events);

void bundle_events_free(BundleEvents *events);

#endif
