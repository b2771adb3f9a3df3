// Small macros that all code uses. They evaluate their arguments more than once.
#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// The first of these comparisons that is not 0, for a sort with tie-breaks.
#define FIRST_ORDER(...)                                                                           \
    first_order((const int[]){__VA_ARGS__, 0}, COUNT_OF(((const int[]){__VA_ARGS__})))

static inline int first_order(const int *orders, unsigned long count)
{
    while (count-- > 0 && *orders == 0)
        orders++;
    return *orders;
}

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#endif
