// The command line that all filters share: options from a table, --help and --version.
#ifndef BASE_CLI_H
#define BASE_CLI_H

#include <stdint.h>

#include "base/text.h"

// Words of the command line. They live as long as the program.
typedef struct {
    const char **items;
    size_t count;
} Words;

// An option sets `value` (once), adds to `values`, or sets `flag`.
typedef struct {
    char letter; // 0 for none
    const char *name;
    const char *argument; // its name in the help, or NULL if there is none
    const char *help;
    const char **value;
    Words *values;
    bool *flag;
    size_t *operands_before; // if set, receives the number of operands before the option
} CliOption;

typedef struct {
    const char *name;
    const char *synopsis; // what follows the name
    const char *summary;
    const char *example;
    const CliOption *options; // the last one is {0}
    size_t own_operands;      // how many operands come before the input files
    bool reads_no_stdin;
} Cli;

// Returns the operands. With no input file and a terminal on stdin, it prints the usage and exits.
Words cli_parse(const Cli *cli, int argc, char **argv);

// These convert the value of `option`, which is its name as typed ("--every"), or fail_usage.
int64_t cli_duration(const char *option, const char *value);
int64_t cli_period(const char *option, const char *value); // a duration above 0
int64_t cli_int(const char *option, const char *value, int64_t least, int64_t most);
double cli_number(const char *option, const char *value, double least, double most);

// The position of `value` among `choices`, which are separated by '|'. NULL gives 0.
int cli_choice(const char *option, const char *value, const char *choices);

#endif
