// The second pass: parses all that the tokenizer queued, in the order of time.
#ifndef PERFETTO_PARSER_H
#define PERFETTO_PARSER_H

#include "ftrace/parser.h"
#include "perfetto/packets/dispatch.h"
#include "perfetto/sort/bundle_queue.h"

void parser_run(PacketQueue *packets, BundleQueue *bundles, PacketParsers *parsers,
                FtraceParser *ftrace);

#endif
