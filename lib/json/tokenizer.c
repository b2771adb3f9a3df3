#include "json/tokenizer.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

enum { BLOCK_SIZE = 128 << 10, MAX_ARGUMENT_SIZE = 4096, MAX_EVENT_SIZE = 16 << 20 };

// What the next value is, beside the members of an event.
enum { NEXT_OTHER = MEMBER_COUNT, NEXT_ARGS, NEXT_ID2, NEXT_ARGUMENT, NEXT_EVENTS, NEXT_FTRACE };

typedef struct {
    Input *input;
    JsonHandlers handlers;
    JsonOutline outline;
    yajl_handle yajl;
    int depth;        // how many arrays and objects are open
    int events_depth; // that inside the array of events, or 0 outside it
    int next;         // an EventMember, or one of the above
    int inner;        // what the object that is open in an event is: NEXT_ARGS, NEXT_ID2 or other
    TextSpan argument_key;
    JsonEvent event;
    Buffer opening; // the brackets and keys that lead into the array of events
    uint64_t token_count;
} JsonTokenizer;

static TextSpan keep(JsonTokenizer *json, Text text)
{
    Buffer *texts = &json->event.texts;
    if (texts->size + text.size > MAX_EVENT_SIZE)
        fail("%s: an event before byte %" PRIu64 " has more than the limit of %d MB of names and "
             "arguments; remove it",
             json->input->name, json->input->produced, MAX_EVENT_SIZE >> 20);
    buffer_append(texts, text);
    return (TextSpan){(uint32_t)(texts->size - text.size), (uint32_t)text.size};
}

static int member_of(Text key)
{
    static const struct {
        char key[5];
        int member;
    } members[] = {{"name", MEMBER_NAME}, {"ph", MEMBER_PHASE}, {"ts", MEMBER_TS},
                   {"pid", MEMBER_PID},   {"tid", MEMBER_TID},  {"cat", MEMBER_CATEGORY},
                   {"args", NEXT_ARGS},   {"dur", MEMBER_DUR},  {"id", MEMBER_ID},
                   {"id2", NEXT_ID2},     {"s", MEMBER_SCOPE}};
    // This runs for every key, so they are compared as words.
    char padded[4] = {0};
    if (key.size > sizeof padded)
        return NEXT_OTHER;
    for (size_t i = 0; i < key.size; i++)
        padded[i] = key.data[i];
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (memcmp(padded, members[i].key, sizeof padded) == 0)
            return members[i].member;
    return NEXT_OTHER;
}

static int inner_member_of(JsonTokenizer *json, Text key)
{
    if (json->inner == NEXT_ID2)
        return text_is(key, "local")    ? MEMBER_LOCAL_ID
               : text_is(key, "global") ? MEMBER_GLOBAL_ID
                                        : NEXT_OTHER;
    // Only counters and names need arguments, but those may come before the phase.
    char phase = event_phase(&json->event);
    if (json->inner != NEXT_ARGS || (phase && phase != 'C' && phase != 'M'))
        return NEXT_OTHER;
    json->argument_key = keep(json, key);
    return NEXT_ARGUMENT;
}

// Flutter's tools wrap the object that has the events in others.
static int outer_member_of(JsonTokenizer *json, Text key)
{
    if (json->depth == 1) {
        json->outline.has_samples |= text_is(key, "samples");
        json->outline.has_benchmarks |= text_is(key, "benchmarks");
    }
    return text_is(key, "traceEvents")         ? NEXT_EVENTS
           : text_is(key, "systemTraceEvents") ? NEXT_FTRACE
                                               : NEXT_OTHER;
}

static int on_key(void *context, const unsigned char *bytes, size_t size)
{
    JsonTokenizer *json = context;
    Text key = {(const char *)bytes, size};
    int level = json->depth - json->events_depth;
    json->token_count++;
    json->next = !json->events_depth ? outer_member_of(json, key)
                 : level == 1        ? member_of(key)
                 : level == 2        ? inner_member_of(json, key)
                                     : NEXT_OTHER;
    return true;
}

static int on_literal(void *context)
{
    JsonTokenizer *json = context;
    json->token_count++;
    json->next = NEXT_OTHER;
    return true;
}

static int on_boolean(void *context, int value)
{
    (void)value;
    return on_literal(context);
}

static int on_number(void *context, const char *bytes, size_t size)
{
    JsonTokenizer *json = context;
    if (json->next < MEMBER_COUNT) {
        json->event.members[json->next] = keep(json, (Text){bytes, size});
    } else if (json->next == NEXT_ARGUMENT && size <= MAX_ARGUMENT_SIZE) {
        EventArgument argument = {json->argument_key, keep(json, (Text){bytes, size})};
        ARRAY_PUSH(&json->event.arguments, argument);
    }
    return on_literal(context);
}

static int on_string(void *context, const unsigned char *bytes, size_t size)
{
    JsonTokenizer *json = context;
    json->event.has_quoted_id |= json->next == MEMBER_ID;
    if (json->next == NEXT_FTRACE)
        json->handlers.take_ftrace(json->handlers.context, (Text){(const char *)bytes, size});
    return on_number(context, (const char *)bytes, size);
}

static int go_deeper(JsonTokenizer *json, const char *opening)
{
    if (++json->depth > JSON_MAX_DEPTH)
        fail("%s: this JSON nests deeper than the limit of %d; check that it is a trace",
             json->input->name, JSON_MAX_DEPTH);
    if (!json->events_depth)
        buffer_append(&json->opening, text_of(opening));
    return on_literal(json);
}

// The two are of one length.
static const char OBJECT_OPENING[] = "{\"\":";
static const char ARRAY_OPENING[] = "[   ";

static int on_object(void *context)
{
    JsonTokenizer *json = context;
    if (json->events_depth && json->depth == json->events_depth + 1)
        json->inner = json->next;
    return go_deeper(json, OBJECT_OPENING);
}

static int on_array(void *context)
{
    JsonTokenizer *json = context;
    bool holds_events = json->depth == 0 || json->next == NEXT_EVENTS;
    go_deeper(json, ARRAY_OPENING);
    if (holds_events)
        json->events_depth = json->depth;
    return true;
}

static int on_end(void *context)
{
    JsonTokenizer *json = context;
    JsonEvent *event = &json->event;
    json->depth--;
    if (json->depth < json->events_depth || !json->events_depth) {
        json->events_depth = 0;
        json->opening.size -= strlen(ARRAY_OPENING);
    } else if (json->depth == json->events_depth) {
        json->handlers.take_event(json->handlers.context, event);
        memset(event->members, 0, sizeof event->members);
        event->texts.size = event->arguments.count = 0;
        event->has_quoted_id = false;
    }
    return on_literal(context);
}

static void start_yajl(JsonTokenizer *json)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_literal,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    json->yajl = yajl_alloc(&callbacks, NULL, json);
    // Bytes that are no UTF-8 are escaped when they become cells.
    yajl_config(json->yajl, yajl_dont_validate_strings, 1);
    yajl_config(json->yajl, yajl_allow_multiple_values, 1);
}

static bool feed(JsonTokenizer *json, Text bytes)
{
    return yajl_parse(json->yajl, (const unsigned char *)bytes.data, bytes.size) == yajl_status_ok;
}

// yajl cannot go on after an error, so a new one is led to the start of the array of events.
static void restart_in_events(JsonTokenizer *json)
{
    Buffer opening = json->opening;
    int events_depth = json->events_depth;
    json->opening = (Buffer){0};
    json->depth = json->events_depth = 0;
    yajl_free(json->yajl);
    start_yajl(json);
    feed(json, buffer_text(&opening));
    json->events_depth = events_depth;
    buffer_free(&opening);
}

static _Noreturn void fail_syntax(const JsonTokenizer *json, uint64_t offset)
{
    Text reason = text_trim(text_of((char *)yajl_get_error(json->yajl, 0, NULL, 0)));
    fail("%s: byte %" PRIu64 ": this JSON is broken (%.*s); mend it, or save the trace again",
         json->input->name, offset, TEXT_ARGS(reason));
}

// A program that logs its events may leave a comma after the last, or none between two.
static void parse_block(JsonTokenizer *json, Text block)
{
    for (Text rest = block; !feed(json, rest);) {
        rest = text_from(rest, MAX(yajl_get_bytes_consumed(json->yajl), 1) - 1);
        if (!json->events_depth || json->depth != json->events_depth ||
            !(text_starts_with(rest, "]") || text_starts_with(rest, "{")))
            fail_syntax(json, input_offset(json->input) + block.size - rest.size);
        restart_in_events(json);
    }
    input_skip(json->input, block.size);
}

JsonOutline json_tokenize(Input *input, JsonHandlers handlers)
{
    JsonTokenizer json = {.input = input, .handlers = handlers, .next = NEXT_OTHER};
    start_yajl(&json);
    if (text_starts_with(input_peek(input, BLOCK_SIZE), "\xef\xbb\xbf"))
        input_skip(input, 3);
    // yajl scans an unfinished token again with each block, so blocks grow while one lasts.
    size_t unfinished = 0;
    for (Text block; (block = input_peek(input, MAX(unfinished / 4, BLOCK_SIZE))).size > 0;) {
        uint64_t token_count = json.token_count;
        parse_block(&json, block);
        unfinished = json.token_count == token_count ? unfinished + block.size : 0;
        if (unfinished > JSON_MAX_TOKEN_SIZE)
            fail("%s: byte %" PRIu64 ": a string is longer than the limit of %d MB; remove it",
                 input->name, input_offset(input), JSON_MAX_TOKEN_SIZE >> 20);
    }
    // The format lets an array that is the whole file stay unclosed.
    json.outline.is_cut = json.depth > (json.events_depth == 1) || input_was_cut(input);
    yajl_free(json.yajl);
    buffer_free(&json.opening);
    buffer_free(&json.event.texts);
    free(json.event.arguments.items);
    return json.outline;
}
