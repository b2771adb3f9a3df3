#define _DARWIN_C_SOURCE // NOLINT: shows TIOCGWINSZ on a Mac

#include "view/screen.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/parse.h"
#include "view/fit.h"

enum { WIDE_WINDOW = 160 };

// 0 if it is no terminal, or one that does not know its size.
static uint64_t terminal_width(int descriptor)
{
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static uint64_t environment_width(void)
{
    const char *columns = getenv("COLUMNS");
    uint64_t width;
    return columns && parse_uint(text_of(columns), &width) ? width : 0;
}

size_t screen_width(void)
{
    const uint64_t widths[] = {terminal_width(STDOUT_FILENO), environment_width(),
                               terminal_width(STDERR_FILENO), WIDE_WINDOW};
    const uint64_t *width = widths;
    while (*width == 0)
        width++;
    return (size_t)MIN(MAX(*width, FIT_MIN_WIDTH), FIT_MAX_WIDTH);
}
