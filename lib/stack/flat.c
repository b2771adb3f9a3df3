// The views heavy, lines and addrs.
#include "stack/views.h"
#include "tsv/writer.h"

// A place counts once in a stack, however often it recurs there.
static Tally *add_up(const Profile *profile)
{
    const CallNode *nodes = profile->tree.nodes.items;
    Tally *tallies = memory_zeroed(profile->places.count, sizeof *tallies);
    for (uint32_t leaf = 1; leaf < profile->tree.nodes.count; leaf++) {
        int64_t weight = nodes[leaf].self;
        tallies[nodes[leaf].place].is_reached = true;
        tallies[nodes[leaf].place].self += weight;
        for (uint32_t at = leaf; weight > 0 && at != CALLTREE_ROOT; at = nodes[at].parent) {
            Tally *tally = &tallies[nodes[at].place];
            tally->total += tally->last_leaf != leaf ? weight : 0;
            tally->last_leaf = leaf;
        }
    }
    for (size_t i = 0; i < profile->places.count; i++)
        tallies[i].place = &profile->places.items[i];
    return tallies;
}

static int compare_tallies(const void *first, const void *second)
{
    const Tally *a = first;
    const Tally *b = second;
    if (a->self != b->self)
        return COMPARE(b->self, a->self);
    return a->total != b->total ? COMPARE(b->total, a->total)
                                : profile_compare_places(a->place, b->place);
}

// "file:line" as two fields.
static void put_source(Text source)
{
    SourceLine at = frame_split_source(source);
    frame_put_part(at.file);
    tsv_put_cell(text_from(source, at.file.size + 1));
}

static void write_tally(const Profile *profile, const Tally *tally)
{
    const Place *place = tally->place;
    bool has_total = profile->grain != GRAIN_ADDRESS;
    frame_put_part(place->frame.symbol);
    frame_put_part(place->frame.library);
    if (profile->grain == GRAIN_ADDRESS)
        tsv_put_cell(place->addr);
    if (profile->grain != GRAIN_FRAME)
        put_source(place->source);
    tsv_put_int(tally->self);
    if (has_total)
        tsv_put_int(tally->total);
    tsv_put_fixed(view_pct(profile, tally->self), VIEW_PCT_DECIMALS);
    if (has_total)
        tsv_put_fixed(view_pct(profile, tally->total), VIEW_PCT_DECIMALS);
    tsv_put_cell(buffer_text(&profile->samples->unit));
    if (profile->grain == GRAIN_ADDRESS) {
        tsv_put_cell(place->offset);
        tsv_put_cell(place->binary);
    }
    tsv_end_row();
}

// With a focus, lines and addresses are those of that function alone.
static bool is_listed(const Profile *profile, const Place *place)
{
    return profile->grain == GRAIN_FRAME || !profile->focus.pattern || place->is_focus;
}

static void require_detail(const Profile *profile)
{
    for (size_t i = 0; i < profile->places.count; i++) {
        const Place *place = &profile->places.items[i];
        if (is_listed(profile, place) &&
            (profile->grain == GRAIN_LINE ? place->source : place->addr).size > 0)
            return;
    }
    fail("%s: %s", tsv_file_name(profile->samples->table),
         profile->grain == GRAIN_LINE
             ? "these samples have no source lines; record a build with debug information, or "
               "pipe them through xct-symbolize"
             : "these samples have no addresses; keep the column stack_addr in the table");
}

Tallies view_rank_places(const Profile *profile)
{
    if (profile->grain != GRAIN_FRAME)
        require_detail(profile);
    Tallies tallies = {add_up(profile), 0, profile->places.count};
    for (size_t i = 0; i < profile->places.count; i++)
        if (tallies.items[i].is_reached && is_listed(profile, tallies.items[i].place))
            tallies.items[tallies.count++] = tallies.items[i];
    ARRAY_SORT(&tallies, compare_tallies);
    return tallies;
}

void view_flat(const Profile *profile, double min_pct)
{
    static const char *const headers[] = {
        [GRAIN_FRAME] = "symbol library self total self_pct total_pct unit",
        [GRAIN_LINE] = "symbol library file line self total self_pct total_pct unit",
        [GRAIN_ADDRESS] = "symbol library addr file line self self_pct unit offset binary",
    };
    Tallies tallies = view_rank_places(profile);
    tsv_write_header(headers[profile->grain]);
    for (size_t i = 0; i < tallies.count; i++)
        if (!(view_pct(profile, tallies.items[i].total) < min_pct))
            write_tally(profile, &tallies.items[i]);
    free(tallies.items);
}
