#include "perfetto/packets/heaps.h"

#include "base/wire.h"
#include "storage/cells.h"

static void intern_all(const Token *token, InternedTable table, const ProtobufCBinaryData *entries,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        interned_add_entry(token->queue->interned, token->sequence->origin.period, table,
                           message_text(entries[i]));
}

// Android 10 sends the names with each dump, and they last until its end.
static void intern_own_tables(const Token *token, const Pb__HeapProfile *profile)
{
    intern_all(token, INTERNED_FUNCTION, profile->strings, profile->n_strings);
    intern_all(token, INTERNED_MAPPING_PATH, profile->strings, profile->n_strings);
    intern_all(token, INTERNED_BUILD_ID, profile->strings, profile->n_strings);
    intern_all(token, INTERNED_MAPPING, profile->mappings, profile->n_mappings);
    intern_all(token, INTERNED_FRAME, profile->frames, profile->n_frames);
    intern_all(token, INTERNED_CALLSTACK, profile->callstacks, profile->n_callstacks);
    token->sequence->has_dump_tables |= profile->n_strings + profile->n_callstacks > 0;
    if (token->sequence->has_dump_tables && !profile->continued) {
        PeriodId *period = &token->sequence->origin.period;
        interned_end(token->queue->interned, *period);
        *period = interned_begin(token->queue->interned);
        token->sequence->has_dump_tables = false;
    }
}

void heaps_tokenize(const Token *token)
{
    enum { DUMP_TIMESTAMP = 9 };
    const Pb__HeapProfile *profile = UNPACK(token->messages, heap_profile, token->packet->payload);
    if (!profile)
        return;
    for (size_t i = 0; i < profile->n_dumps; i++) {
        Text dump = message_text(profile->dumps[i]);
        Fields fields;
        fields_decode(&fields, dump);
        Timestamp time = {.clock = CLOCK_ID_MONOTONIC_COARSE,
                          .value = (int64_t)fields_uint(&fields, DUMP_TIMESTAMP)};
        packet_queue_add(token->queue, token->sequence->origin, dump,
                         time.value > 0 ? &time : token->time);
    }
    intern_own_tables(token, profile);
}

static void tally_losses(Losses *losses, const Pb__HeapDump *dump)
{
    loss_tally(losses, TALLY_HEAP_OVERRUN, ONLY(ALLOC),
               dump->buffer_overran || dump->buffer_corrupted || dump->client_error);
    loss_tally(losses, TALLY_HEAP_REFUSED, ONLY(ALLOC),
               dump->rejected_concurrent || dump->hit_guardrail);
}

// What the stack gained since the dump before. The Java heap's frees are not recorded: what
// heapprofd takes for them is only addresses that were used again.
static int64_t take_change(HeapTotal *total, const Pb__HeapSample *sample, bool is_java)
{
    uint64_t bytes =
        sample->has_at_max ? sample->at_max : sample->allocated - (is_java ? 0 : sample->freed);
    int64_t change = (int64_t)(bytes - (uint64_t)total->bytes);
    total->bytes = (int64_t)bytes;
    // heapprofd forgets a stack that holds nothing, which then counts from 0 again.
    return is_java && change < 0 ? total->bytes : change;
}

// Another heap than malloc's is the root of its stacks, so that the two are never one sum.
static void add_row(Storage *storage, StoredRow row, Text heap, Text stack, int64_t bytes)
{
    Buffer *cells = cells_start(&storage->cells);
    if (heap.size > 0 && !text_is(heap, "libc.malloc")) {
        buffer_append(cells, TEXT("[heap "));
        tsv_escape_frame(cells, heap);
        buffer_append(cells, stack.size > 0 ? TEXT("];") : TEXT("]"));
    }
    buffer_append(cells, stack);
    cells_end_cell(cells);
    cells_add_int(cells, bytes);
    cells_add_text(cells, TEXT("bytes"));
    rows_add_with_text(&storage->rows, row, cells_text(cells));
}

void heaps_parse(HeapParser *heaps, StackParser *stacks, const SortedPacket *packet)
{
    Storage *storage = heaps->storage;
    const Pb__HeapDump *dump = UNPACK(packet->messages, heap_dump, packet->payload);
    if (!dump)
        return;
    tally_losses(&storage->losses, dump);
    Text heap = MESSAGE_TEXT(dump, heap_name);
    StoredRow row = {.ts = packet->ts,
                     .other = ROW_NO_OTHER,
                     .owner = tasks_process(&storage->tasks, (int32_t)dump->pid),
                     .kind = KIND_ALLOC,
                     .owner_type = OWNER_IS_PROCESS};
    if (dump->n_samples > 0)
        rows_widen_bounds(&storage->rows, row.ts);
    if (!rows_wants(&storage->rows, ONLY(ALLOC)))
        return;
    HeapTotal added = {.key = {.session = packet->origin.session,
                               .heap = names_add(storage->names, heap),
                               .process = row.owner}};
    for (size_t i = 0; i < dump->n_samples; i++) {
        added.key.callstack_iid = dump->samples[i]->callstack_iid;
        int64_t change = take_change(KEYED_AT(&heaps->totals, &added), dump->samples[i],
                                     text_is(heap, "com.android.art"));
        if (change != 0)
            add_row(storage, row, heap,
                    stacks_spell(stacks, packet, added.key.callstack_iid).functions, change);
    }
}

void heaps_free(HeapParser *heaps)
{
    KEYED_FREE(&heaps->totals);
}
