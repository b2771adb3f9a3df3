// Homebrew keeps its llvm off PATH, so that it does not replace Apple's compiler.
#ifndef SYMBOLIZE_HOMEBREW_H
#define SYMBOLIZE_HOMEBREW_H

// Adds that llvm's programs to the end of PATH, unless PATH has llvm-symbolizer.
void homebrew_find_llvm(void);

#endif
