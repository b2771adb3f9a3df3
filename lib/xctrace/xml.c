// Divides the input between the row scanner and libxml2, which gets all that the scanner leaves.
#include "xctrace/xml.h"

#include "base/sniff.h"
#include "xctrace/markup.h"
#include "xctrace/sax.h"
#include "xctrace/scanner.h"

// A read stays in the cache until it is scanned. A row above the other size may go to libxml2.
enum { READ_SIZE = 128 << 10, SCANNED_ROW_SIZE = 64 << 10 };

// With this many unparsed, libxml2 has stopped at an error, which it reports only at the end.
enum { MAX_UNPARSED_EVENTS = 1000 };

struct XmlReader {
    Input *input;
    const XmlClient *client;
    Sax *sax;
    Scanner scanner;
    Buffer window, respelled;
    Text unread;     // the end of the window, before its padding
    uint64_t events; // the starts and ends of elements that libxml2 was given
    bool has_ended, may_scan, is_scanning;
};

// Reads at least as much again as is unread, so that searching it afresh stays linear.
static bool refill(XmlReader *reader)
{
    Buffer *window = &reader->window;
    size_t kept = reader->unread.size;
    if (reader->has_ended)
        return false;
    if (window->data)
        memmove(window->data, reader->unread.data, kept);
    window->size = kept;
    size_t count;
    do {
        char *room = buffer_reserve(window, READ_SIZE + RECORD_PADDING);
        count = input_read(reader->input, room, READ_SIZE);
        window->size += count;
    } while (count > 0 && window->size < 2 * kept);
    memset(window->data + window->size, 0, RECORD_PADDING);
    reader->unread = buffer_text(window);
    reader->has_ended = count == 0;
    return window->size > kept;
}

static bool scan_record(XmlReader *reader)
{
    Scanner *scanner = &reader->scanner;
    if (reader->client->skim) {
        const char *start = reader->unread.data;
        const char *end = reader->client->skim(reader->client->context, start, &scanner->line);
        reader->unread = text_from(reader->unread, (size_t)(end - start));
        if (end > start)
            return true;
    }
    do {
        const char *end = scanner_read(scanner, reader->unread.data);
        if (end) {
            reader->unread = text_from(reader->unread, (size_t)(end - reader->unread.data));
            reader->client->take(reader->client->context, scanner->record->elements.items);
            return true;
        }
    } while (reader->unread.size < SCANNED_ROW_SIZE && refill(reader));
    sax_move_to_line(reader->sax, scanner->line);
    return false;
}

// How many starts and ends of elements libxml2 was given, and has not yet come to.
static uint64_t unparsed_events(const XmlReader *reader)
{
    return reader->events - MIN(reader->events, sax_events(reader->sax));
}

// The piece has no text at the end of the input.
static MarkupPiece next_piece(XmlReader *reader)
{
    MarkupPiece piece;
    do {
        piece = markup_first_piece(text_head(reader->unread, XML_MAX_PIECE_SIZE));
        if (piece.text.size == 0 && reader->unread.size >= XML_MAX_PIECE_SIZE)
            sax_fail(reader->sax,
                     "a tag or text goes on for more than %d MB; the file is damaged, "
                     "so export it again",
                     XML_MAX_PIECE_SIZE >> 20);
    } while (piece.text.size == 0 && refill(reader));
    if (piece.attribute_count > XML_MAX_ATTRIBUTES)
        sax_fail(reader->sax, "a tag has more than %d attributes; check that it is the right file",
                 XML_MAX_ATTRIBUTES);
    reader->unread = text_from(reader->unread, piece.text.size);
    return piece;
}

static bool parse_piece(XmlReader *reader)
{
    MarkupPiece piece;
    if (unparsed_events(reader) >= MAX_UNPARSED_EVENTS ||
        (piece = next_piece(reader)).text.size == 0)
        return false;
    if (piece.has_percent_name) {
        reader->respelled.size = 0;
        markup_respell(&reader->respelled, &piece);
        piece.text = buffer_text(&reader->respelled);
    }
    sax_push(reader->sax, piece.text);
    reader->events += (uint64_t)piece.events;
    reader->is_scanning = reader->may_scan && piece.events > 0 && unparsed_events(reader) == 0 &&
                          sax_awaits_record(reader->sax);
    reader->scanner.line = sax_line(reader->sax);
    return true;
}

// Passes over what xctrace printed before the XML, and returns the line that follows.
static uint64_t skip_preamble(Input *input, const XmlClient *client)
{
    Text head = text_head(input_peek(input, XML_MAX_PREAMBLE_SIZE), XML_MAX_PREAMBLE_SIZE);
    Buffer root_tag = {0};
    buffer_printf(&root_tag, "<%s", client->root);
    size_t root = text_find(head, buffer_string(&root_tag));
    buffer_free(&root_tag);
    Format format = sniff(input);
    if (root == TEXT_NOT_FOUND || format == FORMAT_ZIP || format == FORMAT_TAR)
        sniff_refuse(input, client->wanted);
    size_t start = MIN(root, MIN(text_find(head, "<?xml"), text_find(head, "<!DOCTYPE")));
    uint64_t line = 1;
    for (size_t i = 0; i < start; i++)
        line += head.data[i] == '\n';
    input_skip(input, start);
    return line;
}

static bool declares_other_encoding(Input *input)
{
    Text head = input_peek(input, XML_MAX_PREAMBLE_SIZE);
    Text first_tag = text_head(head, text_find(head, ">"));
    return first_tag.size == head.size ||
           (text_contains(first_tag, "encoding") && !text_contains(first_tag, "UTF-8") &&
            !text_contains(first_tag, "utf-8"));
}

XmlReader *xml_open(Input *input, const XmlClient *client, Record *record)
{
    record->file = input->name;
    XmlReader *reader = NEW(XmlReader);
    *reader = (XmlReader){.input = input, .client = client, .scanner = {.record = record}};
    reader->sax = sax_new(client, record, skip_preamble(input, client));
    reader->may_scan = !client->libxml2_only && !declares_other_encoding(input);
    refill(reader);
    return reader;
}

bool xml_step(XmlReader *reader)
{
    if ((reader->is_scanning && scan_record(reader)) || parse_piece(reader))
        return true;
    sax_finish(reader->sax, reader->unread, unparsed_events(reader) > 0);
    xml_close(reader);
    return false;
}

void xml_close(XmlReader *reader)
{
    sax_free(reader->sax);
    scanner_free(&reader->scanner);
    buffer_free(&reader->window);
    buffer_free(&reader->respelled);
    free(reader);
}
