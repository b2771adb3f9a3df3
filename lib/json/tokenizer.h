// Streams a JSON trace through yajl, and hands on its events one at a time.
#ifndef JSON_TOKENIZER_H
#define JSON_TOKENIZER_H

#include "base/input.h"
#include "json/event.h"

enum { JSON_MAX_DEPTH = 1000, JSON_MAX_TOKEN_SIZE = 256 << 20 };

typedef struct {
    void *context;
    void (*take_event)(void *context, const JsonEvent *event);
    void (*take_ftrace)(void *context, Text lines); // the string systemTraceEvents
} JsonHandlers;

// What else the file turned out to be.
typedef struct {
    bool is_cut;
    bool has_samples;    // as a profile of Hermes or V8 does
    bool has_benchmarks; // as Macrobenchmark's results do
} JsonOutline;

// Fails at the first fault of syntax.
JsonOutline json_tokenize(Input *input, JsonHandlers handlers);

#endif
