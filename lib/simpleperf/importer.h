// What `simpleperf report-sample --protobuf` writes, and Android Studio saves: CPU samples.
#ifndef SIMPLEPERF_IMPORTER_H
#define SIMPLEPERF_IMPORTER_H

#include "storage/storage.h"

extern const Importer simpleperf_importer;

#endif
