#include "stack/rust.h"

#include "base/parse.h"
#include "tsv/escape.h"

enum { HASH_DIGITS = 16 };

size_t rust_hash_size(Text symbol)
{
    size_t size = strlen("::h") + HASH_DIGITS;
    Text tail = text_from(symbol, symbol.size > size ? symbol.size - size : symbol.size);
    uint64_t hash;
    return text_skip(&tail, "::h") && parse_hex(tail, &hash) ? size : 0;
}

// Takes "$LT$", "$u7b$" or the like, and returns its character, or 0 if `rest` starts with none.
static char take_escape(Text *rest)
{
    static const char *const named[] = {"$SP$", "$BP$", "$RF$", "$LT$",
                                        "$GT$", "$LP$", "$RP$", "$C$"};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (text_skip(rest, named[i]))
            return "@*&<>(),"[i];
    uint64_t code;
    if (!text_starts_with(*rest, "$u") || !text_starts_with(text_from(*rest, 4), "$") ||
        !parse_hex((Text){rest->data + 2, 2}, &code) || code < ' ' || code > '~')
        return 0;
    *rest = text_from(*rest, strlen("$u7b$"));
    return (char)code;
}

// A part of a path cannot start with an escape, so Rust puts an underscore before one.
static void append_unescaped(Buffer *out, Text text)
{
    Text rest = text_from(text, text_starts_with(text, "_$"));
    while (rest.size > 0) {
        char c = take_escape(&rest);
        if (c) {
            tsv_escape_frame(out, (Text){&c, 1});
        } else if (text_skip(&rest, "..")) {
            buffer_append(out, TEXT("::"));
        } else {
            buffer_append_char(out, rest.data[0]);
            rest = text_from(rest, 1);
        }
    }
}

void rust_append_readable(Buffer *out, Text symbol)
{
    (rust_hash_size(symbol) > 0 ? append_unescaped : buffer_append)(out, symbol);
}

void rust_append_without_hash(Buffer *out, Text symbol)
{
    size_t hash_size = rust_hash_size(symbol);
    symbol.size -= hash_size;
    for (Text part; text_split(&symbol, ':', &part);) {
        (hash_size > 0 ? append_unescaped : buffer_append)(out, part);
        buffer_append(out, text_of(symbol.data ? ":" : ""));
    }
}
