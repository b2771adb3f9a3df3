// Turns the XML of `xctrace export --toc` into a table on stdout.
#ifndef XCTRACE_TOC_H
#define XCTRACE_TOC_H

#include "base/input.h"

typedef struct {
    const char *schema; // a name or glob, or NULL for all
    bool describes_runs;
} TocOptions;

typedef struct Toc Toc;

Toc *toc_start(const TocOptions *options);

// Reads one document. The input stays the caller's.
void toc_read(Toc *toc, Input *input);

// Fails if nothing was found, and frees the rest. The caller ends with tsv_finish.
void toc_finish(Toc *toc);

#endif
