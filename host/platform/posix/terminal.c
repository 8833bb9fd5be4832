#include "../terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

void terminal_begin(void)
{
    /* They are that way already. */
}

bool terminal_shows(FILE *stream)
{
    const char *name = getenv("TERM");
    return isatty(fileno(stream)) && !(name && strcmp(name, "dumb") == 0);
}

int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
