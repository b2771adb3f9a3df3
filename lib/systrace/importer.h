// A text trace: bare ftrace text, the output of atrace, or systrace's page.
#ifndef SYSTRACE_IMPORTER_H
#define SYSTRACE_IMPORTER_H

#include "storage/storage.h"

extern const Importer systrace_importer;

#endif
