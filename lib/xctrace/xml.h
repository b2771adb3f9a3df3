// Reads a document that xctrace wrote as a series of records. Every fault ends the program.
#ifndef XCTRACE_XML_H
#define XCTRACE_XML_H

#include "base/input.h"
#include "xctrace/record.h"

enum { XML_MAX_PREAMBLE_SIZE = 64 << 10, XML_MAX_PIECE_SIZE = 8 << 20, XML_MAX_ATTRIBUTES = 1000 };

typedef struct {
    const char *root;
    const char *wanted; // what such a document is called in a message
    int record_depth;   // 1 for the children of the root
    void (*enter)(void *context, const Element *element); // between the root and the records
    void (*take)(void *context, const Element *element);
    void *context;
    bool libxml2_only; // turns the row scanner off, which changes nothing but the speed
} XmlClient;

typedef struct XmlReader XmlReader;

// Text before the XML is skipped. The elements that the client is given lie in `record`.
XmlReader *xml_open(Input *input, const XmlClient *client, Record *record);

// Reads a record or less. At the end of the document it frees the reader, and returns false.
bool xml_step(XmlReader *reader);

#endif
