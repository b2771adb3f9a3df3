// The text of a method trace:
//
//     *version
//     3
//     clock=dual
//     *threads
//     4267 <tab> main
//     *methods
//     0x14 <tab> java.lang.Object <tab> wait <tab> (J)V <tab> Object.java
//     *end
#include "art/trace.h"
#include "base/parse.h"

void art_name_method(MethodTrace *trace, uint64_t id, Text description)
{
    static const char *const separators[] = {"", ".", ": "};
    trace->scratch.size = 0;
    description = text_trim(description);
    Text part;
    for (size_t i = 0; i < COUNT_OF(separators) && text_split(&description, '\t', &part); i++) {
        buffer_append(&trace->scratch, text_of(separators[i]));
        buffer_append(&trace->scratch, part);
    }
    map_put(&trace->methods, id, intern_add(&trace->method_names, buffer_text(&trace->scratch)));
}

void art_read_method_line(MethodTrace *trace, Text line)
{
    Text word;
    uint64_t id;
    if (text_split(&line, '\t', &word) && parse_hex(word, &id))
        art_name_method(trace, id, line);
    else
        loss_tally(&trace->storage->losses, TALLY_CORRUPT, ONLY(SLICE), 1);
}

void art_name_thread(MethodTrace *trace, int32_t tid, Text name)
{
    Tasks *tasks = &trace->storage->tasks;
    tasks_name_thread(tasks, tasks_lookup(tasks, tid), names_add(trace->storage->names, name),
                      THREAD_NAME_PROCESS_TREE);
}

static bool parse_id(Text word, int32_t *id)
{
    uint64_t number = 0;
    bool is_id = parse_uint(word, &number) && number <= INT32_MAX;
    *id = is_id ? (int32_t)number : 0;
    return is_id;
}

static void read_thread_line(MethodTrace *trace, Text line)
{
    Text word;
    int32_t tid;
    if (text_split(&line, '\t', &word) && parse_id(word, &tid))
        art_name_thread(trace, tid, line);
    else
        loss_tally(&trace->storage->losses, TALLY_CORRUPT, ONLY(THREAD), 1);
}

static void read_option(MethodTrace *trace, Text line)
{
    if (text_is(line, "clock=thread-cpu"))
        fail("%s: this method trace has only each thread's CPU time, which has no place on a "
             "timeline; record it with --clock-type wall or dual",
             trace->storage->name);
    if (text_is(line, "data-file-overflow=true"))
        loss_add(&trace->storage->losses, loss_named("buffer_full", ALL_KINDS),
                 "the runtime's buffer filled up, so the end of the trace is missing; record with "
                 "a larger bufferSize, by sampling, or with am profile --streaming");
    else if (text_skip(&line, "num-method-calls="))
        parse_uint(line, &trace->promised_count);
    else if (text_skip(&line, "pid="))
        parse_id(line, &trace->pid);
}

bool art_read_summary_line(MethodTrace *trace, Text line)
{
    if (text_starts_with(line, "*"))
        trace->section = text_is(line, "*version")   ? SECTION_OPTIONS
                         : text_is(line, "*threads") ? SECTION_THREADS
                         : text_is(line, "*methods") ? SECTION_METHODS
                                                     : SECTION_OTHER;
    else if (trace->section == SECTION_OPTIONS)
        read_option(trace, line);
    else if (trace->section == SECTION_THREADS && line.size > 0)
        read_thread_line(trace, line);
    else if (trace->section == SECTION_METHODS && line.size > 0)
        art_read_method_line(trace, line);
    return !text_is(line, "*end");
}
