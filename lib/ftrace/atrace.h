// What apps and drivers write to the kernel's trace marker, such as "B|1234|inflate".
#ifndef FTRACE_ATRACE_H
#define FTRACE_ATRACE_H

#include "ftrace/parser.h"

typedef struct {
    char type;
    bool has_plain_name; // known only of some begins: it needs no escapes
    int32_t pid;
    Text name, track;
    int64_t value; // of a counter, or the cookie of an async slice
} AtraceMark;

// False unless the text is a mark that needs no repair. It has no state, so any thread may call it.
bool atrace_parse_plain(Text text, AtraceMark *mark);

// A line that is no mark is ignored.
void atrace_apply_text(FtraceParser *parser, int64_t ts, int32_t tid, Text text);

void atrace_apply(FtraceParser *parser, int64_t ts, int32_t tid, const AtraceMark *mark);

// These do the same for the two types that most marks have.
void atrace_begin_plain(FtraceParser *parser, int64_t ts, int32_t tid, int32_t pid, Text name);
void atrace_end(FtraceParser *parser, int64_t ts, int32_t tid, int32_t pid);

#endif
