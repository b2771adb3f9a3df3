// One file of a method trace, as its parts are read. In the runtime's trace.cc the text is the
// "summary": options, threads and methods. A regular trace starts with it; in a streaming one it
// comes last, and each thread and method is also named where it first occurs.
#ifndef ART_TRACE_H
#define ART_TRACE_H

#include "storage/sorter.h"
#include "storage/storage.h"

// A method was entered or left. It waits in the sorter until all names are known.
typedef struct {
    uint64_t method;
    int32_t tid;
    uint16_t file;
    uint16_t is_exit;
} MethodEvent;

typedef enum { SECTION_OTHER, SECTION_OPTIONS, SECTION_THREADS, SECTION_METHODS } SummarySection;

typedef struct {
    Storage *storage;
    Sorter *events;
    uint16_t number;
    SummarySection section;
    Map methods; // their names in `method_names`, by id
    Intern method_names;
    Buffer scratch;
    int32_t pid; // 0 if it is not known
    uint64_t event_count, promised_count;
} MethodTrace;

// summary.c

// Takes a line without its end. False for the last, "*end".
bool art_read_summary_line(MethodTrace *trace, Text line);

// "java.lang.Object <tab> wait <tab> (J)V <tab> Object.java", and the same after its id.
void art_name_method(MethodTrace *trace, uint64_t id, Text description);
void art_read_method_line(MethodTrace *trace, Text line);

void art_name_thread(MethodTrace *trace, int32_t tid, Text name);

// records.c

// Reads from "SLOW" on. False if the file is cut short.
bool art_read_records(MethodTrace *trace, Input *input);

#endif
