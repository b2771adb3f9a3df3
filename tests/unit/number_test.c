// Parsing and formatting, held against the C library.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/format.h"
#include "base/parse.h"
#include "check.h"

enum { ROUNDS = 100000 };

static char room[FORMAT_ROOM + 1];

static Text written(char *end)
{
    *end = '\0';
    return text_of(room);
}

static int64_t random_of_any_length(void)
{
    int64_t value = (int64_t)check_random();
    return value >> check_random() % 64;
}

static void integers_agree_with_printf_and_read_back(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        int64_t value = round == 0 ? INT64_MIN : round == 1 ? INT64_MAX : random_of_any_length();
        char expected[32];
        snprintf(expected, sizeof expected, "%" PRId64, value);
        Text text = written(format_int(room, value));
        CHECK_TEXT(text, expected);
        int64_t parsed = 0;
        CHECK(parse_padded_int(text, &parsed) && parsed == value);
        room[check_random() % text.size] = ":/ x\xb0"[round % 5];
        CHECK(!parse_padded_int(text, &parsed));
    }
    CHECK_TEXT(written(format_uint(room, UINT64_MAX)), "18446744073709551615");
    CHECK_TEXT(written(format_hex(room, 0x10abc)), "0x10abc");
    CHECK_TEXT(written(format_hex(room, 0)), "0x0");
}

static void times_agree_with_printf_in_any_order(void)
{
    FormatClock clock = {0};
    uint64_t ts = 0;
    for (int round = 0; round < ROUNDS; round++) {
        ts = round % 8 ? ts + check_random() % FORMAT_BLOCK : (uint64_t)random_of_any_length();
        ts -= round % 3 ? 0 : ts % FORMAT_BLOCK + (uint64_t)round % 2;
        char expected[32];
        snprintf(expected, sizeof expected, "%" PRIu64, ts);
        CHECK_TEXT(written(format_time(room, &clock, ts)), expected);
    }
}

static void integers_past_64_bits_are_refused(void)
{
    int64_t value;
    uint64_t magnitude;
    CHECK(!parse_int(TEXT("9223372036854775808"), &value));
    CHECK(!parse_int(TEXT("-9223372036854775809"), &value));
    CHECK(!parse_uint(TEXT("18446744073709551616"), &magnitude));
    CHECK(!parse_hex(TEXT("0x10000000000000000"), &magnitude));
    CHECK(!parse_int(TEXT("-"), &value));
}

static void fixed_decimals_agree_with_printf(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        double value = (double)llabs(random_of_any_length() / 2) / 2000;
        char expected[64];
        snprintf(expected, sizeof expected, "%.*f", round % 7, value);
        CHECK_TEXT(written(format_fixed(room, value, round % 7)), expected);
    }
    CHECK_TEXT(written(format_fixed(room, -0.0001, 3)), "0.000");
    CHECK_TEXT(written(format_fixed(room, NAN, 3)), "");
    CHECK_TEXT(written(format_scaled(room, -1234500, 6, 3)), "-1.235");
}

static void doubles_are_plain_and_read_back(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        double value = round % 2 ? ldexp((double)random_of_any_length(), round % 2000 - 1080)
                                 : (double)random_of_any_length() / 1000;
        Text text = written(format_double(room, value));
        double parsed = NAN;
        CHECK(strspn(room, "-.0123456789") == text.size && strtod(room, NULL) == value);
        CHECK(parse_double(text, &parsed) && parsed == value);
    }
    CHECK_TEXT(written(format_double(room, 0.1 + 0.2)), "0.30000000000000004");
    CHECK_TEXT(written(format_double(room, 1e21)), "1000000000000000000000");
    CHECK_TEXT(written(format_double(room, -2.5e-20)), "-0.000000000000000000025");
}

static void durations_need_a_unit(void)
{
    int64_t ns = 0;
    CHECK(parse_duration(TEXT("250ms"), &ns) && ns == 250000000);
    CHECK(parse_duration(TEXT("1.000000001s"), &ns) && ns == 1000000001);
    CHECK(parse_duration(TEXT("2min"), &ns) && ns == 120000000000);
    CHECK(parse_duration(TEXT("0"), &ns) && ns == 0);
    CHECK(!parse_duration(TEXT("5"), &ns));
    CHECK(!parse_duration(TEXT("-5s"), &ns));
    CHECK(!parse_duration(TEXT("99999999999h"), &ns));
}

int main(void)
{
    RUN(integers_agree_with_printf_and_read_back);
    RUN(times_agree_with_printf_in_any_order);
    RUN(integers_past_64_bits_are_refused);
    RUN(fixed_decimals_agree_with_printf);
    RUN(doubles_are_plain_and_read_back);
    RUN(durations_need_a_unit);
    return check_status();
}
