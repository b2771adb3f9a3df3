// Reads a document that xctrace wrote as a series of records. Every fault ends the program.
#ifndef XCTRACE_XML_H
#define XCTRACE_XML_H

#include "base/input.h"
#include "xctrace/client.h"

typedef struct XmlReader XmlReader;

// Text before the XML is skipped. The elements that the client is given lie in `record`.
XmlReader *xml_open(Input *input, const XmlClient *client, Record *record);

// Reads a record or less. At the end of the document it frees the reader, and returns false.
bool xml_step(XmlReader *reader);

// For a document that is not read to its end.
void xml_close(XmlReader *reader);

#endif
