// Asks atos, or llvm-symbolizer where there is no atos, once for each binary.
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/input.h"
#include "symbolize/homebrew.h"
#include "symbolize/symbolize.h"
#include "table/subprocess.h"

typedef ARRAY(size_t) LookupNumbers;

// "main (in App) (/src/main.c:12)", "main (in App) + 40", or the address again.
static bool take_atos_answer(Text *rest, Text *symbol, SourceLine *source)
{
    Text line;
    if (rest->size == 0 || !text_split(rest, '\n', &line))
        return false;
    if (text_contains(line, " (in ") && !text_starts_with(line, "0x"))
        *symbol = text_head(line, text_find(line, " (in "));
    line = text_from(line, symbol->size);
    line = text_from(line, text_find(line, ") ("));
    if (text_skip(&line, ") (") && text_ends_with(line, ")"))
        *source = frame_split_source(text_head(line, line.size - 1));
    return true;
}

// A symbol and its file:line:column for each inlined function, the outermost last; then a gap.
static bool take_llvm_answer(Text *rest, Text *symbol, SourceLine *source)
{
    for (Text name, location;
         text_split(rest, '\n', &name) && name.size && text_split(rest, '\n', &location);) {
        *symbol = text_is(name, "??") ? TEXT("") : name;
        *source = frame_split_source(frame_split_source(location).file);
        source->line = source->line ? source->line : FRAME_NO_LINE;
    }
    return rest->data != NULL;
}

// Returns what went wrong, or NULL.
static const char *run(Symbolizer *symbolizer, const Binary *binary, bool has_load,
                       Buffer *exchange)
{
    const char *path = binary->path;
    Buffer *option = &symbolizer->scratch;
    option->size = 0;
    if (symbolizer->uses_llvm)
        buffer_printf(option, "--dsym-hint=%.*s.app.dSYM", (int)text_find(text_of(path), ".app/"),
                      path);
    else
        buffer_printf(option, "0x%" PRIx64, binary->load_address);
    int error =
        subprocess_run(symbolizer->uses_llvm ? WORDS("llvm-symbolizer", "--obj", path, option->data)
                       : has_load ? WORDS("atos", "-o", path, "-l", option->data, "-fullPath")
                                  : WORDS("atos", "-o", path, "-fullPath"),
                       buffer_text(exchange), exchange, false);
    return error == SUBPROCESS_FAILED ? "failed; check that it is the binary, with its symbols"
           : error                    ? "is not on PATH; install the package llvm"
                                      : NULL;
}

// Returns what went wrong, or NULL.
static const char *take_answers(Symbolizer *symbolizer, const Binary *binary,
                                const LookupNumbers *asked, Text rest)
{
    bool has_name = false;
    bool is_whole = true;
    for (size_t i = 0; i < asked->count; i++) {
        Text symbol = TEXT("");
        SourceLine source = {.line = FRAME_NO_LINE};
        is_whole &=
            (symbolizer->uses_llvm ? take_llvm_answer : take_atos_answer)(&rest, &symbol, &source);
        has_name |= symbol.size > 0;
        Lookup *lookup = &symbolizer->lookups.items[asked->items[i]];
        if (symbol.size == 0 || lookup->symbol.size > 0)
            continue;
        lookup->symbol = symbol;
        lookup->source = source.line == FRAME_NO_LINE ? (SourceLine){0} : source;
        lookup->binary = (uint32_t)(binary - symbolizer->binaries.items);
    }
    if (!is_whole || rest.size > 0)
        return "did not answer once for each address; check that it runs";
    if (!has_name)
        warning("%s named no address; check its name, and give its load address after an @",
                binary->path);
    return NULL;
}

bool symbolize_ask(Symbolizer *symbolizer, Binary *binary, void (*report)(const char *format, ...))
{
    Buffer exchange = {0}; // the addresses, and then the answers
    if (subprocess_run(WORDS("/bin/sh", "-c", "command -v atos"), TEXT(""), &exchange, true) != 0)
        symbolizer->uses_llvm = true;
    exchange.size = 0;
    bool uses_llvm = symbolizer->uses_llvm;
    if (uses_llvm)
        homebrew_find_llvm();
    bool has_load = binary->has_load && !symbolizer->is_perfetto;
    LookupNumbers asked = {0};
    for (size_t i = 0; i < symbolizer->lookups.count; i++) {
        if (!symbolize_may_hold(symbolizer, binary, &symbolizer->lookups.items[i]))
            continue;
        if (uses_llvm && !binary->code_end && !binary_read_segments(binary))
            fail("%s: objdump finds no code in it; install llvm, and give an ELF or Mach-O binary "
                 "of one architecture (lipo -thin)",
                 binary->path);
        uint64_t address = symbolizer->lookups.items[i].lookup_address;
        address -= uses_llvm && has_load ? binary->load_address - binary->base : 0;
        // llvm-symbolizer would give any address past the code the name of the last symbol.
        if (!uses_llvm || (address >= binary->code_start && address < binary->code_end)) {
            buffer_printf(&exchange, "0x%" PRIx64 "\n", address);
            ARRAY_PUSH(&asked, i);
        }
    }
    const char *fault = asked.count ? run(symbolizer, binary, has_load, &exchange) : NULL;
    if (!fault)
        fault = take_answers(symbolizer, binary, &asked,
                             symbolize_keep(symbolizer, buffer_text(&exchange)));
    if (fault)
        report("%s: %s %s", binary->path, uses_llvm ? "llvm-symbolizer" : "atos", fault);
    free(asked.items);
    buffer_free(&exchange);
    return !fault;
}

void symbolize_stdin(Words operands, bool uses_llvm)
{
    Symbolizer symbolizer = {.uses_llvm = uses_llvm};
    for (size_t i = 0; i < operands.count; i++)
        ARRAY_PUSH(&symbolizer.binaries, binary_find(operands.items[i], &symbolizer.texts));
    int copy = file_open_temporary(); // the table is read twice
    Input *input = input_open(NULL);
    for (Text block; (block = input_peek(input, 1)).size > 0; input_skip(input, block.size))
        file_write_temporary(copy, input->produced - block.size, block.data, block.size);
    input_close(input);
    dup2(copy, STDIN_FILENO);
    close(copy);
    symbolize_find_lookups(&symbolizer, (Words){0});
    for (size_t i = 0; i < operands.count; i++)
        symbolize_ask(&symbolizer, &symbolizer.binaries.items[i], fail);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    symbolize_copy_table(&symbolizer, (Words){0});
    symbolize_free(&symbolizer);
}
