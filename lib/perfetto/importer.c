#include "perfetto/importer.h"

#include "perfetto/parser.h"
#include "perfetto/tokenizer.h"

typedef struct {
    Interned interned;
    PacketQueue packets;
    BundleQueue bundles;
    FtraceParser ftrace;
    PacketParsers parsers;
    Tokenizer tokenizer;
} PerfettoStages;

static void *open_importer(Storage *storage)
{
    PerfettoStages *stages = NEW(PerfettoStages);
    ftrace_parser_init(&stages->ftrace, storage);
    stages->packets = (PacketQueue){
        .interned = &stages->interned, .losses = &storage->losses, .session_span = RANGE_EMPTY};
    stages->bundles.storage = storage;
    stages->parsers = dispatch_make(storage, &stages->ftrace.slices);
    stages->tokenizer =
        (Tokenizer){&stages->parsers, &stages->packets, &stages->bundles,
                    .sequences = {.interned = &stages->interned, .storage = storage}};
    return stages;
}

static void read_file(void *importer, Input *input)
{
    tokenizer_read(&((PerfettoStages *)importer)->tokenizer, input);
}

static void finish(void *importer)
{
    PerfettoStages *stages = importer;
    tokenizer_finish(&stages->tokenizer);
    packet_queue_finish(&stages->packets);
    sorter_finish(&stages->bundles.sorter);
    parser_run(&stages->packets, &stages->bundles, &stages->parsers, &stages->ftrace);
    dispatch_free(&stages->parsers);
    ftrace_parser_free(&stages->ftrace);
    bundle_queue_free(&stages->bundles);
    packet_queue_free(&stages->packets);
    interned_free(&stages->interned);
    free(stages);
}

const Importer perfetto_importer = {open_importer, read_file, finish};
