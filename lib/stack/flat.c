// The views heavy, lines and addrs.
#include "stack/views.h"
#include "tsv/writer.h"

// A location counts once in a stack, however often it recurs there.
static LocationWeight *add_up(const Profile *profile)
{
    const CallNode *nodes = profile->tree.nodes.items;
    LocationWeight *entries = memory_zeroed(profile->locations.count, sizeof *entries);
    bool ranks_callers = profile->samples->kind == SAMPLES_OF_HEAP;
    for (uint32_t leaf = 1; leaf < profile->tree.nodes.count; leaf++) {
        int64_t weight = nodes[leaf].self;
        entries[nodes[leaf].location].is_reached = true;
        entries[nodes[leaf].location].self += weight;
        uint32_t nearness = UINT32_MAX;
        for (uint32_t at = leaf; weight > 0 && at != CALLTREE_ROOT; at = nodes[at].parent) {
            LocationWeight *entry = &entries[nodes[at].location];
            entry->nearness = ranks_callers ? MAX(entry->nearness, nearness) : 0;
            nearness--;
            entry->total += entry->last_leaf != leaf ? weight : 0;
            entry->last_leaf = leaf;
        }
    }
    for (size_t i = 0; i < profile->locations.count; i++)
        entries[i].location = &profile->locations.items[i];
    return entries;
}

static int compare_entries(const void *first, const void *second)
{
    const LocationWeight *a = first;
    const LocationWeight *b = second;
    if (a->self != b->self)
        return COMPARE(b->self, a->self);
    if (a->total != b->total)
        return COMPARE(b->total, a->total);
    return a->nearness != b->nearness ? COMPARE(b->nearness, a->nearness)
                                      : profile_compare_locations(a->location, b->location);
}

// "file:line" as two fields.
static void put_source(Text source)
{
    SourceLine at = frame_split_source(source);
    frame_put_part(at.file);
    tsv_put_cell(text_from(source, at.file.size + 1));
}

static void write_entry(const Profile *profile, const LocationWeight *entry)
{
    const Location *location = entry->location;
    bool has_total = profile->options.granularity != BY_ADDRESS;
    frame_put_part(location->frame.symbol);
    frame_put_part(location->frame.library);
    if (profile->options.granularity == BY_ADDRESS)
        tsv_put_cell(location->addr);
    if (profile->options.granularity != BY_FRAME)
        put_source(location->source);
    tsv_put_int(entry->self);
    if (has_total)
        tsv_put_int(entry->total);
    tsv_put_fixed(view_pct(profile, entry->self), VIEW_PCT_DECIMALS);
    if (has_total)
        tsv_put_fixed(view_pct(profile, entry->total), VIEW_PCT_DECIMALS);
    tsv_put_cell(buffer_text(&profile->samples->unit));
    if (profile->options.granularity == BY_ADDRESS) {
        tsv_put_cell(location->offset);
        tsv_put_cell(location->binary);
    }
    tsv_end_row();
}

// With a focus, lines and addresses are those of that function alone.
static bool is_listed(const Profile *profile, const Location *location)
{
    return profile->options.granularity == BY_FRAME || !profile->options.focus ||
           location->is_focus;
}

static void require_detail(const Profile *profile)
{
    for (size_t i = 0; i < profile->locations.count; i++) {
        const Location *location = &profile->locations.items[i];
        if (is_listed(profile, location) &&
            (profile->options.granularity == BY_LINE ? location->source : location->addr).size > 0)
            return;
    }
    fail("%s: %s", profile->samples->source->name,
         profile->options.granularity == BY_LINE
             ? "these samples have no source lines; record a build with debug information, or "
               "pipe them through xct-symbolize"
             : "these samples have no addresses; keep the column stack_addr in the table");
}

LocationWeights view_rank_locations(const Profile *profile)
{
    if (profile->options.granularity != BY_FRAME)
        require_detail(profile);
    LocationWeights entries = {add_up(profile), 0, profile->locations.count};
    for (size_t i = 0; i < profile->locations.count; i++)
        if (entries.items[i].is_reached && is_listed(profile, entries.items[i].location))
            entries.items[entries.count++] = entries.items[i];
    ARRAY_SORT(&entries, compare_entries);
    return entries;
}

void view_flat(const Profile *profile, double min_pct)
{
    static const char *const headers[] = {
        [BY_FRAME] = VIEW_HEAVY_COLUMNS,
        [BY_LINE] = "symbol library file line self total self_pct total_pct unit",
        [BY_ADDRESS] = "symbol library addr file line self self_pct unit offset binary",
    };
    LocationWeights entries = view_rank_locations(profile);
    tsv_write_header(headers[profile->options.granularity]);
    for (size_t i = 0; i < entries.count; i++)
        if (!(view_pct(profile, entries.items[i].total) < min_pct))
            write_entry(profile, &entries.items[i]);
    free(entries.items);
}
