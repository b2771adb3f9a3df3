#include "tsv/writer.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/format.h"
#include "base/progress.h"
#include "tsv/escape.h"

// Small enough to stay in the cache between being formatted and being written.
enum { FLUSH_SIZE = 128 << 10 };

// Whole rows, and then the fields of the open row, each followed by a tab.
static Buffer pending;
static size_t whole_size;
static bool has_begun;
static volatile sig_atomic_t mid_write;

// A full disk has no room for another line, so the mark goes over the table's last bytes.
static void mark_full_file(void)
{
    Text mark = TEXT("\n#error: cannot write\n");
    off_t end = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    if (end > 0 && lseek(STDOUT_FILENO, MAX(end - (off_t)mark.size, 0), SEEK_SET) >= 0)
        file_write(STDOUT_FILENO, mark);
}

static _Noreturn void fail_to_write(void)
{
    int error = errno;
    if (error == EPIPE) // reached only where SIGPIPE is ignored
        _exit(STATUS_DONE);
    fail_set_handler(NULL);
    mark_full_file();
    fail("cannot write the output: %s", strerror(error));
}

static void write_out(Text rows)
{
    progress_clear();
    mid_write = true;
    if (!file_write(STDOUT_FILENO, rows))
        fail_to_write();
    mid_write = false;
}

static void flush(void)
{
    write_out(text_head(buffer_text(&pending), whole_size));
    pending.size = whole_size = 0;
}

static void end_with_error(const char *message)
{
    has_begun = false;
    flush();
    file_write(STDOUT_FILENO, TEXT("#error: "));
    file_write(STDOUT_FILENO, text_of(message));
    file_write(STDOUT_FILENO, TEXT("\n"));
}

static void end_on_signal(int number)
{
    static const char line[] = "\n#error: interrupted\n";
    alarm(1); // the reader may have stopped reading
    ssize_t written = write(STDOUT_FILENO, line + !mid_write, sizeof line - 1 - !mid_write);
    (void)written;
    raise(number);
}

static void catch_signal(int number)
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action.sa_handler = end_on_signal;
    action.sa_flags = (int)SA_RESETHAND;
    sigaddset(&action.sa_mask, SIGPIPE);
    sigaction(number, &action, NULL);
}

void tsv_pass_failure_on(void)
{
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode))
        fail_set_handler(end_with_error);
}

void tsv_begin(void)
{
    pending = (Buffer){0};
    whole_size = 0;
    has_begun = true;
    file_widen_pipe(STDOUT_FILENO);
    fail_set_handler(end_with_error);
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
    catch_signal(SIGHUP);
    signal(SIGXFSZ, SIG_IGN);
}

void tsv_write_header(const char *names)
{
    tsv_begin();
    Text name;
    for (Text rest = text_of(names); text_split(&rest, ' ', &name);)
        tsv_put_text(name);
    tsv_end_row();
}

void tsv_write_header_once(const char *names)
{
    if (!has_begun)
        tsv_write_header(names);
}

static char *number_room(void)
{
    return buffer_reserve(&pending, FORMAT_ROOM + 1);
}

static void end_number(char *end)
{
    *end = '\t';
    pending.size = (size_t)(end + 1 - pending.data);
}

void tsv_put_empty(void)
{
    buffer_append_char(&pending, '\t');
}

void tsv_put_text(Text raw)
{
    tsv_escape(&pending, raw);
    tsv_put_empty();
}

void tsv_put_string(const char *raw)
{
    tsv_put_text(text_of(raw));
}

void tsv_put_cell(Text cell)
{
    tsv_escape_loose(&pending, cell);
    tsv_put_empty();
}

void tsv_put_int(int64_t value)
{
    end_number(format_int(number_room(), value));
}

void tsv_put_int_or_none(int64_t value)
{
    end_number(value == INT64_MIN ? number_room() : format_int(number_room(), value));
}

void tsv_put_uint(uint64_t value)
{
    end_number(format_uint(number_room(), value));
}

void tsv_put_fixed(double value, int decimals)
{
    end_number(format_fixed(number_room(), value, decimals));
}

void tsv_put_double(double value)
{
    end_number(format_double(number_room(), value));
}

void tsv_put_ms(int64_t ns)
{
    end_number(format_scaled(number_room(), ns, 6, 3));
}

void tsv_put_ms_if(bool is_known, int64_t ns)
{
    end_number(is_known ? format_scaled(number_room(), ns, 6, 3) : number_room());
}

void tsv_end_row(void)
{
    pending.data[pending.size - 1] = '\n';
    tsv_commit_rows(pending.data + pending.size);
}

char *tsv_reserve_rows(size_t size)
{
    return buffer_reserve(&pending, size);
}

void tsv_commit_rows(const char *end)
{
    pending.size = whole_size = (size_t)(end - pending.data);
    if (whole_size >= FLUSH_SIZE)
        flush();
}

void tsv_write_bytes(Text bytes)
{
    if (bytes.size >= FLUSH_SIZE / 4) { // not worth a copy
        flush();
        write_out(bytes);
        return;
    }
    buffer_append(&pending, bytes);
    tsv_commit_rows(tsv_reserve_rows(0));
}

int tsv_finish(void)
{
    flush();
    buffer_free(&pending);
    has_begun = false;
    fail_set_handler(NULL);
    // A network file system may report a failed write only on close. Closing a copy asks it.
    if (close(dup(STDOUT_FILENO)) != 0)
        fail_to_write();
    return STATUS_DONE;
}
