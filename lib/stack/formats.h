// A profile in the formats of other viewers, on stdout.
#ifndef STACK_FORMATS_H
#define STACK_FORMATS_H

#include "stack/profile.h"

// A sampled profile of https://www.speedscope.app/file-format-schema.json.
void speedscope_write(const Profile *profile);

// The message Profile of pprof's profile.proto, in gzip.
void pprof_write(const Profile *profile);

#endif
