#include "summary/tracesum.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "android/names.h"
#include "base/children.h"
#include "base/file.h"
#include "import/exports.h"
#include "import/import.h"
#include "table/spreadsheet.h"
#include "tsv/escape.h"
#include "tsv/writer.h"

static size_t count_summaries(void)
{
    size_t count = 0;
    while (summary_list[count].name)
        count++;
    return count;
}

static bool is_made(const Tracesum *run, const char *name)
{
    int file = run->tables[summary_named(text_of(name)) - summary_list];
    return file >= 0 && file_size(file) > 0;
}

static void add_to_log(const Tracesum *run, const char *table, const char *status, Text message)
{
    Buffer row = {0};
    buffer_printf(&row, "%s\t%s\t", table, status);
    tsv_escape(&row, message);
    buffer_append_char(&row, '\n');
    file_write_temporary(run->log, file_size(run->log), row.data, row.size);
    buffer_free(&row);
}

// A fault of the machine is no fact about the trace, so there must be no log.
static void fail_unless_of_input(const Tracesum *run, Child *child)
{
    static const char *const faults[] = {": cannot open", ": cannot read:",  ": cannot write",
                                         ": cannot run",  ": out of memory", ": the input shrank",
                                         " is not done"};
    Text messages = buffer_text(&child->messages);
    bool is_fault = child->status > STATUS_BAD_INPUT;
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        is_fault |= child->status != STATUS_DONE && text_contains(messages, faults[i]);
    if (!is_fault)
        return;
    file_write(STDERR_FILENO, messages);
    if (text_contains(messages, " is not done"))
        _exit(STATUS_BAD_INPUT);
    fail("a step ended with status %d, so %s is not done", child->status, run->name);
}

// Its warnings or, with the status `refused`, why it failed.
static void log_child(const Tracesum *run, const char *table, Child *child, const char *refused)
{
    fail_unless_of_input(run, child);
    Text rest = text_trim(buffer_text(&child->messages));
    for (Text line; rest.size > 0 && text_split(&rest, '\n', &line);)
        if (child->status == STATUS_DONE || rest.size == 0)
            add_to_log(run, table, child->status == STATUS_DONE ? "warning" : refused, line);
    buffer_free(&child->messages);
}

static _Noreturn void write_summary(const Tracesum *run, size_t number, SummaryInput input)
{
    const Summary *summary = &summary_list[number];
    Text command = text_of(summary->command);
    fail_set_program(text_copy(text_head(command, text_find(command, " "))));
    input.variant = summary->variant;
    dup2(run->tables[number], STDOUT_FILENO);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    (input.source ? summary->from_trace : summary->from_exports)(&input);
    tsv_finish();
    if (run->wants_csv) {
        dup2(run->csvs[number], STDOUT_FILENO);
        spreadsheet_write(tsv_open_temporary(run->tables[number], summary->name),
                          &(SpreadsheetOptions){.starts_with_bom = true});
    }
    _exit(tsv_finish());
}

typedef struct {
    const char *path;
    char *schema;
} RunExport;

typedef ARRAY(RunExport) RunExports;

// None if the run has no export that gives this table.
static Words choose_exports(const RunExports *exports, const Summary *summary)
{
    Words chosen = {memory_zeroed(exports->count + 1, sizeof(char *)), 0};
    for (size_t i = 0; i < exports->count && summary->schemas && chosen.count == 0; i++)
        if (text_lists(summary->schemas, text_of(exports->items[i].schema)))
            chosen.items[chosen.count++] = exports->items[i].path;
    for (size_t i = 0; i < exports->count && summary->joined && chosen.count > 0; i++)
        if (text_lists(summary->joined, text_of(exports->items[i].schema)) &&
            exports->items[i].path != chosen.items[0])
            chosen.items[chosen.count++] = exports->items[i].path;
    return chosen;
}

static bool is_running(const Children *children, const char *name)
{
    for (size_t i = 0; name && i < children->count; i++)
        if (strcmp(summary_list[children->items[i].number].name, name) == 0)
            return true;
    return false;
}

static void wait_for_summary(const Tracesum *run, Children *children, Child *ended)
{
    Child child = children_wait(children);
    ended[child.number] = child;
    if (child.status != STATUS_DONE && ftruncate(run->tables[child.number], 0) != 0)
        fail("cannot write a temporary file: %s", strerror(errno));
}

// They start in the order of the list, so that those of the source run while the timeline loads.
static void write_summaries(const Tracesum *run, SummaryInput input, const RunExports *exports,
                            Timeline *unfilled)
{
    Children children = {0};
    Child *ended = memory_zeroed(count_summaries(), sizeof *ended);
    FOR_SUMMARIES (summary) {
        free((void *)input.exports.items);
        input.exports = choose_exports(exports, summary);
        if (run->tables[summary - summary_list] < 0 || is_made(run, summary->name) ||
            (summary->needs_slices && run->slices.count == 0) ||
            (input.source ? !summary->from_trace : input.exports.count == 0))
            continue;
        if (input.source && summary->needs_timeline && !input.timeline)
            input.timeline = timeline_fill(unfilled, android_request(ANDROID_BLAME_KINDS));
        while ((int)children.count >= run->cores || is_running(&children, summary->after))
            wait_for_summary(run, &children, ended);
        size_t number = (size_t)(summary - summary_list);
        if ((!summary->after || is_made(run, summary->after)) && children_fork(&children, number))
            write_summary(run, number, input);
    }
    while (children.count > 0)
        wait_for_summary(run, &children, ended);
    for (size_t i = 0; summary_list[i].name; i++) {
        log_child(run, summary_list[i].name, &ended[i], "skipped");
        if (ended[i].pid && ended[i].status == STATUS_DONE)
            add_to_log(run, summary_list[i].name, "done", TEXT(""));
    }
    free((void *)input.exports.items);
    free(ended);
}

static void summarise_trace(const Tracesum *run, const char **path)
{
    fail_set_program("pftrace2tsv");
    Source *source = import_open_trace(
        (Words){path, 1}, (StoredSourceOptions){.threads = run->cores, .is_read_often = true});
    write_summaries(run,
                    (SummaryInput){source, .process = run->process, .slices = run->slices,
                                   .tables = run->tables},
                    &(RunExports){0}, timeline_import_all(source));
}

static bool is_of_use(const char *schema, bool is_alone)
{
    FOR_SUMMARIES (summary)
        if ((summary->schemas && text_lists(summary->schemas, text_of(schema))) ||
            (summary->joined && !is_alone && text_lists(summary->joined, text_of(schema))))
            return true;
    return false;
}

// Each export is read through first, so that a damaged one is not taken for one that lacks data.
static void check_export(const Tracesum *run, const char *path, RunExports *exports)
{
    Children children = {0};
    if (children_fork(&children, 0)) {
        fail_set_program("xct2tsv");
        if (run->files.count == 1 || strcmp(exports_schema(path), "toc") != 0)
            exports_read_through(path);
        _exit(STATUS_DONE);
    }
    Child child = children_wait(&children);
    log_child(run, "input", &child, "failed");
    if (child.status != STATUS_DONE)
        return;
    ARRAY_PUSH(exports, (RunExport){path, exports_schema(path)});
    if (!is_of_use(ARRAY_LAST(exports)->schema, run->files.count == 1))
        add_to_log(run, "input", "skipped", TEXT("tracesum: no summary reads one of the exports"));
}

void tracesum_make(const Tracesum *run)
{
    add_to_log(run, "table", "status", TEXT("message"));
    add_to_log(run, "input", "tag", text_of(run->tag ? run->tag : ""));
    add_to_log(run, "input", "process", text_of(run->process ? run->process : ""));
    RunExports exports = {0};
    Children children = {0};
    for (const char **path = run->files.items; path < ARRAY_END(&run->files); path++) {
        if (exports_include(*path)) {
            check_export(run, *path, &exports);
        } else if (children_fork(&children, 0)) {
            summarise_trace(run, path);
            _exit(STATUS_DONE);
        } else {
            Child child = children_wait(&children);
            log_child(run, "input", &child, "failed");
        }
    }
    write_summaries(run, (SummaryInput){.tables = run->tables}, &exports, NULL);
    for (size_t i = 0; i < exports.count; i++)
        free(exports.items[i].schema);
    free(exports.items);
}

static void publish(int file, const char *prefix, const char *name, const char *suffix)
{
    Buffer path = {0};
    buffer_printf(&path, "%s.%s.%s", prefix, name, suffix);
    if (file_size(file) > 0)
        file_publish(file, buffer_string(&path));
    else
        unlink(buffer_string(&path));
    buffer_free(&path);
}

void tracesum_publish(const Tracesum *run, const char *prefix)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before); // so that Ctrl-C leaves no part of a file
    for (size_t i = 0; summary_list[i].name; i++) {
        publish(run->tables[i], prefix, summary_list[i].name, "tsv");
        publish(run->csvs[i], prefix, summary_list[i].name, "csv");
    }
    publish(run->log, prefix, "log", "tsv");
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void tracesum_open(Tracesum *run)
{
    run->tables = memory_zeroed(count_summaries(), sizeof(int));
    run->csvs = memory_zeroed(count_summaries(), sizeof(int));
    for (size_t i = 0; summary_list[i].name; i++) {
        bool is_asked_for = !run->only || text_lists(run->only, text_of(summary_list[i].name));
        run->tables[i] = is_asked_for ? file_open_temporary() : -1;
        run->csvs[i] = run->wants_csv ? file_open_temporary() : -1;
    }
    run->log = file_open_temporary();
}

void tracesum_close(Tracesum *run)
{
    for (size_t i = 0; summary_list[i].name; i++) {
        if (run->tables[i] >= 0)
            close(run->tables[i]);
        if (run->wants_csv)
            close(run->csvs[i]);
    }
    close(run->log);
    free(run->tables);
    free(run->csvs);
}
