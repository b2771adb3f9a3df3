// The Android runtime's method traces, regular and streaming: a slice for each call.
#ifndef ART_IMPORTER_H
#define ART_IMPORTER_H

#include "storage/storage.h"

extern const Importer art_importer;

#endif
