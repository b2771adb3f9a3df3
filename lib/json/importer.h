// JSON trace events, as Flutter, React Native and Chrome save them: slices and counters.
#ifndef JSON_IMPORTER_H
#define JSON_IMPORTER_H

#include "storage/storage.h"

extern const Importer json_importer;

#endif
