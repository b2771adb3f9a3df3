#include "perfetto/model/profile.h"

#include "perfetto/table/cells.h"
#include "perfetto/trace.h"

enum { SKIPPED_QUEUE_FULL = 3 };
enum { TIMEBASE_CPU_CLOCK = 1, TIMEBASE_CYCLES = 10 };

void profile_read_sample(Trace *trace, const Arrival *arrival)
{
    const Pb__Sample *sample = UNPACK(&trace->messages, sample, arrival->packet->payload);
    if (!sample)
        return;
    loss_tally(&trace->losses, TALLY_SAMPLES, ONLY(SAMPLE), sample->kernel_records_lost);
    loss_tally(&trace->losses, TALLY_SAMPLES, ONLY(SAMPLE),
               sample->skipped_reason == SKIPPED_QUEUE_FULL);
    if (sample->kernel_records_lost == 0 && !sample->has_producer_event)
        backlog_add(trace, arrival->sequence->origin, arrival->packet->payload, arrival->moment);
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

void profile_apply_sample(Trace *trace, const Delivery *delivery)
{
    const Pb__Sample *sample = UNPACK(&trace->messages, sample, delivery->payload);
    Row row = {.ts = delivery->ts, .other = (int32_t)sample->cpu, .kind = KIND_SAMPLE};
    row.owner = tasks_bind(&trace->tasks, (int32_t)sample->tid, (int32_t)sample->pid);
    rows_widen_bounds(&trace->rows, row.ts);
    if (!rows_wants(&trace->rows, ONLY(SAMPLE)))
        return;
    SpelledStack stack = {0};
    if (sample->has_callstack_iid)
        stack = stacks_spell(trace, delivery->origin.period, sample->callstack_iid);
    Buffer *cells = cells_start(&trace->cells);
    buffer_append(cells, stack.functions);
    cells_end_cell(cells);
    add_weight(cells, sequences_defaults(trace, &delivery->origin));
    if (stack.functions.size > 0)
        cells->size = (size_t)(format_hex(buffer_reserve(cells, FORMAT_ROOM), stack.leaf_address) -
                               cells->data);
    cells_end_cell(cells);
    buffer_append(cells, stack.sources);
    rows_add_with_text(&trace->rows, row, buffer_text(cells));
}
