// The instructions of the sampled functions, from objdump, each with its line and its samples.
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/map.h"
#include "base/parse.h"
#include "symbolize/annotate.h"
#include "table/subprocess.h"

typedef struct {
    uint64_t start, end;
} Function;

static int by_start(const void *left, const void *right)
{
    const Function *a = left;
    const Function *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->end, b->end);
}

// Reads lines such as "  1129:\tpush   %rbp".
static void add_function(Annotation *annotation, const Binary *binary, Function function,
                         Buffer *out)
{
    char start[40];
    char stop[40];
    snprintf(start, sizeof start, "--start-address=0x%" PRIx64, function.start);
    snprintf(stop, sizeof stop, "--stop-address=0x%" PRIx64, function.end);
    subprocess_run(
        WORDS(binary->objdump, "-d", "-C", "--no-show-raw-insn", start, stop, binary->path),
        TEXT(""), out, false);
    Symbolizer *symbolizer = &annotation->symbolizer;
    Text rest = text_from(buffer_text(out), text_find(buffer_text(out), "Disassembly"));
    for (Text line, digits; text_split(&rest, '\n', &line) && text_split(&line, ':', &digits);) {
        uint64_t address;
        if (!line.data || !parse_hex(text_trim(digits), &address))
            continue;
        Buffer *text = &symbolizer->scratch;
        text->size = 0;
        for (line = text_trim(line); line.size > 0; line = text_from(line, 1))
            if (!isblank((unsigned char)line.data[0]) || !isblank((unsigned char)line.data[1]))
                buffer_append_char(text, (char)(line.data[0] == '\t' ? ' ' : line.data[0]));
        ARRAY_PUSH(&annotation->code,
                   (Instruction){address, function.end,
                                 .text = symbolize_keep(symbolizer, buffer_text(text))});
        ARRAY_PUSH(&symbolizer->lookups, (Lookup){.address = address, address});
    }
}

// Adds those that hold a sample's address, or the one before it.
static void add_functions(Annotation *annotation, const Binary *binary)
{
    Buffer out = {0};
    subprocess_run(WORDS(binary->objdump, "-t", binary->path), TEXT(""), &out, false);
    ARRAY(Function) functions = {0};
    for (Text line, rest = buffer_text(&out); text_split(&rest, '\n', &line);) {
        uint64_t start = binary_hex_after(line, "");
        if (text_contains(line, " F ") && !text_contains(line, "*UND*"))
            ARRAY_PUSH(&functions, (Function){start, start + binary_hex_after(line, "\t")});
    }
    ARRAY_PUSH(&functions, (Function){binary->code_end, binary->code_end});
    ARRAY_SORT(&functions, by_start);
    for (Function *function = functions.items; function < ARRAY_LAST(&functions); function++) {
        uint64_t next = function[1].start;
        function->end =
            function->end > function->start ? function->end : next; // Mach-O has no sizes
        bool is_sampled = false;
        for (size_t i = 0; i < annotation->samples.count; i++)
            is_sampled |= annotation->samples.items[i].address - function->start <=
                          MIN(function->end, next) - function->start;
        if (is_sampled && next > function->start)
            add_function(annotation, binary, *function, &out);
    }
    free(functions.items);
    buffer_free(&out);
}

// The one that holds the address, or NULL.
static Instruction *find_instruction(const Annotation *annotation, uint64_t address)
{
    Instruction *code = annotation->code.items;
    size_t low = 0;
    for (size_t high = annotation->code.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (code[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < code[low - 1].function_end ? &code[low - 1] : NULL;
}

static size_t count_at_instructions(const Annotation *annotation, bool is_past)
{
    size_t count = 0;
    for (size_t i = 0; i < annotation->samples.count; i++) {
        uint64_t address = annotation->samples.items[i].address - is_past;
        const Instruction *instruction = find_instruction(annotation, address);
        count += instruction && instruction->address == address;
    }
    return count;
}

// A time profile's leaf address is one past its instruction, and a raw sample's is not.
// Take the reading that puts more samples at the starts of instructions.
static void place_samples(Annotation *annotation)
{
    size_t exact = count_at_instructions(annotation, false);
    size_t past = count_at_instructions(annotation, true);
    if (MAX(exact, past) < annotation->samples.count)
        warning("some samples are not at an instruction; check the build, and its load address");
    Map sampled_functions = {0};
    for (size_t i = 0; i < annotation->samples.count; i++) {
        Instruction *sample = &annotation->samples.items[i];
        Instruction *at = find_instruction(annotation, sample->address - (past && past >= exact));
        if (!at)
            continue;
        at->weight += sample->weight;
        map_put(&sampled_functions, at->function_end, 0);
        if (sample->source.file.size == 0) // its own line comes first: the binary may be newer
            sample->source = at->source;
        else if (at->source.file.size == 0)
            at->source = sample->source;
    }
    size_t count = 0;
    for (size_t i = 0; i < annotation->code.count; i++)
        if (map_get(&sampled_functions, annotation->code.items[i].function_end) != MAP_ABSENT)
            annotation->code.items[count++] = annotation->code.items[i];
    annotation->code.count = count;
    map_free(&sampled_functions);
}

bool annotate_disassemble(Annotation *annotation, Binary *binary)
{
    add_functions(annotation, binary);
    if (annotation->code.count == 0)
        return false;
    binary->has_load = false; // these addresses are as it was linked
    binary->load_address = 0;
    bool has_lines = symbolize_ask(&annotation->symbolizer, binary, warning);
    for (size_t i = 0; i < annotation->code.count; i++)
        if (has_lines && annotation->symbolizer.lookups.items[i].source.line > 0)
            annotation->code.items[i].source = annotation->symbolizer.lookups.items[i].source;
    place_samples(annotation);
    return true;
}
