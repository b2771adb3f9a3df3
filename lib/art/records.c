// The binary part of a method trace: a header, and then a record for each entry and exit.
// Versions 1 to 3 have records of a fixed size. Versions 4 and 5 have blocks of differences.
#include <inttypes.h>

#include "art/trace.h"

enum { HEADER_SIZE = 32, STREAMING = 0xf0, ACTION_BITS = 2, ACTION_MASK = 3, NS_PER_US = 1000 };
enum { MAX_BLOCK_SIZE = 64 << 20 };

typedef struct {
    MethodTrace *trace;
    Input *input;
    uint64_t start_ns, ticks_per_second;
    size_t tid_size, record_size;
    bool is_streaming, has_two_clocks;
} RecordReader;

static _Noreturn void fail_corrupt(const RecordReader *reader, const char *what)
{
    fail("%s: byte %" PRIu64 ": this method trace has %s, so it is corrupt or of a new form; copy "
         "it again, or open it in Android Studio",
         reader->input->name, input_offset(reader->input), what);
}

static uint64_t number_at(Text bytes, size_t offset, size_t size)
{
    return text_little_endian(text_head(text_from(bytes, offset), size));
}

// Takes a size of `size_bytes` bytes, and then a text of that size.
static bool take_sized(const RecordReader *reader, size_t size_bytes, Text *text)
{
    uint64_t size;
    if (!input_take_number(reader->input, size_bytes, &size))
        return false;
    if (size > MAX_BLOCK_SIZE)
        fail_corrupt(reader, "a block past the limit of 64 MB");
    return input_take(reader->input, size, text);
}

static void add_event(const RecordReader *reader, MethodEvent event, uint64_t ticks)
{
    __uint128_t ts = reader->start_ns + (__uint128_t)ticks * 1000000000 / reader->ticks_per_second;
    if (ts > RANGE_MAX_NS)
        fail_corrupt(reader, "a time of more than 70 years");
    event.file = reader->trace->number;
    reader->trace->event_count++;
    sorter_add(reader->trace->events, (int64_t)ts, BYTES_OF(event), TEXT(""));
}

static bool read_summary(const RecordReader *reader, Text summary)
{
    for (Text line; text_split(&summary, '\n', &line);)
        if (!art_read_summary_line(reader->trace, line))
            return true;
    return false;
}

static bool read_thread_name(const RecordReader *reader, size_t tid_size)
{
    uint64_t tid;
    Text name;
    if (!input_take_number(reader->input, tid_size, &tid) || !take_sized(reader, 2, &name))
        return false;
    art_name_thread(reader->trace, (int32_t)tid, text_trim(name));
    return true;
}

// The thread, the method and action, the thread's CPU time if there are two clocks, and the time.
static bool read_fixed_record(const RecordReader *reader, uint64_t tid)
{
    Text record;
    if (!input_take(reader->input, reader->record_size - reader->tid_size, &record))
        return false;
    uint64_t method = number_at(record, 0, 4);
    add_event(reader,
              (MethodEvent){.method = method & ~(uint64_t)ACTION_MASK,
                            .tid = (int32_t)tid,
                            .is_exit = (method & ACTION_MASK) != 0},
              number_at(record, reader->has_two_clocks ? 8 : 4, 4));
    return true;
}

// In a streaming trace, the thread 0 introduces a name, or the summary that ends the file.
static bool read_fixed_records(const RecordReader *reader)
{
    enum { NEW_METHOD = 1, NEW_THREAD, SUMMARY };
    for (bool is_whole = true; is_whole;) {
        uint64_t tid;
        uint64_t code;
        Text text;
        if (!input_take_number(reader->input, reader->tid_size, &tid))
            return !reader->is_streaming && input_peek(reader->input, 1).size == 0 &&
                   reader->trace->event_count >= reader->trace->promised_count;
        if (tid != 0 || !reader->is_streaming)
            is_whole = read_fixed_record(reader, tid);
        else if (!input_take_number(reader->input, 1, &code))
            return false;
        else if (code == SUMMARY)
            return take_sized(reader, 4, &text) && read_summary(reader, text);
        else if (code == NEW_THREAD)
            is_whole = read_thread_name(reader, 2);
        else if (code != NEW_METHOD)
            fail_corrupt(reader, "a record of an unknown type");
        else if ((is_whole = take_sized(reader, 2, &text)))
            art_read_method_line(reader->trace, text);
    }
    return false;
}

// A signed LEB128, in two's complement.
static uint64_t take_difference(const RecordReader *reader, Text *block)
{
    uint64_t value = 0;
    for (unsigned shift = 0; block->size > 0 && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)block->data[0];
        *block = text_from(*block, 1);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return byte & 0x40 && shift < 57 ? value | UINT64_MAX << (shift + 7) : value;
    }
    fail_corrupt(reader, "a block that is shorter than its records");
}

// A record is the time and action, the thread's CPU time if there are two clocks, and for an entry
// the method. Earlier runtimes gave these versions other layouts, which do not fill a block
// exactly.
static bool read_block(const RecordReader *reader)
{
    uint64_t tid;
    uint64_t count;
    Text block;
    if (!input_take_number(reader->input, 4, &tid) ||
        !input_take_number(reader->input, 3, &count) || !take_sized(reader, 4, &block))
        return false;
    MethodEvent event = {.tid = (int32_t)tid};
    for (uint64_t time_and_action = 0; count > 0; count--) {
        time_and_action += take_difference(reader, &block);
        if (reader->has_two_clocks)
            take_difference(reader, &block);
        event.is_exit = (time_and_action & ACTION_MASK) != 0;
        if (!event.is_exit)
            event.method += take_difference(reader, &block);
        add_event(reader, event, time_and_action >> ACTION_BITS);
    }
    if (block.size > 0)
        fail_corrupt(reader, "a block that is longer than its records");
    return true;
}

static bool read_blocks(const RecordReader *reader)
{
    enum { THREAD_NAME, METHOD_NAME, ENTRIES, SUMMARY };
    uint64_t code;
    for (bool is_whole = true; is_whole && input_take_number(reader->input, 1, &code);) {
        uint64_t id;
        Text text;
        if (code == SUMMARY) {
            text = input_peek(reader->input, MAX_BLOCK_SIZE);
            input_skip(reader->input, text.size);
            return read_summary(reader, text_from(text, text_find(text, "*version")));
        }
        if (code == ENTRIES)
            is_whole = read_block(reader);
        else if (code == THREAD_NAME)
            is_whole = read_thread_name(reader, 4);
        else if (code != METHOD_NAME)
            fail_corrupt(reader, "a block of an unknown type");
        else if ((is_whole =
                      input_take_number(reader->input, 8, &id) && take_sized(reader, 2, &text)))
            art_name_method(reader->trace, id, text);
    }
    return false;
}

bool art_read_records(MethodTrace *trace, Input *input)
{
    RecordReader reader = {.trace = trace, .input = input};
    Text header;
    if (!input_take(input, HEADER_SIZE, &header))
        return false;
    uint64_t version = number_at(header, 4, 2);
    reader.is_streaming = (version & STREAMING) == STREAMING;
    version ^= reader.is_streaming ? STREAMING : 0;
    if (!text_starts_with(header, "SLOW") || version < 1 || version > 5)
        fail_corrupt(&reader, "a header of none of the versions 1 to 5");
    if (version >= 4) {
        reader.has_two_clocks = version == 5;
        reader.start_ns = number_at(header, 6, 8);
        reader.ticks_per_second = number_at(header, 22, 8) ? number_at(header, 22, 8) : 1000000000;
        return read_blocks(&reader);
    }
    reader.start_ns = MIN(number_at(header, 8, 8), INT64_MAX / NS_PER_US) * NS_PER_US;
    reader.ticks_per_second = 1000000;
    reader.tid_size = version == 1 ? 1 : 2;
    reader.record_size = version == 3 ? number_at(header, 16, 2) : reader.tid_size + 8;
    reader.has_two_clocks = reader.record_size >= reader.tid_size + 12;
    if (reader.record_size < reader.tid_size + 8 || number_at(header, 6, 2) != HEADER_SIZE)
        fail_corrupt(&reader, "a header with impossible sizes");
    return read_fixed_records(&reader);
}
