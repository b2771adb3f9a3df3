#include "nightly/file_names.h"

#include "summary/summary.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static bool drop_suffix(Text *name, const char *suffixes)
{
    size_t size = name->size;
    while (size > 0 && name->data[size - 1] != '.')
        size--;
    bool is_listed = size > 1 && text_lists(suffixes, text_from(*name, size));
    if (is_listed)
        name->size = size - 1;
    return is_listed;
}

static Text without_end(Text text, const char *characters)
{
    while (text.size > 0 && strchr(characters, text.data[text.size - 1]))
        text.size--;
    return text;
}

static bool is_schema(Text word)
{
    FOR_SUMMARIES (summary)
        if ((summary->schemas && text_lists(summary->schemas, word)) ||
            (summary->joined && text_lists(summary->joined, word)))
            return true;
    return text_is(word, "toc");
}

Text file_names_run(Text file)
{
    // Macrobenchmark writes ART's method traces beside Perfetto's.
    if (text_contains(file, "-methodTracing-") || text_contains(file, "-stackSampling-"))
        return TEXT("");
    bool is_zip = drop_suffix(&file, "zip");
    drop_suffix(&file, "gz zst");
    if (drop_suffix(&file, "pftrace perfetto-trace perfetto_trace perfetto pb trace systrace "
                           "atrace ctrace"))
        return file;
    if (is_zip || !drop_suffix(&file, "xml"))
        return TEXT("");
    if (is_schema(file))
        return TEXT("run");
    Text last = text_from(file, without_end(file, LETTERS).size);
    if (last.size + 1 < file.size && is_schema(last) && file.data[file.size - last.size - 1] == '.')
        return text_head(file, file.size - last.size - 1);
    Text stem = without_end(file, "abcdefghijklmnopqrstuvwxyz-"); // the schema
    return stem.size > 1 && text_ends_with(stem, ".") ? text_head(stem, stem.size - 1) : file;
}

Text file_names_scenario(Text run)
{
    for (size_t at = run.size; at > 0; at--) {
        Text rest = text_from(run, at);
        if (text_skip(&rest, "_iter") && rest.size > 0 && strchr("0123456789", rest.data[0]))
            return text_head(run, at);
    }
    Text scenario = without_end(without_end(run, "0123456789"), "-_. ");
    return scenario.size > 0 ? scenario : TEXT("run");
}

bool file_names_toc(Text file)
{
    drop_suffix(&file, "gz zst");
    return drop_suffix(&file, "xml") &&
           (text_ends_with(file, "toc") || text_starts_with(file, "toc-"));
}
