#include "ftrace/parser.h"

void ftrace_parser_init(FtraceParser *parser, Storage *storage)
{
    *parser = (FtraceParser){.storage = storage,
                             .slices.storage = storage,
                             .sched = {.storage = storage, .states.storage = storage},
                             .binder.slices = &parser->slices};
}

static void leave_open_rows(FtraceParser *parser)
{
    sched_free(&parser->sched);
    slices_free(&parser->slices);
    binder_free(&parser->binder);
}

void ftrace_enter_session(FtraceParser *parser, uint32_t session)
{
    size_t count = parser->sessions.count;
    if (map_number(&parser->sessions, session) == count && count > 0)
        leave_open_rows(parser);
}

void ftrace_parser_free(FtraceParser *parser)
{
    leave_open_rows(parser);
    map_free(&parser->address_spaces);
    map_free(&parser->sessions);
    buffer_free(&parser->scratch);
}
