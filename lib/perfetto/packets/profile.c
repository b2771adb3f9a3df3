#include "perfetto/packets/profile.h"

#include "storage/cells.h"

enum { SKIPPED_QUEUE_FULL = 3 };
enum { TIMEBASE_CPU_CLOCK = 1, TIMEBASE_CYCLES = 10 };

void profile_tokenize_sample(StackParser *stacks, const Token *token)
{
    const Pb__Sample *sample = UNPACK(token->messages, sample, token->packet->payload);
    if (!sample)
        return;
    loss_tally(&stacks->storage->losses, TALLY_SAMPLES, ONLY(SAMPLE), sample->kernel_records_lost);
    loss_tally(&stacks->storage->losses, TALLY_SAMPLES, ONLY(SAMPLE),
               sample->skipped_reason == SKIPPED_QUEUE_FULL);
    if (sample->kernel_records_lost == 0 && !sample->has_producer_event)
        token_queue(token);
}

// A sample stands for its period, where that is fixed. Otherwise it counts as one.
static void add_weight(Buffer *cells, const Pb__PacketDefaults *defaults)
{
    const Pb__Timebase *timebase = defaults && defaults->sample ? defaults->sample->timebase : NULL;
    uint64_t weight = 0;
    Text unit = TEXT("events");
    if (timebase) {
        bool is_time = timebase->counter == TIMEBASE_CPU_CLOCK;
        weight =
            is_time && timebase->frequency ? 1000000000 / timebase->frequency : timebase->period;
        unit = is_time ? TEXT("ns") : timebase->counter == TIMEBASE_CYCLES ? TEXT("cycles") : unit;
    }
    bool is_known = weight > 0 && weight <= INT64_MAX;
    cells_add_int(cells, is_known ? (int64_t)weight : 1);
    cells_add_text(cells, is_known ? unit : TEXT("samples"));
}

void profile_parse_sample(StackParser *stacks, const SortedPacket *packet)
{
    const Pb__Sample *sample = UNPACK(packet->messages, sample, packet->payload);
    StoredRow row = {.ts = packet->ts,
                     .other = sample->has_cpu ? (int32_t)sample->cpu : ROW_NO_OTHER,
                     .kind = KIND_SAMPLE};
    row.owner = tasks_bind(&stacks->storage->tasks, (int32_t)sample->tid, (int32_t)sample->pid);
    rows_widen_bounds(&stacks->storage->rows, row.ts);
    if (!rows_wants(&stacks->storage->rows, ONLY(SAMPLE)))
        return;
    SpelledStack stack = {0};
    if (sample->has_callstack_iid)
        stack = stacks_spell(stacks, packet, sample->callstack_iid);
    Buffer *cells = cells_start(&stacks->storage->cells);
    buffer_append(cells, stack.functions);
    cells_end_cell(cells);
    add_weight(cells, packet->defaults);
    if (stack.functions.size > 0)
        cells_append_hex(cells, stack.leaf_address);
    cells_end_cell(cells);
    buffer_append(cells, stack.sources);
    rows_add_with_text(&stacks->storage->rows, row, buffer_text(cells));
}
