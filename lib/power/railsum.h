// Energy and power from the rails, the battery or the energy estimation breakdown.
#ifndef POWER_RAILSUM_H
#define POWER_RAILSUM_H

#include "power/usage.h"
#include "trace/source.h"

void railsum_run(Source *source, RailsumOptions options);

#endif
