// Errors and warnings: "name: file:line: what is wrong; what to do".
#ifndef BASE_FAIL_H
#define BASE_FAIL_H

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

enum { STATUS_DONE = 0, STATUS_BAD_INPUT = 1, STATUS_BAD_USAGE = 2, STATUS_CHECK_FAILED = 3 };
enum { FAIL_MESSAGE_SIZE = 4096 };

void fail_set_program(const char *name);

// `handler` receives the message of a failure, just before the program ends.
void fail_set_handler(void (*handler)(const char *message));

// Bad input or an I/O error: ends the program with STATUS_BAD_INPUT.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

// Calls `work`. If that fails, it is left where it was, and its message is kept for the caller to
// fail with, so that a thread which works ahead does not change which fault is reported.
void fail_catch(void (*work)(void *context), void *context, char message[FAIL_MESSAGE_SIZE]);

// Ends the program with STATUS_BAD_USAGE, and points to --help.
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);

void warning(const char *format, ...) PRINTF_LIKE(1);

#endif
