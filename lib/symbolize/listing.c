// The two tables of stack-annotate.
#include "base/input.h"
#include "symbolize/annotate.h"
#include "tsv/writer.h"

enum { MAX_LINE = 10000000, TAB_WIDTH = 8 };

typedef struct {
    uint32_t file;
    int64_t line, weight;
} LineWeight;

typedef ARRAY(LineWeight) LineWeights;

static void write_row(const Annotation *annotation, SourceLine source, int64_t weight, Text text)
{
    tsv_put_text(source.file);
    if (source.file.size > 0 && source.line != FRAME_NO_LINE)
        tsv_put_int(source.line);
    else
        tsv_put_empty();
    tsv_put_int(weight);
    tsv_put_fixed(100 * (double)weight / (double)annotation->total_weight, 3);
    tsv_put_cell(annotation->unit);
    tsv_put_text(text);
    tsv_end_row();
}

void annotate_write_instructions(const Annotation *annotation)
{
    int64_t outside = annotation->total_weight;
    tsv_write_header("addr file line self share_pct unit text");
    for (size_t i = 0; i < annotation->code.count; i++) {
        const Instruction *instruction = &annotation->code.items[i];
        frame_put_address(instruction->address);
        write_row(annotation, instruction->source, instruction->weight, instruction->text);
        outside -= instruction->weight;
    }
    if (outside > 0) {
        tsv_put_empty();
        write_row(annotation, (SourceLine){0}, outside, TEXT("(outside the code)"));
    }
}

// Reads the file under `folder` that has the longest end of the path, or else the path itself.
static void read_source(Buffer *out, const char *path, const char *folder)
{
    Buffer found = {0};
    for (Text first, end = text_of(path); folder && end.data && !found.size;
         text_split(&end, '/', &first)) {
        buffer_printf(&found, "%s/%s", folder, end.data);
        found.size = binary_is_file(found.data) ? found.size : 0;
    }
    if (found.size == 0)
        buffer_printf(&found, "%s%s", path[0] == '/' ? "" : "./", path);
    out->size = 0;
    if (binary_is_file(found.data))
        input_append_file(out, found.data);
    else
        warning("cannot read %s; name the folder of the sources with -s", path);
    buffer_free(&found);
}

// Takes the next line, with spaces for its tabs.
static bool take_line(Text *rest, Buffer *out)
{
    Text line;
    out->size = 0;
    if (rest->size == 0 || !text_split(rest, '\n', &line))
        return false;
    line.size -= text_ends_with(line, "\r");
    for (Text piece; text_split(&line, '\t', &piece);) {
        buffer_append(out, piece);
        buffer_printf(out, "%*s", line.data ? TAB_WIDTH - (int)(out->size % TAB_WIDTH) : 0, "");
    }
    return true;
}

// Writes from the first line of a file's weights to the last, and returns the next file's first.
static const LineWeight *write_file(const Annotation *annotation, const LineWeight *next, Text path)
{
    const LineWeight first = *next;
    Buffer source = {0};
    Buffer text = {0};
    read_source(&source, path.data, annotation->source_folder);
    Text rest = buffer_text(&source);
    for (int64_t line = 1; next->file == first.file; line++) {
        bool is_listed = (take_line(&rest, &text) && line > first.line) || line == next->line;
        int64_t weight = 0;
        for (; next->file == first.file && next->line == line; next++)
            weight += next->weight;
        if (is_listed)
            write_row(annotation, (SourceLine){path, line}, weight, buffer_text(&text));
    }
    buffer_free(&source);
    buffer_free(&text);
    return next;
}

static int by_file_and_line(const void *left, const void *right)
{
    const LineWeight *a = left;
    const LineWeight *b = right;
    return a->file != b->file ? COMPARE(a->file, b->file) : COMPARE(a->line, b->line);
}

// Returns the weight that it added.
static int64_t add_line(LineWeights *weights, Intern *files, SourceLine source, int64_t weight)
{
    if (source.file.size == 0 || source.line < 1 || source.line > MAX_LINE)
        return 0;
    ARRAY_PUSH(weights, (LineWeight){intern_add(files, source.file), source.line, weight});
    return weight;
}

void annotate_write_lines(const Annotation *annotation)
{
    Intern files = {0};
    LineWeights weights = {0};
    int64_t without_line = annotation->total_weight;
    const Instruction *samples = annotation->samples.items;
    for (size_t i = 0; i < annotation->samples.count; i++)
        without_line -= add_line(&weights, &files, samples[i].source, samples[i].weight);
    if (weights.count == 0)
        fail("'%s' has no source lines; give -b a binary with debug information, or try -a",
             annotation->symbol);
    for (size_t i = 0; i < annotation->code.count; i++)
        add_line(&weights, &files, annotation->code.items[i].source, 0);
    ARRAY_SORT(&weights, by_file_and_line);
    ARRAY_PUSH(&weights, (LineWeight){.file = INTERN_ABSENT});
    tsv_write_header("file line self share_pct unit text");
    for (const LineWeight *next = weights.items; next->file != INTERN_ABSENT;)
        next = write_file(annotation, next, intern_text(&files, next->file));
    if (without_line > 0)
        write_row(annotation, (SourceLine){0}, without_line, TEXT("(no source line)"));
    free(weights.items);
    intern_free(&files);
}
