#include "base/fail.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/text.h"

static const char *program = "tabtrace";
static void (*on_failure)(const char *message);

static _Thread_local jmp_buf catcher;
static _Thread_local char *caught_message; // NULL outside fail_catch

void fail_catch(void (*work)(void *context), void *context, char message[FAIL_MESSAGE_SIZE])
{
    caught_message = message;
    if (setjmp(catcher) == 0)
        work(context);
    caught_message = NULL;
}

void fail_set_program(const char *name)
{
    program = name;
}

void fail_set_handler(void (*handler)(const char *message))
{
    on_failure = handler;
}

// Messages quote the input, which must neither steer the terminal nor add a line.
static void make_printable(char *message)
{
    for (Text rest = text_of(message); rest.size > 0;) {
        size_t length = text_utf8_length(rest);
        if (length == 0 || (unsigned char)rest.data[0] < ' ' || rest.data[0] == '\x7f')
            message[rest.data - message] = '?';
        rest = text_from(rest, length ? length : 1);
    }
}

__attribute__((format(printf, 3, 0))) static void report(char *message, const char *label,
                                                         const char *format, va_list arguments)
{
    int used = snprintf(message, FAIL_MESSAGE_SIZE, "%s: %s", program, label);
    vsnprintf(message + used, (size_t)(FAIL_MESSAGE_SIZE - used), format, arguments);
    make_printable(message);
    progress_clear();
    fprintf(stderr, "%s\n", message);
}

static _Noreturn void end(int status, const char *message)
{
    void (*handler)(const char *) = on_failure;
    on_failure = NULL; // the handler may itself fail
    if (handler)
        handler(message);
    _exit(status);
}

void fail(const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    if (caught_message) {
        vsnprintf(caught_message, FAIL_MESSAGE_SIZE, format, arguments);
        va_end(arguments);
        longjmp(catcher, 1);
    }
    report(message, "", format, arguments);
    va_end(arguments);
    end(STATUS_BAD_INPUT, message);
}

void fail_usage(const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    report(message, "", format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", program);
    end(STATUS_BAD_USAGE, message);
}

void warning(const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    report(message, "warning: ", format, arguments);
    va_end(arguments);
}
