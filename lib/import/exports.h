// The Instruments exports among a run's files.
#ifndef IMPORT_EXPORTS_H
#define IMPORT_EXPORTS_H

#include "base/cli.h"

bool exports_include(const char *path);

// Fails where xct2tsv would.
void exports_read_through(const char *path);

// The schema's name, or "toc". An export that has none is known by its name, RUN.SCHEMA.xml.
// The caller frees it.
char *exports_schema(const char *path);

#endif
