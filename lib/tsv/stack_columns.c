#include "tsv/stack_columns.h"

int stack_columns_rank(Text name)
{
    if (text_is(name, "stack"))
        return 5;
    if (!text_ends_with(name, "stack") && !text_ends_with(name, "backtrace"))
        return 0;
    if (text_contains(name, "user"))
        return 4;
    if (text_is(name, "backtrace"))
        return 3;
    return text_contains(name, "kernel") ? 1 : 2;
}

const char *stack_columns_usual(const TsvReader *table)
{
    const char *best = NULL;
    for (int column = 0; column < tsv_column_count(table); column++) {
        const char *name = tsv_column_name(table, column);
        if (stack_columns_rank(text_of(name)) > (best ? stack_columns_rank(text_of(best)) : 0))
            best = name;
    }
    return best ? best : "stack";
}

static int find_derived(const TsvReader *table, int stack, const char *suffix)
{
    Buffer name = {0};
    buffer_printf(&name, "%s_%s", tsv_column_name(table, stack), suffix);
    int column = tsv_column(table, buffer_string(&name));
    buffer_free(&name);
    return column;
}

StackColumns stack_columns_find(const TsvReader *table, const char *name)
{
    int stack = tsv_column(table, name);
    return (StackColumns){stack,
                          find_derived(table, stack, "sources"),
                          find_derived(table, stack, "addr"),
                          find_derived(table, stack, "binary"),
                          find_derived(table, stack, "offset"),
                          find_derived(table, stack, "system")};
}

bool stack_columns_is_system_path(Text path)
{
    static const char *const roots[] = {"/System/",
                                        "/usr/lib/",
                                        "/usr/libexec/",
                                        "/Library/Apple/",
                                        "/Library/Developer/CoreSimulator/",
                                        "/Developer/",
                                        "/private/preboot/"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (text_starts_with(path, roots[i]))
            return true;
    // A simulator's system, a device's symbols as Xcode copies them, and Xcode's own libraries.
    return text_contains(path, "/RuntimeRoot/") || text_contains(path, "DeviceSupport/") ||
           text_contains(path, ".app/Contents/Developer/");
}
