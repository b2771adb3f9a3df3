#include "base/cli.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/parse.h"
#include "base/progress.h"
#include "base/version.h"

// What getopt_long returns. The long form of option N gives FIRST_OPTION + N.
enum { OPERAND = 1, HELP = 'h', VERSION = 256, FIRST_OPTION };

typedef ARRAY(struct option) LongOptions;

static Words operands;

static void print_option(FILE *stream, const CliOption *option)
{
    Buffer forms = {0};
    if (option->letter)
        buffer_printf(&forms, "-%c, ", option->letter);
    buffer_printf(&forms, "%s--%s %s", option->letter ? "" : "    ", option->name,
                  option->argument ? option->argument : "");
    fprintf(stream, "  %-27s %s\n", buffer_string(&forms), option->help);
    buffer_free(&forms);
}

static void print_help(FILE *stream, const Cli *cli)
{
    fprintf(stream, "usage: %s %s\n\n%s\n\n", cli->name, cli->synopsis, cli->summary);
    for (const CliOption *option = cli->options; option->name; option++)
        print_option(stream, option);
    print_option(stream, &(CliOption){.letter = 'h', .name = "help", .help = "show this help"});
    print_option(stream, &(CliOption){.name = "version", .help = "show the version"});
    fprintf(stream, "\nexample:\n  %s\n\nSee %s(1).\n", cli->example, cli->name);
}

static _Noreturn void exit_after_printing(void)
{
    if (fflush(stdout) != 0)
        fail("cannot write the output: %s", strerror(errno));
    _exit(STATUS_DONE);
}

static void add_word(Words *words, const char *word)
{
    words->items = memory_resize(words->items, words->count + 1, sizeof *words->items);
    words->items[words->count++] = word;
}

static void describe_to_getopt(const Cli *cli, Buffer *letters, LongOptions *names)
{
    // The '-' keeps operands in their place among the options, and the ':' silences getopt.
    buffer_append(letters, TEXT("-:h"));
    for (int i = 0; cli->options[i].name; i++) {
        const CliOption *option = &cli->options[i];
        if (option->letter)
            buffer_printf(letters, "%c%s", option->letter, option->argument ? ":" : "");
        int has_argument = option->argument ? required_argument : no_argument;
        ARRAY_PUSH(names, (struct option){option->name, has_argument, NULL, FIRST_OPTION + i});
    }
    ARRAY_PUSH(names, (struct option){"help", no_argument, NULL, HELP});
    ARRAY_PUSH(names, (struct option){"version", no_argument, NULL, VERSION});
    ARRAY_PUSH(names, (struct option){0});
}

static void take_option(const Cli *cli, int code)
{
    const CliOption *option = cli->options;
    while (option->letter != code && option - cli->options != code - FIRST_OPTION)
        option++;
    if (option->value && *option->value)
        fail_usage("--%s is given twice; give it once", option->name);
    if (option->value)
        *option->value = optarg;
    if (option->values)
        add_word(option->values, optarg);
    if (option->flag)
        *option->flag = true;
    if (option->operands_before)
        *option->operands_before = operands.count;
}

static void take_word(const Cli *cli, int code, const char *word)
{
    switch (code) {
    case OPERAND:
        add_word(&operands, optarg);
        break;
    case HELP:
        print_help(stdout, cli);
        exit_after_printing();
    case VERSION:
        printf("%s (tabtrace) %s\n", cli->name, TABTRACE_VERSION);
        exit_after_printing();
    case ':':
        fail_usage("%s needs a value", word);
    case '?':
        if (optopt > 0 && optopt < VERSION)
            fail_usage("unknown option -%c", optopt);
        fail_usage("unknown option %s", word);
    default:
        take_option(cli, code);
    }
}

Words cli_parse(const Cli *cli, int argc, char **argv)
{
    fail_set_program(cli->name);
    progress_start(cli->name);
    Buffer letters = {0};
    LongOptions names = {0};
    describe_to_getopt(cli, &letters, &names);
    operands = (Words){0};
    int code;
    while ((code = getopt_long(argc, argv, buffer_string(&letters), names.items, NULL)) != -1)
        take_word(cli, code, argv[optind - 1]);
    for (int i = optind; i < argc; i++)
        add_word(&operands, argv[i]);
    buffer_free(&letters);
    free(names.items);
    if (operands.count <= cli->own_operands && !cli->reads_no_stdin && isatty(STDIN_FILENO)) {
        print_help(stderr, cli);
        _exit(STATUS_BAD_USAGE);
    }
    return operands;
}

int64_t cli_duration(const char *option, const char *value)
{
    int64_t ns;
    if (!parse_duration(text_of(value), &ns))
        fail_usage("%s: '%s' is not a duration; give a number and a unit, as in 250ms or 2s",
                   option, value);
    return ns;
}

int64_t cli_period(const char *option, const char *value)
{
    int64_t ns = cli_duration(option, value);
    if (ns == 0)
        fail_usage("%s: '%s' is no time at all; give a duration above 0", option, value);
    return ns;
}

int64_t cli_int(const char *option, const char *value, int64_t least, int64_t most)
{
    int64_t number;
    if (!parse_int(text_of(value), &number) || number < least || number > most)
        fail_usage("%s: '%s' is not a whole number from %" PRId64 " to %" PRId64, option, value,
                   least, most);
    return number;
}

double cli_number(const char *option, const char *value, double least, double most)
{
    double number;
    if (!parse_double(text_of(value), &number) || number < least || number > most)
        fail_usage("%s: '%s' is not a number from %g to %g", option, value, least, most);
    return number;
}

int cli_choice(const char *option, const char *value, const char *choices)
{
    Text rest = text_of(choices);
    Text choice;
    for (int position = 0; text_split(&rest, '|', &choice); position++)
        if (!value || text_is(choice, value))
            return position;
    fail_usage("%s: '%s' is not one of %s", option, value, choices);
}
