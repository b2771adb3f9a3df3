#include "symbolize/binary.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input.h"
#include "base/parse.h"
#include "stack/frame.h"
#include "symbolize/homebrew.h"
#include "table/subprocess.h"

bool binary_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, R_OK) == 0;
}

// From Xcode 16 on, a debug build has its code in a library of this name, and the app is a stub.
#define DEBUG_SUFFIX ".debug.dylib"

// Appends the name of the file in a dSYM's folder that describes the code.
static void append_dwarf_file(Buffer *path)
{
    size_t size = path->size;
    DIR *folder = opendir(buffer_string(path));
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        Text name = text_of(entry->d_name);
        if (name.data[0] != '.' && (path->size == size || text_ends_with(name, DEBUG_SUFFIX))) {
            path->size = size;
            buffer_append(path, name);
        }
    }
    if (folder)
        closedir(folder);
}

// Appends where the binary is in a .dSYM, a Mac app or an iOS app.
static void enter_bundle(Buffer *path, Text bundle)
{
    size_t size = path->size -= text_ends_with(bundle, "/");
    Text name = text_after_last(text_head(bundle, bundle.size - text_ends_with(bundle, "/")), '/');
    name = text_head(name, name.size - text_after_last(name, '.').size - 1);
    buffer_append(path, TEXT("/Contents/Resources/DWARF/"));
    append_dwarf_file(path);
    for (int i = 0; i < 4 && !binary_is_file(buffer_string(path)); i++) {
        path->size = size;
        buffer_printf(path, "/%s%.*s%s", i < 2 ? "Contents/MacOS/" : "", (int)name.size, name.data,
                      i % 2 ? "" : DEBUG_SUFFIX);
    }
    if (!binary_is_file(buffer_string(path)))
        fail("%.*s: there is no such binary; give a program, library or .dSYM", TEXT_ARGS(bundle));
}

Binary binary_find(const char *operand, Intern *texts)
{
    const char *mark = access(operand, F_OK) == 0 ? NULL : strrchr(operand, '@');
    Binary binary = {.operand = operand, .has_load = mark != NULL};
    if (mark && !parse_hex(text_of(mark + 1), &binary.load_address))
        fail_usage("'%s' is no file, and what follows its @ is no address such as 0x104f00000",
                   operand);
    Text given = {operand, mark ? (size_t)(mark - operand) : strlen(operand)};
    Buffer path = {0};
    buffer_printf(&path, "%s%.*s", operand[0] == '-' ? "./" : "", (int)given.size, given.data);
    if (!binary_is_file(path.data))
        enter_bundle(&path, given);
    binary.path = intern_text(texts, intern_add(texts, buffer_text(&path))).data;
    buffer_free(&path);
    return binary;
}

uint64_t binary_hex_after(Text line, const char *label)
{
    Text rest =
        text_trim(text_from(text_from(line, *label ? text_find(line, label) : 0), strlen(label)));
    uint64_t value;
    return parse_hex(text_head(rest, strcspn(rest.data, " \n")), &value) ? value : 0;
}

// Reads what `objdump -p` lists: ELF's LOAD entries, of two lines each, or Mach-O's __TEXT.
static void read_segments(Binary *binary, Text listing)
{
    Text first = text_from(listing, text_find(listing, " LOAD "));
    binary->base = binary_hex_after(first, "vaddr") - binary_hex_after(first, "off");
    for (Text line, next, rest = listing; text_split(&rest, '\n', &line);) {
        if (text_contains(line, " LOAD ") && text_split(&rest, '\n', &next) &&
            text_ends_with(next, "x")) {
            binary->code_start =
                binary->code_end ? binary->code_start : binary_hex_after(line, "vaddr");
            binary->code_end = binary_hex_after(line, "vaddr") + binary_hex_after(next, "memsz");
        } else if (text_ends_with(line, "segname __TEXT") && !binary->code_end) {
            binary->base = binary->code_start = binary_hex_after(rest, "vmaddr");
            binary->code_end = binary->base + binary_hex_after(rest, "vmsize");
        }
        binary->is_dsym |= text_contains(line, "MH_MAGIC") && text_contains(line, " DSYM ");
    }
}

bool binary_read_segments(Binary *binary)
{
    Input *input = input_open(binary->path);
    // Nothing says which architecture of a universal binary ran.
    bool is_universal = text_starts_with(input_peek(input, 3), "\xca\xfe\xba");
    input_close(input);
    homebrew_find_llvm();
    Buffer out = {0};
    for (int i = 0; i < 2 && !is_universal && !binary->code_end; i++) {
        binary->objdump = i ? "llvm-objdump" : "objdump"; // GNU's knows only its own machine
        subprocess_run(WORDS(binary->objdump, "-f", binary->path), TEXT(""), &out, true);
        if (!text_contains(buffer_text(&out), "UNKNOWN!") &&
            !subprocess_run(WORDS(binary->objdump, "-p", binary->path), TEXT(""), &out, true))
            read_segments(binary, buffer_text(&out));
    }
    buffer_free(&out);
    return binary->code_end != 0;
}
