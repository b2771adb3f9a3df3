// Perfetto's protobuf format. A trace is split into packets (wire/), read in the order of the file
// (tokenizer.c), put in the order of time (sort/), and parsed (parser.c, packets/ and lib/ftrace).
#ifndef PERFETTO_IMPORTER_H
#define PERFETTO_IMPORTER_H

#include "storage/storage.h"

extern const Importer perfetto_importer;

#endif
