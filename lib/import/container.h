// Opens zip archives, and hands each trace to the importer of its format.
#ifndef IMPORT_CONTAINER_H
#define IMPORT_CONTAINER_H

#include "base/sniff.h"
#include "storage/storage.h"

// It starts as {.storage = storage}. The first trace decides the importer.
typedef struct {
    Storage *storage;
    const Importer *importer;
    void *state;
} OpenImporter;

// Whether it is a trace, or may hold one.
bool container_takes(Format format);

// The input is unpacked already, and stays open until the importer has finished.
void container_read(OpenImporter *open, Input *input);

#endif
