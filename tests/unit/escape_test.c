#include "tsv/escape.h"

#include "check.h"

static void check_escape(void (*escape)(Buffer *, Text), Text text, const char *expected)
{
    Buffer cell = {0};
    escape(&cell, text);
    CHECK_TEXT(buffer_text(&cell), expected);
    buffer_free(&cell);
}

static void the_escapes_are_those_of_the_manual(void)
{
    check_escape(tsv_escape, TEXT("a\tb\nc\rd\\e"), "a\\tb\\nc\\rd\\\\e");
    check_escape(tsv_escape, TEXT("\0\x1b\x7f"), "\\x00\\x1b\\x7f");
    check_escape(tsv_escape, TEXT("\"a\" b"), "\\x22a\" b");
    check_escape(tsv_escape, TEXT("#error: x"), "\\x23error: x");
    check_escape(tsv_escape, TEXT("\xc3\xa9\xc3 \xed\xa0\x80"), "\xc3\xa9\\xc3 \\xed\\xa0\\x80");
    check_escape(tsv_escape_frame, TEXT("a;b`c"), "a\\x3bb\\x60c");
    check_escape(tsv_escape_loose, TEXT("a\\tb\t\\q\\x4"), "a\\tb\\t\\\\q\\\\x4");
}

static void any_bytes_come_back_from_their_cell(void)
{
    static const char alphabet[] = "\\\\\"\t\n\rtnx41;`\xc3\xa9\xf0\x9f\x80";
    for (int round = 0; round < 50000; round++) {
        char bytes[12];
        Text raw = {bytes, check_random() % sizeof bytes};
        for (size_t i = 0; i < raw.size; i++)
            bytes[i] = alphabet[check_random() % sizeof alphabet];
        Buffer cell = {0};
        Buffer back = {0};
        (round % 2 ? tsv_escape : tsv_escape_frame)(&cell, raw);
        tsv_unescape(&back, buffer_text(&cell));
        CHECK(text_equal(buffer_text(&back), raw));
        CHECK(strcspn(buffer_string(&cell), "\t\n\r") == cell.size);
        check_escape(tsv_escape_loose, buffer_text(&cell), cell.data);
        buffer_free(&cell);
        buffer_free(&back);
    }
}

int main(void)
{
    RUN(the_escapes_are_those_of_the_manual);
    RUN(any_bytes_come_back_from_their_cell);
    return check_status();
}
