// Turns the XML of `xctrace export --toc` into a table on stdout.
#ifndef XCTRACE_TOC_H
#define XCTRACE_TOC_H

#include "base/cli.h"
#include "base/input.h"

typedef struct {
    const char *schema; // a name or glob, or NULL for all
    bool describes_runs;
} TocOptions;

// Reads the files, or stdin if there are none. The caller ends with tsv_finish.
void toc_write(Words files, TocOptions options);

// The table of `xctoc -i`, as a layer over the unpacked document.
Input *toc_open_runs(Input *document);

#endif
