#include "systrace/dump.h"

#include "base/parse.h"

// USER PID PPID VSZ RSS WCHAN PC S NAME COMM, and USER PID TID CMD.
enum { WORD_PID = 1, WORD_PPID = 2, WORD_TID = 2, WORD_THREAD_NAME = 3, WORD_PROCESS_NAME = 8 };

// The line from that word on.
static Text from_word(Text line, int word)
{
    line = text_trim(line);
    for (; word > 0; word--)
        line = text_trim(text_from(line, text_find(line, " ")));
    return line;
}

static Text word_at(Text line, int word)
{
    line = from_word(line, word);
    return text_head(line, text_find(line, " "));
}

static bool id_at(Text line, int word, int32_t *id)
{
    int64_t value = 0;
    bool is_id = parse_int(word_at(line, word), &value) && value >= 0 && value <= INT32_MAX;
    *id = (int32_t)value;
    return is_id;
}

DumpTable dump_read_line(Storage *storage, DumpTable table, Text line)
{
    if (text_is(word_at(line, 0), "USER") && text_is(word_at(line, WORD_PID), "PID"))
        return text_is(word_at(line, WORD_TID), "TID") ? DUMP_THREADS : DUMP_PROCESSES;
    int32_t pid;
    int32_t other;
    if (table == DUMP_NONE || !id_at(line, WORD_PID, &pid) || !id_at(line, WORD_PPID, &other))
        return table;
    Tasks *tasks = &storage->tasks;
    if (table == DUMP_THREADS) {
        ThreadId thread = tasks_bind(tasks, other, pid);
        tasks_name_thread(tasks, thread,
                          names_add(storage->names, from_word(line, WORD_THREAD_NAME)),
                          THREAD_NAME_FTRACE);
    } else {
        ProcessId parent = tasks_process(tasks, other);
        ProcessId process = tasks_process(tasks, pid);
        tasks->processes.items[process].parent = parent;
        tasks_name_process(tasks, process,
                           names_add(storage->names, word_at(line, WORD_PROCESS_NAME)),
                           PROCESS_NAME_SYSTEM);
    }
    return table;
}
