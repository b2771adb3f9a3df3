#include "perfetto/packets/stacks.h"

#include <inttypes.h>

#include "tsv/escape.h"

typedef struct {
    Text library, function, file;
    uint32_t line;
    uint64_t address;
} CodePlace;

static Text file_name(Text path)
{
    return text_after_last(path, '/');
}

static uint64_t symbol_key(Text path, Text build_id, uint64_t address)
{
    return map_combine(map_combine(intern_hash(file_name(path)), intern_hash(build_id)), address);
}

static void start_spelling(StackParser *stacks)
{
    stacks->functions.size = stacks->sources.size = 0;
}

static void start_frame(StackParser *stacks)
{
    if (stacks->functions.size > ROW_MAX_TEXT_SIZE || stacks->sources.size > ROW_MAX_TEXT_SIZE)
        fail("a stack in the trace is longer than the limit of %d MB", ROW_MAX_TEXT_SIZE >> 20);
    if (stacks->functions.size > 0) {
        buffer_append_char(&stacks->functions, ';');
        buffer_append_char(&stacks->sources, ';');
    }
}

static void spell_place(StackParser *stacks, CodePlace place)
{
    start_frame(stacks);
    tsv_escape_frame(&stacks->functions, place.library);
    buffer_append(&stacks->functions, place.library.size ? TEXT("`") : TEXT(""));
    if (place.function.size > 0)
        tsv_escape_frame(&stacks->functions, place.function);
    else
        buffer_printf(&stacks->functions, "0x%" PRIx64, place.address);
    tsv_escape_frame(&stacks->sources, place.file);
    if (place.file.size > 0)
        buffer_printf(&stacks->sources, ":%" PRIu32, place.line);
}

static uint32_t keep_spelling(StackParser *stacks, uint64_t address)
{
    SpelledFrame frame = {.functions = intern_add(&stacks->texts, buffer_text(&stacks->functions))};
    frame.sources = intern_add(&stacks->texts, buffer_text(&stacks->sources));
    frame.address = address;
    return intern_add(&stacks->frames, (Text){(const char *)&frame, sizeof frame});
}

void stacks_tokenize_symbols(StackParser *stacks, const Token *token)
{
    const Pb__ModuleSymbols *module =
        UNPACK(token->messages, module_symbols, token->packet->payload);
    for (size_t i = 0; module && i < module->n_addresses; i++) {
        const Pb__AddressSymbols *symbols = module->addresses[i];
        Text path = MESSAGE_TEXT(module, path);
        start_spelling(stacks);
        for (size_t depth = symbols->n_lines; depth-- > 0;) {
            const Pb__SourceLine *line = symbols->lines[depth];
            spell_place(stacks,
                        (CodePlace){file_name(path), MESSAGE_TEXT(line, function),
                                    MESSAGE_TEXT(line, file), line->line, symbols->address});
        }
        if (symbols->n_lines > 0)
            map_put(&stacks->symbolized,
                    symbol_key(path, MESSAGE_TEXT(module, build_id), symbols->address),
                    keep_spelling(stacks, symbols->address));
    }
}

static uint32_t spell_frame(StackParser *stacks, const SortedPacket *packet, uint64_t iid)
{
    static const Pb__Frame unknown = PB__FRAME__INIT;
    Interned *interned = packet->interned;
    PeriodId period = packet->origin.period;
    const Pb__Frame *frame =
        UNPACK(packet->messages, frame, interned_entry(interned, period, INTERNED_FRAME, iid));
    frame = frame ? frame : &unknown;
    const Pb__Mapping *mapping =
        UNPACK(packet->messages, mapping,
               interned_entry(interned, period, INTERNED_MAPPING, frame->mapping_iid));
    Text path = {0};
    Text build_id = {0};
    if (mapping && mapping->n_path_iids > 0) {
        path = interned_string(interned, period, INTERNED_MAPPING_PATH,
                               mapping->path_iids[mapping->n_path_iids - 1]);
        build_id = interned_string(interned, period, INTERNED_BUILD_ID, mapping->build_id_iid);
    }
    uint32_t symbolized = map_get(&stacks->symbolized, symbol_key(path, build_id, frame->rel_pc));
    if (symbolized != MAP_ABSENT)
        return symbolized;
    CodePlace place = {.library = file_name(path), .line = frame->line, .address = frame->rel_pc};
    if (frame->has_function_iid)
        place.function = interned_string(interned, period, INTERNED_FUNCTION, frame->function_iid);
    if (frame->has_source_path_iid)
        place.file =
            interned_string(interned, period, INTERNED_SOURCE_PATH, frame->source_path_iid);
    start_spelling(stacks);
    spell_place(stacks, place);
    return keep_spelling(stacks, frame->rel_pc);
}

SpelledStack stacks_spell(StackParser *stacks, const SortedPacket *packet, uint64_t callstack_iid)
{
    Text bytes =
        interned_entry(packet->interned, packet->origin.period, INTERNED_CALLSTACK, callstack_iid);
    const Pb__Callstack *callstack = UNPACK(packet->messages, callstack, bytes);
    size_t count = callstack ? callstack->n_frame_iids : 0;
    Map *spelled = interned_cache(packet->interned, packet->origin.period);
    for (size_t i = 0; i < count; i++)
        if (map_get(spelled, callstack->frame_iids[i]) == MAP_ABSENT)
            map_put(spelled, callstack->frame_iids[i],
                    spell_frame(stacks, packet, callstack->frame_iids[i]));

    start_spelling(stacks);
    SpelledFrame frame = {0};
    bool has_sources = false;
    for (size_t i = 0; i < count; i++) {
        memcpy(&frame,
               intern_text(&stacks->frames, map_get(spelled, callstack->frame_iids[i])).data,
               sizeof frame);
        start_frame(stacks);
        buffer_append(&stacks->functions, intern_text(&stacks->texts, frame.functions));
        buffer_append(&stacks->sources, intern_text(&stacks->texts, frame.sources));
        has_sources |= text_contains(intern_text(&stacks->texts, frame.sources), ":");
    }
    return (SpelledStack){buffer_text(&stacks->functions),
                          has_sources ? buffer_text(&stacks->sources) : TEXT(""), frame.address};
}

void stacks_free(StackParser *stacks)
{
    intern_free(&stacks->texts);
    intern_free(&stacks->frames);
    map_free(&stacks->symbolized);
    buffer_free(&stacks->functions);
    buffer_free(&stacks->sources);
}
