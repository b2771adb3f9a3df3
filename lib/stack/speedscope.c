#include <yajl/yajl_gen.h>

#include "base/version.h"
#include "stack/formats.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

static void write_json(void *context, const char *bytes, size_t size)
{
    (void)context;
    tsv_write_bytes((Text){bytes, size});
}

static yajl_gen_status put_text(yajl_gen json, Text text)
{
    return yajl_gen_string(json, (const unsigned char *)text.data, text.size);
}

// Its value comes next.
static yajl_gen key(yajl_gen json, const char *name)
{
    put_text(json, text_of(name));
    return json;
}

// JSON cannot hold bytes that are no UTF-8, so such a text keeps its escapes.
static void put_cell(yajl_gen json, Text cell)
{
    Buffer raw = {0};
    tsv_unescape(&raw, cell);
    Text rest = buffer_text(&raw);
    for (size_t size; rest.size > 0 && (size = text_utf8_length(rest)) > 0;)
        rest = text_from(rest, size);
    Buffer escaped = {0};
    tsv_escape_loose(&escaped, cell);
    put_text(json, buffer_text(rest.size == 0 ? &raw : &escaped));
    buffer_free(&escaped);
    buffer_free(&raw);
}

static void put_frames(yajl_gen json, const Profile *profile)
{
    yajl_gen_array_open(json);
    for (size_t i = 0; i < profile->locations.count; i++) {
        StackFrame frame = profile->locations.items[i].frame;
        yajl_gen_map_open(json);
        put_cell(key(json, "name"), frame.symbol);
        if (frame.library.size > 0)
            put_cell(key(json, "file"), frame.library);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

// The nodes with each before its callees, so that the viewer draws a caller as one box.
static uint32_t *in_preorder(const CallTree *tree)
{
    const CallNode *nodes = tree->nodes.items;
    uint32_t *order = memory_zeroed(tree->nodes.count, sizeof *order);
    // First the number of each node's descendants, and then the place of the last that has one.
    uint32_t *counts = memory_zeroed(tree->nodes.count, sizeof *counts);
    for (size_t i = tree->nodes.count - 1; i > 0; i--)
        counts[nodes[i].parent] += counts[i] + 1;
    counts[CALLTREE_ROOT] = 0;
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        uint32_t place = counts[nodes[i].parent] + 1;
        order[place] = i;
        counts[nodes[i].parent] = place + counts[i];
        counts[i] = place;
    }
    free(counts);
    return order;
}

static void put_stacks(yajl_gen json, const CallTree *tree, const uint32_t *order)
{
    const CallNode *nodes = tree->nodes.items;
    ARRAY(uint32_t) path = {0};
    yajl_gen_array_open(json);
    for (size_t i = 1; i < tree->nodes.count; i++) {
        if (nodes[order[i]].self == 0)
            continue;
        for (uint32_t at = order[i]; at != CALLTREE_ROOT; at = nodes[at].parent)
            ARRAY_PUSH(&path, nodes[at].location);
        yajl_gen_array_open(json);
        while (path.count > 0)
            yajl_gen_integer(json, path.items[--path.count]);
        yajl_gen_array_close(json);
    }
    yajl_gen_array_close(json);
    free(path.items);
}

static void put_profile(yajl_gen json, const Profile *profile)
{
    const CallTree *tree = &profile->tree;
    Text unit = buffer_text(&profile->samples->unit);
    yajl_gen_map_open(json);
    put_text(key(json, "type"), TEXT("sampled"));
    put_cell(key(json, "name"), text_is(unit, "ns") ? TEXT("time") : unit);
    put_text(key(json, "unit"), text_is(unit, "ns")      ? TEXT("nanoseconds")
                                : text_is(unit, "bytes") ? unit
                                                         : TEXT("none"));
    yajl_gen_integer(key(json, "startValue"), 0);
    yajl_gen_integer(key(json, "endValue"), tree->nodes.items[CALLTREE_ROOT].total);
    uint32_t *order = in_preorder(tree);
    put_stacks(key(json, "samples"), tree, order);
    yajl_gen_array_open(key(json, "weights"));
    for (size_t i = 1; i < tree->nodes.count; i++)
        if (tree->nodes.items[order[i]].self != 0)
            yajl_gen_integer(json, tree->nodes.items[order[i]].self);
    free(order);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

void speedscope_write(const Profile *profile)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_print_callback, write_json, NULL);
    yajl_gen_map_open(json);
    put_text(key(json, "$schema"), TEXT("https://www.speedscope.app/file-format-schema.json"));
    put_text(key(json, "exporter"), TEXT("tabtrace@" TABTRACE_VERSION));
    yajl_gen_map_open(key(json, "shared"));
    put_frames(key(json, "frames"), profile);
    yajl_gen_map_close(json);
    yajl_gen_array_open(key(json, "profiles"));
    put_profile(json, profile);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    tsv_write_bytes(TEXT("\n"));
    yajl_gen_free(json);
}
