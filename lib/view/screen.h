// The width of the screen that a view is for.
#ifndef VIEW_SCREEN_H
#define VIEW_SCREEN_H

#include <stddef.h>

// That of the terminal on stdout; else COLUMNS; else that of the terminal on stderr, as before a
// pager; else that of a wide window.
size_t screen_width(void);

#endif
