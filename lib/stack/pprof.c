#define ZLIB_CONST
#include <zlib.h>

#include "base/wire.h"
#include "stack/formats.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

// The fields of profile.proto. That of every id is 1, and ids count from 1.
enum { PROFILE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION, PROFILE_FUNCTION };
enum { PROFILE_STRING = 6, ID = 1, TYPE_NAME = 1, TYPE_UNIT, SAMPLE_LOCATION = 1, SAMPLE_VALUE };
enum { MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER, FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

typedef struct {
    z_stream gzip;
    Intern strings;
    Map mappings, functions;
    Buffer message, field;
} PprofWriter;

static void write_packed(PprofWriter *writer, Text bytes, int flush)
{
    char packed[16 << 10];
    writer->gzip.next_in = (const Bytef *)bytes.data;
    writer->gzip.avail_in = (uInt)bytes.size;
    do {
        writer->gzip.next_out = (Bytef *)packed;
        writer->gzip.avail_out = sizeof packed;
        deflate(&writer->gzip, flush);
        tsv_write_bytes((Text){packed, sizeof packed - writer->gzip.avail_out});
    } while (writer->gzip.avail_out == 0);
}

// Writes `message` as a field of the profile, and empties it.
static void write_field(PprofWriter *writer, uint32_t number)
{
    writer->field.size = 0;
    wire_put_bytes(&writer->field, number, buffer_text(&writer->message));
    write_packed(writer, buffer_text(&writer->field), Z_NO_FLUSH);
    writer->message.size = 0;
}

static void write_type(PprofWriter *writer, const SampleReader *samples)
{
    Text type = buffer_text(&samples->unit);
    Text unit = TEXT("count");
    if (text_is(type, "ns")) {
        type = text_of(samples->kind == SAMPLES_OF_SLICES ? "wall" : "cpu");
        unit = TEXT("nanoseconds");
    } else if (text_is(type, "bytes")) {
        unit = type;
        type = TEXT("inuse_space");
    }
    wire_put_number(&writer->message, TYPE_NAME, intern_add(&writer->strings, type));
    wire_put_number(&writer->message, TYPE_UNIT, intern_add(&writer->strings, unit));
    write_field(writer, PROFILE_TYPE);
}

static void write_samples(PprofWriter *writer, const CallTree *tree)
{
    const CallNode *nodes = tree->nodes.items;
    for (uint32_t leaf = 1; leaf < tree->nodes.count; leaf++) {
        if (nodes[leaf].self == 0)
            continue;
        for (uint32_t at = leaf; at != CALLTREE_ROOT; at = nodes[at].parent)
            wire_put_number(&writer->message, SAMPLE_LOCATION, nodes[at].location + 1);
        wire_put_number(&writer->message, SAMPLE_VALUE, (uint64_t)nodes[leaf].self);
        write_field(writer, PROFILE_SAMPLE);
    }
}

// These two write what is new, and return its id.
static uint32_t add_mapping(PprofWriter *writer, Text library)
{
    size_t known = writer->mappings.count;
    uint32_t file = intern_add(&writer->strings, library);
    uint32_t id = map_number(&writer->mappings, file) + 1;
    if (id > known) {
        wire_put_number(&writer->message, ID, id);
        wire_put_number(&writer->message, MAPPING_FILE, file);
        wire_put_number(&writer->message, MAPPING_HAS_FUNCTIONS, true);
        write_field(writer, PROFILE_MAPPING);
    }
    return id;
}

static uint32_t add_function(PprofWriter *writer, Text symbol, Text source_file)
{
    size_t known = writer->functions.count;
    uint32_t name = intern_add(&writer->strings, symbol);
    uint32_t file = intern_add(&writer->strings, source_file);
    uint32_t id = map_number(&writer->functions, map_pair(name, file)) + 1;
    if (id > known) {
        wire_put_number(&writer->message, ID, id);
        wire_put_number(&writer->message, FUNCTION_NAME, name);
        wire_put_number(&writer->message, FUNCTION_FILE, file);
        write_field(writer, PROFILE_FUNCTION);
    }
    return id;
}

static void write_location(PprofWriter *writer, const Location *location, size_t id)
{
    SourceLine at = frame_split_source(location->source);
    uint32_t mapping = add_mapping(writer, location->frame.library);
    Buffer line = {0};
    wire_put_number(&line, LINE_FUNCTION, add_function(writer, location->frame.symbol, at.file));
    wire_put_number(&line, LINE_NUMBER, (uint64_t)MAX(at.line, 0));
    wire_put_number(&writer->message, ID, id);
    wire_put_number(&writer->message, LOCATION_MAPPING, mapping);
    wire_put_bytes(&writer->message, LOCATION_LINE, buffer_text(&line));
    write_field(writer, PROFILE_LOCATION);
    buffer_free(&line);
}

void pprof_write(const Profile *profile)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS };
    PprofWriter writer = {0};
    if (deflateInit2(&writer.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        fail("out of memory");
    intern_add(&writer.strings, TEXT(""));
    write_type(&writer, profile->samples);
    write_samples(&writer, &profile->tree);
    for (size_t i = 0; i < profile->locations.count; i++)
        write_location(&writer, &profile->locations.items[i], i + 1);
    for (uint32_t i = 0; i < intern_count(&writer.strings); i++) {
        tsv_unescape(&writer.message, intern_text(&writer.strings, i));
        write_field(&writer, PROFILE_STRING);
    }
    write_packed(&writer, TEXT(""), Z_FINISH);
    deflateEnd(&writer.gzip);
    intern_free(&writer.strings);
    map_free(&writer.mappings);
    map_free(&writer.functions);
    buffer_free(&writer.message);
    buffer_free(&writer.field);
}
