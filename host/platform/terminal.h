/* The standard streams of a program. */
#ifndef HOST_TERMINAL_H
#define HOST_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

/* From here on bytes pass through them unchanged, and a terminal shows those as UTF-8. */
void terminal_begin(void);

/* Whether a stream goes to a terminal that obeys ANSI escape codes. */
bool terminal_shows(FILE *stream);

/* The width of the terminal that standard error goes to, or 0. */
int terminal_columns(void);

#endif
