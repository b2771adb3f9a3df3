#include "systrace/line.h"

#include "base/parse.h"

// A task's name is cut to 15 bytes, so the CPU stands near the start of the line.
enum { MAX_CPU_OFFSET = 128, FRACTION_DIGITS = 9 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool parse_id(Text text, int32_t *id)
{
    uint64_t value;
    bool is_id = parse_uint(text, &value) && value <= INT32_MAX;
    *id = is_id ? (int32_t)value : 0;
    return is_id;
}

// From its end, since the task's name may hold anything.
static bool parse_task(Text text, FtraceLine *line)
{
    text = text_trim(text);
    line->tgid = 0;
    if (text_ends_with(text, ")")) {
        size_t open = text.size;
        while (open > 0 && text.data[open - 1] != '(')
            open--;
        if (open == 0)
            return false;
        parse_id(text_trim((Text){text.data + open, text.size - open - 1}), &line->tgid);
        text = text_trim(text_head(text, open - 1));
    }
    size_t digits = text.size;
    while (digits > 0 && is_digit(text.data[digits - 1]))
        digits--;
    line->task = text_head(text, digits - 1);
    return digits > 0 && text.data[digits - 1] == '-' &&
           parse_id(text_from(text, digits), &line->tid);
}

static Text take_word(Text *rest)
{
    while (text_skip(rest, " "))
        continue;
    Text word = {rest->data, 0};
    while (word.size < rest->size && word.data[word.size] != ' ')
        word.size++;
    *rest = text_from(*rest, word.size + 1);
    return word;
}

// "51.000123:", as two integers, since a double would round it.
static bool parse_time(Text word, int64_t *ts)
{
    size_t point = text_find(word, ".");
    if (point == TEXT_NOT_FOUND || !text_ends_with(word, ":"))
        return false;
    Text fraction =
        text_head((Text){word.data + point + 1, word.size - point - 2}, FRACTION_DIGITS);
    uint64_t seconds;
    uint64_t ns;
    if (!parse_uint(text_head(word, point), &seconds) || !parse_uint(fraction, &ns) ||
        seconds >= INT64_MAX / 1000000000)
        return false;
    for (size_t digits = fraction.size; digits < FRACTION_DIGITS; digits++)
        ns *= 10;
    *ts = (int64_t)(seconds * 1000000000 + ns);
    return true;
}

static bool parse_event(Text rest, FtraceLine *line)
{
    Text word = take_word(&rest);
    line->irq = 0;
    if (word.size > 2 && !text_ends_with(word, ":")) {
        line->irq = word.data[2] == 'h' || word.data[2] == 'H' || word.data[2] == 's' ? '1' : '0';
        word = take_word(&rest);
    }
    if (!parse_time(word, &line->ts))
        return false;
    line->event = take_word(&rest);
    line->event.size -= text_ends_with(line->event, ":");
    // A mark is printed under its kernel function's name, to which a compiler may add ".llvm.N".
    if (text_starts_with(line->event, "tracing_mark_write"))
        line->event.size = strlen("tracing_mark_write");
    line->body = text_trim(rest);
    return line->event.size > 0;
}

bool ftrace_line_parse(Text text, FtraceLine *line)
{
    Text head = text_head(text, MAX_CPU_OFFSET);
    for (const char *at = head.data; (at = memchr(at, '[', (size_t)(head.data + head.size - at)));
         at++) {
        size_t open = (size_t)(at - text.data);
        size_t close = open + 1;
        while (close < text.size && is_digit(text.data[close]))
            close++;
        int32_t cpu;
        if (text_starts_with(text_from(text, close), "] ") &&
            parse_id((Text){text.data + open + 1, close - open - 1}, &cpu) &&
            parse_task(text_head(text, open), line) &&
            parse_event(text_from(text, close + 1), line)) {
            line->cpu = (uint32_t)cpu;
            return true;
        }
    }
    return false;
}
