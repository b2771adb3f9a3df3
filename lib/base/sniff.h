// Knows an input by its first bytes, so that each filter can name one that is meant for another.
#ifndef BASE_SNIFF_H
#define BASE_SNIFF_H

#include "base/input.h"

typedef enum {
    FORMAT_EMPTY,
    FORMAT_GZIP,
    FORMAT_ZSTD,
    FORMAT_ZIP,
    FORMAT_TAR,
    FORMAT_PERFETTO,
    FORMAT_SYSTRACE, // ftrace text, bare or as atrace prints it
    FORMAT_SIMPLEPERF,
    FORMAT_METHOD_TRACE,
    FORMAT_PERF_DATA,
    FORMAT_HPROF,
    FORMAT_HTML,
    FORMAT_XCTRACE_EXPORT,
    FORMAT_XCTRACE_TOC,
    FORMAT_XML,
    FORMAT_JSON,
    FORMAT_BUGREPORT,
    FORMAT_UTF16,
    FORMAT_FAILURE, // the "#error:" line of an earlier filter
    FORMAT_TABLE,   // text with a tab in its first line
    FORMAT_TEXT,
    FORMAT_BINARY,
} Format;

Format sniff(Input *input);

// Fails with what the input is, that it is not `wanted` ("a table"), and what to do with it.
_Noreturn void sniff_refuse(Input *input, const char *wanted);

#endif
