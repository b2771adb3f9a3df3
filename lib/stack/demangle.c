#include "stack/demangle.h"

#include "base/parse.h"
#include "stack/frame.h"
#include "stack/rust.h"
#include "tsv/escape.h"

#ifdef __APPLE__

// Homebrew has no libiberty. The C++ runtime reads all but Rust's v0 names, which start with _R.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

static bool run_demangler(Buffer *out, const char *mangled)
{
    char *name = __cxa_demangle(mangled, NULL, NULL, NULL);
    buffer_append(out, text_of(name ? name : ""));
    free(name);
    return out->size > 0;
}

#else

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

// A name may refer back to its own parts, so a short one can stand for terabytes.
enum { MAX_NAME_SIZE = 64 << 10 };

typedef struct {
    Buffer *name;
    jmp_buf too_long;
} DemanglerOutput;

static void append_part(const char *part, size_t size, void *context)
{
    DemanglerOutput *output = context;
    if (output->name->size + size > MAX_NAME_SIZE)
        longjmp(output->too_long, 1);
    buffer_append(output->name, (Text){part, size});
}

// libiberty counts through the lifetimes that a Rust type binds, however many the name claims.
// Their number follows "FG" or "DG", in base 62, and no real one has three digits.
static bool binds_too_many(const char *mangled)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (const char *at = mangled; mangled[1] == 'R' && (at = strpbrk(at, "FD")); at++) {
        size_t count = at[1] == 'G' ? strspn(at + 2, digits) : 0;
        if (count >= 3 && at[2 + count] == '_')
            return true;
    }
    return false;
}

// Rust comes first, as its older names are valid C++ too.
static bool run_demangler(Buffer *out, const char *mangled)
{
    if (binds_too_many(mangled))
        return false;
    DemanglerOutput output = {.name = out};
    if (setjmp(output.too_long))
        return false;
    if (rust_demangle_callback(mangled, 0, append_part, &output))
        return true;
    out->size = 0;
    return cplus_demangle_v3_callback(mangled, DMGL_PARAMS | DMGL_ANSI, append_part, &output);
}

#endif

// Clang tells apart the static functions of different files by a hash at the end, which is
// ".__uniq.123", ".llvm.123", or "$" and 32 hex digits.
static Text without_clang_hash(Text symbol)
{
    enum { CFI_HASH_SIZE = 32 };
    static const char *const marks[] = {".__uniq.", ".llvm."};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t at = text_find(symbol, marks[i]);
        uint64_t digit;
        if (parse_uint(text_head(text_from(text_from(symbol, at), strlen(marks[i])), 1), &digit))
            symbol.size = at;
    }
    if (text_ends_with(symbol, " [clone ")) // as c++filt shows them
        symbol.size -= strlen(" [clone ");
    Text tail = text_after_last(symbol, '$');
    uint64_t half;
    if (tail.size == CFI_HASH_SIZE && tail.size < symbol.size &&
        parse_hex(text_head(tail, CFI_HASH_SIZE / 2), &half))
        symbol.size -= tail.size + 1;
    return symbol;
}

static bool append_demangled(Buffer *out, Text symbol)
{
    Text name = text_from(symbol, text_starts_with(symbol, "__")); // Mach-O adds an underscore
    if (!text_starts_with(name, "_Z") && !text_starts_with(name, "_R"))
        return false;
    size_t suffix = text_find(name, "@"); // as in "@plt"
    char *mangled = text_copy(without_clang_hash(text_head(name, suffix)));
    Buffer readable = {0};
    bool is_read = run_demangler(&readable, mangled);
    if (is_read) {
        tsv_escape_frame(out, buffer_text(&readable));
        buffer_append(out, text_from(name, suffix));
    }
    buffer_free(&readable);
    free(mangled);
    return is_read;
}

void demangle_symbol(Buffer *out, Text symbol)
{
    Buffer name = {0};
    if (!append_demangled(&name, symbol))
        buffer_append(&name, without_clang_hash(symbol));
    rust_append_without_hash(out, buffer_text(&name));
    buffer_free(&name);
}

// A mangled name of Rust ends in "17h", 16 hex digits and "E", or has its hashes inside.
static void demangle_if_hashed(Buffer *out, Text symbol)
{
    enum { RUST_HASH_SIZE = 20 };
    Text tail = text_from(symbol, symbol.size - MIN(symbol.size, RUST_HASH_SIZE));
    bool has_hash = rust_hash_size(symbol) > 0 || without_clang_hash(symbol).size < symbol.size ||
                    text_starts_with(tail, "17h") || text_starts_with(symbol, "_R") ||
                    text_starts_with(symbol, "__R");
    (has_hash ? demangle_symbol : buffer_append)(out, symbol);
}

static void append_frames(Buffer *out, Text stack, void (*append)(Buffer *out, Text symbol))
{
    for (Text frame; text_split(&stack, ';', &frame);) {
        Text symbol = frame_split(frame).symbol;
        buffer_append(out, text_head(frame, frame.size - symbol.size));
        append(out, symbol);
        if (stack.data)
            buffer_append_char(out, ';');
    }
}

void demangle_stack(Buffer *out, Text stack)
{
    append_frames(out, stack, demangle_symbol);
}

void demangle_only_hashed(Buffer *out, Text stack)
{
    append_frames(out, stack, demangle_if_hashed);
}
