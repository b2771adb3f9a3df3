// Cuts XML into pieces that each end with one tag, comment or the like. Given a piece at a time,
// libxml2 never holds bytes back after a tag, so the row scanner can take over there.
#ifndef XCTRACE_MARKUP_H
#define XCTRACE_MARKUP_H

#include "base/buffer.h"

typedef struct {
    Text text; // empty if the bytes end before the piece does
    size_t markup_start;
    int events; // the starts and ends of elements in it: 2 for <a/>, and 0 for a comment
    size_t attribute_count;
    bool has_percent_name;
} MarkupPiece;

MarkupPiece markup_first_piece(Text bytes);

// Appends the piece with "pct" for each % in a name. xctrace writes resident-%, which is not XML.
void markup_respell(Buffer *out, const MarkupPiece *piece);

#endif
