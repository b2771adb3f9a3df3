// Each step takes the position of its first byte, and returns the one after its last, or NULL.
#include "xctrace/scanner.h"

#include "xctrace/plain.h"

enum { MAX_NAME_SIZE = 100, MAX_ATTRIBUTES = 32 };

static inline const char *skip_blanks(const char *at, uint64_t *line)
{
    for (; *at == '\n' || *at == ' ' || *at == '\t' || *at == '\r'; at++)
        *line += *at == '\n';
    return at;
}

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static const char *take_name(Record *record, const char *at, uint32_t *name)
{
    Text text = {at, 0};
    while (is_letter(*at) || (*at >= '0' && *at <= '9') || *at == '-' || *at == '_')
        at++;
    text.size = (size_t)(at - text.data);
    // A name that runs into the end of the bytes, or into a colon, is not yet known.
    if (!is_letter(text.data[0]) || text.size > MAX_NAME_SIZE || !*at || !strchr(" =/>", *at))
        return NULL;
    *name = record_number_name(record, text);
    return *name == INTERN_ABSENT ? NULL : at;
}

static inline const char *take_tag(Scanner *scanner, const char *at, NameGuess *guess)
{
    if (guess->text.size && plain_starts_with(at, guess->text)) {
        const char *end = at + guess->text.size;
        if (*end == ' ' || *end == '>' || *end == '/')
            return end;
    }
    uint32_t name;
    at = take_name(scanner->record, at, &name);
    if (at)
        *guess = (NameGuess){record_name(scanner->record, name), name};
    return at;
}

// The size of an entity or other character that plain_skip stopped at, or 0 if it is unusual.
static size_t decode(const char *at, bool in_attribute, Buffer *out)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; *at == '&' && i < COUNT_OF(entities); i++) {
        if (text_starts_with((Text){at, PLAIN_BLOCK_SIZE}, entities[i])) {
            buffer_append_char(out, "&<>\"'"[i]);
            return strlen(entities[i]);
        }
    }
    size_t size = 0;
    if (*at & 0x80)
        size = PLAIN_STARTS(at, "\xef\xbf") ? 0 : text_utf8_length((Text){at, PLAIN_BLOCK_SIZE});
    else if (*at == '"' || *at == ']' || (*at == '\t' && !in_attribute))
        size = !PLAIN_STARTS(at, "]]>");
    buffer_append(out, (Text){at, size});
    return size;
}

static const char *take_decoded(Scanner *scanner, const char *at, char closer, Text *text)
{
    scanner->decoded.size = 0;
    for (;;) {
        const char *end = plain_skip(at);
        buffer_append(&scanner->decoded, (Text){at, (size_t)(end - at)});
        if (*end == closer) {
            *text = record_keep(scanner->record, buffer_text(&scanner->decoded));
            return end;
        }
        size_t size = decode(end, closer == '"', &scanner->decoded);
        if (size == 0)
            return NULL;
        at = end + size;
    }
}

// Takes the characters up to `closer`, which stays unread.
static inline const char *take_text(Scanner *scanner, const char *at, char closer, Text *text)
{
    const char *end = plain_skip(at);
    *text = (Text){at, (size_t)(end - at)};
    return *end == closer ? end : take_decoded(scanner, at, closer, text);
}

static inline const char *take_attribute_name(Record *record, const char *at, uint32_t *name)
{
    if (PLAIN_STARTS(at, "ref=")) {
        *name = NAME_REF;
        return at + 4;
    }
    if (PLAIN_STARTS(at, "id=")) {
        *name = NAME_ID;
        return at + 3;
    }
    if (PLAIN_STARTS(at, "fmt=")) {
        *name = NAME_FMT;
        return at + 4;
    }
    at = take_name(record, at, name);
    return at && *at == '=' && *name != NAME_XMLNS ? at + 1 : NULL;
}

static inline const char *take_attributes(Scanner *scanner, const char *at, Element *element)
{
    Record *record = scanner->record;
    ARRAY_RESERVE(&record->attributes, record->attributes.count + MAX_ATTRIBUTES);
    Attribute *attributes = ARRAY_END(&record->attributes);
    uint32_t count = 0;
    for (; *at == ' ' && *++at != '/'; at++, count++) {
        if (count == MAX_ATTRIBUTES ||
            !(at = take_attribute_name(record, at, &attributes[count].name)) || *at != '"' ||
            !(at = take_text(scanner, at + 1, '"', &attributes[count].value)))
            return NULL;
        for (uint32_t i = 0; i < count; i++)
            if (attributes[i].name == attributes[count].name)
                return NULL;
    }
    element->first_attribute = (uint32_t)record->attributes.count;
    element->attribute_count = count;
    record->attributes.count += count;
    return at;
}

// Takes a start tag, up to its "/>" or ">".
static inline const char *open_element(Scanner *scanner, const char *at, uint64_t line)
{
    Record *record = scanner->record;
    NameGuess *guess = &scanner->guesses[record->elements.count % SCANNER_GUESSES];
    if (!(at = take_tag(scanner, at + 1, guess)))
        return NULL;
    ARRAY_PUSH(&record->elements, (Element){guess->name, 1, 0, 0, line, TEXT("")});
    return take_attributes(scanner, at, ARRAY_LAST(&record->elements));
}

// Takes the last element's text, or the indentation of its first child.
static inline const char *take_content(Scanner *scanner, const char *at, uint64_t *line)
{
    const char *next = skip_blanks(at, line);
    if (next[0] == '<' && next[1] != '/')
        return next;
    return take_text(scanner, at, '<', &ARRAY_LAST(&scanner->record->elements)->text);
}

static inline const char *close_element(Record *record, const char *at, uint32_t index)
{
    Element *element = &record->elements.items[index];
    Text name = record_name(record, element->name);
    element->span = (uint32_t)record->elements.count - index;
    at += strlen("</");
    return plain_starts_with(at, name) && at[name.size] == '>' ? at + name.size + 1 : NULL;
}

const char *scanner_read(Scanner *scanner, const char *bytes)
{
    Record *record = scanner->record;
    uint32_t open[RECORD_MAX_DEPTH];
    size_t depth = 0;
    uint64_t line = scanner->line;
    const char *at = bytes;
    record_start(record);
    do {
        if (*at != '<' && *(at = skip_blanks(at, &line)) != '<')
            return NULL;
        if (at[1] == '/') {
            at = depth > 0 ? close_element(record, at, open[--depth]) : NULL;
        } else if (depth == RECORD_MAX_DEPTH || !(at = open_element(scanner, at, line))) {
            return NULL;
        } else if (PLAIN_STARTS(at, "/>")) {
            at += 2;
        } else {
            open[depth++] = (uint32_t)record->elements.count - 1;
            at = *at == '>' ? take_content(scanner, at + 1, &line) : NULL;
        }
    } while (at && depth > 0);
    if (!at || record->elements.count > RECORD_MAX_ELEMENTS)
        return NULL;
    scanner->line = line;
    return at;
}

void scanner_free(Scanner *scanner)
{
    buffer_free(&scanner->decoded);
}
