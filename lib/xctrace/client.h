// What a reader of one kind of xctrace document asks of the XML parser, and its limits.
#ifndef XCTRACE_CLIENT_H
#define XCTRACE_CLIENT_H

#include "xctrace/record.h"

enum { XML_MAX_PREAMBLE_SIZE = 64 << 10, XML_MAX_PIECE_SIZE = 8 << 20, XML_MAX_ATTRIBUTES = 1000 };

typedef struct {
    const char *root;
    const char *wanted; // what such a document is called in a message
    int record_depth;   // 1 for the children of the root
    void (*enter)(void *context, const Element *element); // between the root and the records
    void (*take)(void *context, const Element *element);
    // It may take records from the bytes itself, and returns how far it came. It may be NULL.
    const char *(*skim)(void *context, const char *bytes, uint64_t *line);
    void *context;
    bool libxml2_only; // turns the row scanner off, which changes nothing but the speed
} XmlClient;

#endif
