#include "symbolize/annotate.h"

#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "stack/views.h"
#include "tsv/writer.h"

void annotate_name_samples(const char *operand, bool uses_llvm)
{
    int output = dup(STDOUT_FILENO);
    int named = file_open_temporary();
    dup2(named, STDOUT_FILENO);
    symbolize_stdin((Words){&operand, 1}, uses_llvm);
    tsv_finish();
    dup2(output, STDOUT_FILENO);
    dup2(named, STDIN_FILENO);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    close(output);
    close(named);
}

// Takes the locations that are in the library of the heaviest.
static void add_samples(Annotation *annotation, const LocationWeights *entries,
                        const Binary *binary)
{
    Text library = entries->items[0].location->frame.library;
    for (const LocationWeight *entry = entries->items; entry < ARRAY_END(entries); entry++) {
        const Location *location = entry->location;
        Instruction sample = {.source = frame_split_source(location->source),
                              .weight = entry->self};
        sample.source.file = symbolize_keep_unescaped(&annotation->symbolizer, sample.source.file);
        if (parse_hex(location->offset, &sample.address))
            sample.address += binary->base;
        else if (parse_hex(location->addr, &sample.address) && binary->has_load)
            sample.address += binary->base - binary->load_address;
        if (text_equal(location->frame.library, library)) {
            ARRAY_PUSH(&annotation->samples, sample);
            annotation->total_weight += sample.weight;
        }
    }
    if (annotation->samples.count < entries->count)
        warning("'%s' is in several libraries; taking %.*s, or write LIBRARY`SYMBOL",
                annotation->symbol, TEXT_ARGS(library));
}

static void write_listing(Annotation *annotation, const LocationWeights *entries)
{
    Symbolizer *symbolizer = &annotation->symbolizer;
    const char *path =
        symbolize_keep_unescaped(symbolizer, entries->items[0].location->binary).data;
    if (annotation->operand || binary_is_file(path))
        ARRAY_PUSH(
            &symbolizer->binaries,
            binary_find(annotation->operand ? annotation->operand : path, &symbolizer->texts));
    Binary *binary = ARRAY_AT(&symbolizer->binaries, 0);
    bool has_code = binary->path && binary_read_segments(binary) && !binary->is_dsym;
    add_samples(annotation, entries, binary);
    has_code = has_code && annotate_disassemble(annotation, binary);
    if (!annotation->lists_instructions)
        annotate_write_lines(annotation);
    else if (has_code)
        annotate_write_instructions(annotation);
    else if (!binary->path)
        fail("the binary%s%s is not here; name it with -b", *path ? " " : "", path);
    else if (binary->is_dsym)
        fail("a .dSYM holds no instructions; give -b the binary or .app, with the .dSYM beside it");
    else
        fail("%s: objdump finds no function at the samples' addresses; install llvm, and give -b "
             "the binary that ran, in one architecture, with its symbols and its load address",
             binary->path);
}

void annotate(Annotation *annotation, Source *source)
{
    SampleOptions options = {.cpu = SAMPLES_ANY_CPU,
                             .takes_all_states = annotation->takes_all_states};
    SampleReader samples = samples_open(source, options);
    Profile profile =
        profile_read(&samples, (ProfileOptions){BY_ADDRESS, .focus = annotation->symbol});
    LocationWeights entries = view_rank_locations(&profile);
    annotation->unit = buffer_text(&samples.unit);
    write_listing(annotation, &entries);
    free(annotation->samples.items);
    free(annotation->code.items);
    symbolize_free(&annotation->symbolizer);
    free(entries.items);
    profile_free(&profile);
    samples_close(&samples);
}
