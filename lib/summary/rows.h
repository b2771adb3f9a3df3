// The samples of a trace, with C++ names made readable.
#ifndef SUMMARY_ROWS_H
#define SUMMARY_ROWS_H

#include "trace/source.h"

Source *rows_demangled(Source *trace);

#endif
