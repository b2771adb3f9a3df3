#include "xctrace/sax.h"

#include <inttypes.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_RECORD_SIZE = 64 << 20, MAX_NAMESPACES = 100 };
enum { ATTRIBUTE_FIELDS = 5, VALUE_START = 3, VALUE_END = 4 };

struct Sax {
    xmlParserCtxtPtr parser;
    const XmlClient *client;
    Record *record;
    uint64_t skipped_lines, events;
    int depth, namespace_count;
    uint32_t open[RECORD_MAX_DEPTH];
    Buffer text; // of the last element, while it has no child
    size_t record_size;
    bool wants_text, has_dtd, is_closed;
};

uint64_t sax_line(const Sax *sax)
{
    return (unsigned)xmlSAX2GetLineNumber(sax->parser) + sax->skipped_lines;
}

void sax_move_to_line(Sax *sax, uint64_t line)
{
    sax->skipped_lines += line - sax_line(sax);
}

void sax_fail(const Sax *sax, const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail("%s:%" PRIu64 ": %s", sax->record->file, sax_line(sax), message);
}

static void count_size(Sax *sax, size_t size)
{
    sax->record_size += size;
    if (sax->record_size > MAX_RECORD_SIZE || sax->record->elements.count > RECORD_MAX_ELEMENTS)
        sax_fail(sax, "one row has more than %d MB or %d elements; check that the file is whole",
                 MAX_RECORD_SIZE >> 20, RECORD_MAX_ELEMENTS);
}

static uint32_t number_name(Sax *sax, const xmlChar *spelling)
{
    uint32_t name = record_number_name(sax->record, text_of((const char *)spelling));
    if (name == INTERN_ABSENT)
        sax_fail(sax, "more than %d different names of tags; check that it is the right file",
                 RECORD_MAX_NAMES);
    return name;
}

static void end_text(Sax *sax, bool has_child)
{
    Text text = buffer_text(&sax->text);
    if (sax->wants_text && text.size > 0 &&
        !(has_child && strspn(buffer_string(&sax->text), " \t\r\n") == text.size))
        ARRAY_LAST(&sax->record->elements)->text =
            record_keep(sax->record, buffer_text(&sax->text));
    sax->text.size = 0;
    sax->wants_text = false;
}

static void add_element(Sax *sax, const xmlChar *name, int attribute_count, const xmlChar **fields)
{
    Record *record = sax->record;
    ARRAY_PUSH(&record->elements,
               (Element){number_name(sax, name), 1, (uint32_t)record->attributes.count,
                         (uint32_t)attribute_count, sax_line(sax), TEXT("")});
    count_size(sax, 0);
    for (int i = 0; i < attribute_count; i++, fields += ATTRIBUTE_FIELDS) {
        Text value = {(const char *)fields[VALUE_START],
                      (size_t)(fields[VALUE_END] - fields[VALUE_START])};
        count_size(sax, value.size + sizeof(Attribute));
        ARRAY_PUSH(&record->attributes,
                   (Attribute){number_name(sax, fields[0]), record_keep(record, value)});
    }
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespaces, (void)defaulted_count;
    Sax *sax = context;
    const XmlClient *client = sax->client;
    if (sax->depth == 0 && strcmp((const char *)name, client->root) != 0)
        sax_fail(sax, "this is XML with the root <%s>, not %s; check that it is the right file",
                 name, client->wanted);
    int level = sax->depth++ - client->record_depth;
    if (level == RECORD_MAX_DEPTH)
        sax_fail(sax, "elements nest more than %d deep; check that it is the right file", level);
    sax->namespace_count += namespace_count; // libxml2 searches them all at each tag
    if (sax->namespace_count > MAX_NAMESPACES)
        sax_fail(sax, "more than %d namespaces; check that it is the right file", MAX_NAMESPACES);
    sax->events++;
    end_text(sax, true);
    if (level <= 0) {
        record_start(sax->record);
        sax->record_size = 0;
    }
    add_element(sax, name, attribute_count, attributes);
    if (level >= 0) {
        sax->open[level] = (uint32_t)sax->record->elements.count - 1;
        sax->wants_text = true;
    } else if (sax->depth > 1) {
        client->enter(client->context, sax->record->elements.items);
    }
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    Sax *sax = context;
    Element *elements = sax->record->elements.items;
    int level = --sax->depth - sax->client->record_depth;
    sax->events++;
    sax->is_closed = sax->depth == 0;
    end_text(sax, false);
    if (level >= 0)
        elements[sax->open[level]].span = (uint32_t)sax->record->elements.count - sax->open[level];
    if (level == 0)
        sax->client->take(sax->client->context, elements);
}

static void on_text(void *context, const xmlChar *bytes, int size)
{
    Sax *sax = context;
    if (!sax->wants_text)
        return;
    count_size(sax, (size_t)size);
    buffer_append(&sax->text, (Text){(const char *)bytes, (size_t)size});
}

static void on_dtd(void *context, const xmlChar *name, const xmlChar *public, const xmlChar *system)
{
    (void)name, (void)public, (void)system;
    ((Sax *)context)->has_dtd = true;
}

static xmlEntityPtr on_entity(void *context, const xmlChar *name)
{
    sax_fail(context,
             "the entity '%s' is not one of XML's own, and is never loaded; "
             "export the file again with xctrace",
             name);
}

static void on_entity_declared(void *context, const xmlChar *name, int type, const xmlChar *public,
                               const xmlChar *system, xmlChar *content)
{
    (void)type, (void)public, (void)system, (void)content;
    on_entity(context, name);
}

static void on_attribute_declared(void *context, const xmlChar *element, const xmlChar *name,
                                  int type, int use, const xmlChar *value, xmlEnumeration *choices)
{
    (void)element, (void)type, (void)use, (void)value, (void)choices;
    sax_fail(context, "a DTD declares the attribute '%s', as xctrace never does; remove it", name);
}

static void on_error(void *context, const xmlError *error)
{
    const Sax *sax = context;
    if (error->level < XML_ERR_ERROR)
        return;
    if (sax->is_closed)
        sax_fail(sax, "there is more after </%s>; give each export as a file of its own",
                 sax->client->root);
    Text message = text_of(error->message ? error->message : "");
    // Its own line numbers leave out the rows that it was not shown.
    if (error->code == XML_ERR_TAG_NAME_MISMATCH && error->str1)
        sax_fail(sax, "the closing tag </%s> is missing; export the file again", error->str1);
    sax_fail(sax, "the XML is not well-formed (%.*s); export the file again",
             TEXT_ARGS(text_head(message, text_find(message, "\n"))));
}

Sax *sax_new(const XmlClient *client, Record *record, uint64_t line)
{
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .internalSubset = on_dtd,
        .getEntity = on_entity,
        .getParameterEntity = on_entity,
        .entityDecl = on_entity_declared,
        .attributeDecl = on_attribute_declared,
        .serror = (xmlStructuredErrorFunc)on_error, // the error is const only from libxml2 2.12 on
    };
    Sax *sax = NEW(Sax);
    *sax = (Sax){.client = client, .record = record, .skipped_lines = line - 1};
    sax->parser = xmlCreatePushParserCtxt(&handler, sax, NULL, 0, NULL);
    if (!sax->parser)
        fail("cannot start libxml2; give the program more memory");
    // NOENT only decodes &amp; in attributes here, since every other entity is refused.
    xmlCtxtUseOptions(sax->parser, XML_PARSE_NONET | XML_PARSE_NOENT);
    return sax;
}

static void parse(Sax *sax, Text bytes, bool is_last)
{
    if (xmlParseChunk(sax->parser, bytes.data, (int)bytes.size, is_last) != 0)
        sax_fail(sax, "the XML cannot be decoded; save it as UTF-8, or export it again");
}

void sax_push(Sax *sax, Text bytes)
{
    parse(sax, bytes, false);
}

uint64_t sax_events(const Sax *sax)
{
    return sax->events;
}

bool sax_awaits_record(const Sax *sax)
{
    return sax->depth == sax->client->record_depth && !sax->has_dtd;
}

void sax_finish(Sax *sax, Text last_bytes, bool is_behind)
{
    // After a bare & it waits for a semicolon, and names the fault only when told that none comes.
    if (sax->is_closed || is_behind)
        parse(sax, last_bytes, true);
    if (!sax->is_closed)
        sax_fail(sax,
                 "the XML is cut short: it ends before </%s>; export it again, since xctrace "
                 "sometimes dies",
                 sax->client->root);
}

void sax_free(Sax *sax)
{
    xmlFreeDoc(sax->parser->myDoc);
    xmlFreeParserCtxt(sax->parser);
    buffer_free(&sax->text);
    free(sax);
}
