#include "perfetto/packets/rails.h"

enum { MAX_RAIL_INDEX = 256 };

// Each sample has its own time, and so is queued by itself.
typedef struct {
    uint32_t recording, writer;
    uint64_t index, energy_uws;
} QueuedSample;

// The friendly names that Perfetto gives to the rails of Pixels, by how their names end.
static const char *const labels[][2] = {
    {"M_VDD_CPUCL0", "cpu.little"},
    {"M_VDD_CPUCL0_M", "cpu.little.mem"},
    {"M_VDD_CPUCL1", "cpu.mid"},
    {"M_VDD_CPUCL1_M", "cpu.mid.mem"},
    {"M_VDD_CPUCL2", "cpu.big"},
    {"M_VDD_INT", "system.fabric"},
    {"M_VDD_TPU", "tpu"},
    {"VSYS_PWR_DISP", "display"},
    {"VSYS_PWR_DISPLAY", "display"},
    {"M_DISP", "ldo.main.a.display"},
    {"VSYS_PWR_MODEM", "modem"},
    {"M_VDD_MIF", "memory.interface"},
    {"VSYS_PWR_WLAN_BT", "wifi.bt"},
    {"VSYS_PWR_MMWAVE", "mmwave"},
    {"S_VDD_AOC_RET", "aoc.memory"},
    {"S_VDD_AOC", "aoc.logic"},
    {"S_VDDQ_MEM", "ddr.a"},
    {"S_VDD2L", "ddr.b"},
    {"S_VDD2L_MEM", "ddr.b"},
    {"S_VDD2H_MEM", "ddr.c"},
    {"S_VDD_G3D", "gpu"},
    {"S_VDD_G3D_L2", "gpu.l2"},
    {"S_GNSS_CORE", "gps"},
    {"VSYS_PWR_RFFE", "radio.frontend"},
    {"VSYS_PWR_CAMERA", "camera"},
    {"S_VDD_CAM", "multimedia"},
    {"S_UDFPS", "udfps"},
    {"S_PLL_MIPI_UFS", "ufs"},
    {"M_LLDO1", "ldo.main.a"},
    {"M_LLDO2", "ldo.main.b"},
    {"S_LLDO1", "ldo.sub"},
};

static Text label_of(Text name)
{
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_ends_with(name, labels[i][0]))
            return text_of(labels[i][1]);
    return TEXT("");
}

static void describe(RailParser *parser, uint32_t recording, uint32_t writer,
                     const Pb__RailDescriptor *rail)
{
    Names *names = parser->storage->names;
    StoredSeries series = {.kind = KIND_RAIL, .name = names_add(names, MESSAGE_TEXT(rail, name))};
    series.label = names_add(names, label_of(MESSAGE_TEXT(rail, name)));
    series.subsystem = names_add(names, MESSAGE_TEXT(rail, subsystem));
    series.id = names_number(names, recording);
    SeriesId id = series_add(&parser->storage->series, series);
    map_put(&parser->series, map_pair(recording, rail->index), id);
    map_put(&parser->own_series, map_pair(writer, rail->index), id);
}

void rails_tokenize(RailParser *parser, const Token *token)
{
    const Pb__PowerRails *rails = UNPACK(token->messages, power_rails, token->packet->payload);
    if (!rails)
        return;
    Origin origin = token->sequence->origin;
    uint32_t recording =
        map_number(&parser->recordings, map_combine(origin.session, rails->session_uuid));
    uint32_t writer = map_number(&parser->writers, map_pair(recording, token->packet->sequence));
    for (size_t i = 0; i < rails->n_descriptors; i++)
        if (rails->descriptors[i]->index <= MAX_RAIL_INDEX)
            describe(parser, recording, writer, rails->descriptors[i]);
    for (size_t i = 0; i < rails->n_samples; i++) {
        const Pb__RailSample *sample = rails->samples[i];
        QueuedSample queued = {recording, writer, sample->index, sample->energy_uws};
        Timestamp own = {.clock = CLOCK_ID_BOOTTIME,
                         .value = (int64_t)(sample->timestamp_ms * (uint64_t)NS_PER_MS)};
        packet_queue_add(token->queue, origin, (Text){(const char *)&queued, sizeof queued},
                         sample->has_timestamp_ms ? &own : token->time);
    }
}

void rails_parse(RailParser *parser, const SortedPacket *packet)
{
    QueuedSample sample;
    memcpy(&sample, packet->payload.data, sizeof sample);
    // Each writer numbers its own rails. One that names none goes by the others'.
    SeriesId series = map_get(&parser->own_series, map_pair(sample.writer, (uint32_t)sample.index));
    if (series == MAP_ABSENT)
        series = map_get(&parser->series, map_pair(sample.recording, (uint32_t)sample.index));
    if (series == MAP_ABSENT)
        loss_tally(&parser->storage->losses, TALLY_NO_DESCRIPTOR, ONLY(RAIL), 1);
    else
        rows_add(&parser->storage->rows,
                 series_unsigned(KIND_RAIL, series, packet->ts, sample.energy_uws));
}

void rails_free(RailParser *rails)
{
    map_free(&rails->recordings);
    map_free(&rails->writers);
    map_free(&rails->series);
    map_free(&rails->own_series);
}
