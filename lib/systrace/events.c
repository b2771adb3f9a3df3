#include "systrace/events.h"

#include "base/parse.h"
#include "ftrace/handlers.h"

typedef enum {
    NUMBER,
    WORD,
    PHRASE, // may hold spaces, and ends at the next key
} ValueForm;

typedef struct {
    const char *key;
    uint32_t field;
    ValueForm form;
} EventKey;

enum { MAX_KEYS = 7 };

typedef struct {
    const char *name;
    FtraceType type;
    EventKey keys[MAX_KEYS + 1]; // in the order of the line
} TextEvent;

// Like trace_processor, this leaves out the birth, renaming and end of threads: each line names
// its own task and process. And like it, this ends a comm at its first space.
// clang-format off
static const TextEvent events[] = {
    {"sched_switch", FTRACE_SCHED_SWITCH, {{"prev_comm=", 1, WORD}, {" prev_pid=", 2, NUMBER},
        {" prev_state=", 4, WORD}, {" next_comm=", 5, WORD}, {" next_pid=", 6, NUMBER},
        {" next_prio=", 7, NUMBER}}},
    {"tracing_mark_write", FTRACE_PRINT, {{"", 2, PHRASE}}},
    {"sched_waking", FTRACE_SCHED_WAKING, {{"comm=", 1, WORD}, {" pid=", 2, NUMBER}}},
    {"sched_wakeup", FTRACE_SCHED_WAKING, {{"comm=", 1, WORD}, {" pid=", 2, NUMBER}}},
    {"cpu_idle", FTRACE_CPU_IDLE, {{"state=", 1, NUMBER}, {"cpu_id=", 2, NUMBER}}},
    {"cpu_frequency", FTRACE_CPU_FREQUENCY, {{"state=", 1, NUMBER}, {"cpu_id=", 2, NUMBER}}},
    {"cpu_frequency_limits", FTRACE_CPU_FREQUENCY_LIMITS,
        {{"=", 1, NUMBER}, {"=", 2, NUMBER}, {"cpu_id=", 3, NUMBER}}},
    {"sched_blocked_reason", FTRACE_SCHED_BLOCKED_REASON,
        {{"pid=", 1, NUMBER}, {"wait=", 3, NUMBER}, {"caller=", 2, WORD}}},
    {"binder_transaction", FTRACE_BINDER_TRANSACTION, {{"transaction=", 1, NUMBER},
        {"dest_thread=", 4, NUMBER}, {"reply=", 5, NUMBER}, {"flags=", 7, NUMBER}}},
    {"binder_transaction_received", FTRACE_BINDER_RECEIVED, {{"transaction=", 1, NUMBER}}},
    {"binder_command", FTRACE_BINDER_COMMAND, {{"cmd=", 1, NUMBER}}},
    {"binder_return", FTRACE_BINDER_RETURN, {{"cmd=", 1, NUMBER}}},
    {"binder_lock", FTRACE_BINDER_LOCK, {{0}}},
    {"binder_locked", FTRACE_BINDER_LOCKED, {{0}}},
    {"binder_unlock", FTRACE_BINDER_UNLOCK, {{0}}},
    {"workqueue_execute_start", FTRACE_WORKQUEUE_START, {{"function ", 2, PHRASE}}},
    {"workqueue_execute_end", FTRACE_WORKQUEUE_END, {{0}}},
    {"clock_set_rate", FTRACE_CLOCK_SET_RATE, {{"", 1, PHRASE}, {" state=", 2, NUMBER}}},
    {"gpu_frequency", FTRACE_GPU_FREQUENCY, {{"state=", 2, NUMBER}}},
    {"devfreq_frequency", FTRACE_DEVFREQ_FREQUENCY,
        {{"dev_name=", 1, WORD}, {" freq=", 2, NUMBER}}},
    {"thermal_temperature", FTRACE_THERMAL_TEMPERATURE,
        {{"thermal_zone=", 4, WORD}, {" temp=", 2, NUMBER}}},
    {"cdev_update", FTRACE_CDEV_UPDATE, {{"type=", 2, WORD}, {"target=", 1, NUMBER}}},
    {"rss_stat", FTRACE_RSS_STAT, {{0}}},
    {"gpu_mem_total", FTRACE_GPU_MEM_TOTAL, {{"pid=", 2, NUMBER}, {"size=", 3, NUMBER}}},
    {"mark_victim", FTRACE_MARK_VICTIM, {{"pid=", 1, NUMBER}}},
    {"suspend_resume", FTRACE_SUSPEND_RESUME, {{0}}},
    {"0", FTRACE_PRINT, {{"", 2, PHRASE}}},
    {"print", FTRACE_PRINT, {{"", 2, PHRASE}}},
};
// clang-format on

static bool set_number(Fields *fields, uint32_t field, Text word)
{
    uint64_t bits = 0;
    int64_t value = 0;
    bool is_hex = text_starts_with(word, "0x");
    if (is_hex ? !parse_hex(word, &bits) : !parse_int(word, &value) && !parse_uint(word, &bits))
        return false;
    fields_set_number(fields, field, bits ? bits : (uint64_t)value);
    return true;
}

static bool read_fields(Fields *fields, const EventKey *keys, Text rest)
{
    for (const EventKey *key = keys; key->key; key++) {
        size_t start = *key->key ? text_find(rest, key->key) : 0;
        if (start == TEXT_NOT_FOUND)
            return false;
        rest = text_from(rest, start + strlen(key->key));
        const char *end = key->form == PHRASE ? key[1].key : " ";
        Text value = end ? text_head(rest, text_find(rest, end)) : rest;
        rest = text_from(rest, value.size);
        if (key->form != NUMBER)
            fields_set_text(fields, key->field, value);
        else if (!set_number(fields, key->field, value))
            return false;
    }
    return true;
}

// Kernels differ in these keys and their order: "member=1 size=8192B" on the oldest, and
// "mm_id=7 curr=1 type=MM_ANONPAGES size=8192B" on the newest.
static bool read_rss_fields(Fields *fields, Text rest)
{
    enum { MEMBER = 1, SIZE, CURR, MM_ID };
    static const char *const keys[] = {[MEMBER] = "member=", "size=", "curr=", "mm_id="};
    static const char *const types[] = {"type=MM_FILEPAGES", "type=MM_ANONPAGES",
                                        "type=MM_SWAPENTS", "type=MM_SHMEMPAGES"};
    for (Text word; text_split(&rest, ' ', &word);) {
        for (uint32_t member = 0; member < COUNT_OF(types); member++)
            if (text_is(word, types[member]))
                fields_set_number(fields, MEMBER, member);
        for (uint32_t field = MEMBER; field <= MM_ID; field++)
            if (text_skip(&word, keys[field]))
                set_number(fields, field, text_head(word, text_find(word, "B")));
    }
    return fields_has(fields, MEMBER) && fields_has(fields, SIZE);
}

// "machine_suspend[3] begin"
static bool read_suspend_fields(Fields *fields, Text rest)
{
    enum { ACTION = 1, VAL, START };
    Text action = TEXT("");
    Text value = TEXT("");
    text_split(&rest, '[', &action);
    text_split(&rest, ']', &value);
    fields_set_text(fields, ACTION, action);
    fields_set_number(fields, START, text_is(rest, " begin"));
    return set_number(fields, VAL, value);
}

static ThreadId thread_of(Storage *storage, const FtraceLine *line)
{
    Tasks *tasks = &storage->tasks;
    ThreadId thread =
        line->tgid ? tasks_bind(tasks, line->tid, line->tgid) : tasks_lookup(tasks, line->tid);
    if (!text_is(line->task, "<...>"))
        tasks_name_thread(tasks, thread, names_add(storage->names, line->task), THREAD_NAME_FTRACE);
    return thread;
}

void text_event_parse(FtraceParser *parser, const FtraceLine *line, bool has_wakings)
{
    enum { WOKEN_TID = 2 };
    Storage *storage = parser->storage;
    KernelEvent event = {
        .ts = line->ts, .cpu = line->cpu, .tid = line->tid, .thread = thread_of(storage, line)};
    const TextEvent *known = events;
    while (known < events + COUNT_OF(events) && !text_is(line->event, known->name))
        known++;
    if (known == events + COUNT_OF(events))
        return;
    event.type = known->type;
    bool is_whole = event.type == FTRACE_RSS_STAT ? read_rss_fields(&event.fields, line->body)
                    : event.type == FTRACE_SUSPEND_RESUME
                        ? read_suspend_fields(&event.fields, line->body)
                        : read_fields(&event.fields, known->keys, line->body);
    if (!is_whole)
        loss_tally(&storage->losses, TALLY_CORRUPT, FTRACE_GIVES, 1);
    else if (!text_is(line->event, "sched_wakeup"))
        ftrace_handle(parser, &event);
    else if (!has_wakings)
        sched_wake(&parser->sched, event.ts,
                   tasks_lookup(&storage->tasks, fields_int32(&event.fields, WOKEN_TID)), event.tid,
                   line->irq);
}
