#include "symbolize/homebrew.h"

#include "table/subprocess.h"

void homebrew_find_llvm(void)
{
    static const char script[] = "! command -v llvm-symbolizer && llvm=$(brew --prefix llvm) && "
                                 "printf %s \"$PATH:$llvm/bin\"";
    static bool has_looked;
    if (has_looked)
        return;
    has_looked = true;
    Buffer path = {0};
    if (subprocess_run(WORDS("/bin/sh", "-c", script), TEXT(""), &path, true) == 0)
        setenv("PATH", buffer_string(&path), true);
    buffer_free(&path);
}
