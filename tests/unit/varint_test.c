// Every reader of varints gives back the number that was written, at each size and with padding.
#include "base/varint.h"
#include "check.h"

#include "base/buffer.h"

enum { ROUNDS = 20000 };

static uint64_t any_number(int most_bits)
{
    return check_random() >> (63 - (int)(check_random() % (uint64_t)most_bits));
}

// A recorder pads a size to four bytes, so that it can fill it in later.
static void put_varint(Buffer *out, uint64_t value, size_t least_size)
{
    for (size_t size = 1; value >= 0x80 || size < least_size; value >>= 7, size++)
        buffer_append_char(out, (char)(value | 0x80));
    buffer_append_char(out, (char)value);
}

static void each_reader_gives_the_number_whatever_follows(void)
{
    bool (*const readers[])(Wire *, uint64_t *) = {wire_varint, wire_tiny_varint, wire_short_varint,
                                                   wire_any_varint};
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t number = any_number(64);
        Buffer bytes = {0};
        put_varint(&bytes, number, check_random() % 5);
        size_t size = bytes.size;
        for (uint64_t left = check_random() % 10; left > 0; left--)
            buffer_append_char(&bytes, (char)check_random());
        for (size_t i = 0; i < COUNT_OF(readers); i++) {
            Wire wire = wire_of(buffer_text(&bytes));
            uint64_t value = 0;
            CHECK(readers[i](&wire, &value) && value == number && wire.at == bytes.data + size);
            Wire cut = {bytes.data, bytes.data + size - 1};
            CHECK(!readers[i](&cut, &value) && cut.at == bytes.data);
        }
        if (bytes.size >= 4) {
            const char *at = bytes.data;
            uint32_t value = 0;
            CHECK(wire_size_in_word(&at, &value) == (size <= 4));
            CHECK(size > 4 || (value == number && at == bytes.data + size));
        }
        buffer_free(&bytes);
    }
}

static void a_column_is_counted_and_summed(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        Buffer bytes = {0};
        size_t count = check_random() % 100;
        size_t long_one = check_random() % 400;
        uint64_t expected = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t number = any_number(28) | (uint64_t)(i == long_one) << 28;
            put_varint(&bytes, number, check_random() % 8 ? 0 : 4);
            expected += number;
        }
        Wire column = wire_of(buffer_text(&bytes));
        uint64_t sum = 0;
        CHECK(wire_count_varints(column) == count);
        CHECK(wire_sum_short_varints(column, &sum) == (long_one >= count));
        CHECK(long_one < count || sum == expected);
        buffer_append_char(&bytes, (char)0x81);
        CHECK(!wire_sum_short_varints(wire_of(buffer_text(&bytes)), &sum));
        buffer_free(&bytes);
    }
}

int main(void)
{
    RUN(each_reader_gives_the_number_whatever_follows);
    RUN(a_column_is_counted_and_summed);
    return check_status();
}
