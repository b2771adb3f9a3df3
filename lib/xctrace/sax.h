// Builds records with libxml2's SAX interface. It builds no tree and loads no other file:
// a document that declares or uses an entity of its own is refused.
#ifndef XCTRACE_SAX_H
#define XCTRACE_SAX_H

#include "base/fail.h"
#include "xctrace/client.h"

typedef struct Sax Sax;

// The document starts on `line` of its file.
Sax *sax_new(const XmlClient *client, Record *record, uint64_t line);

// Parses more bytes, and hands over the records that they complete.
void sax_push(Sax *sax, Text bytes);

// How many starts and ends of elements the parser has seen.
uint64_t sax_events(const Sax *sax);

// Whether the parser awaits a record, in a document without a DTD. If it holds no bytes back
// either, a record may be taken out of its input.
bool sax_awaits_record(const Sax *sax);

// The line of the file that the parser is on, and a way to move that past what was taken out.
uint64_t sax_line(const Sax *sax);
void sax_move_to_line(Sax *sax, uint64_t line);

_Noreturn void sax_fail(const Sax *sax, const char *format, ...) PRINTF_LIKE(2);

// Parses the bytes after the last tag, and fails unless the document is whole.
// `is_behind` says that it has not yet come to the last tag that it was given.
void sax_finish(Sax *sax, Text last_bytes, bool is_behind);

void sax_free(Sax *sax);

#endif
