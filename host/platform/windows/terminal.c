#include "../terminal.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "win32.h"

/* The console belongs to the shell, which gets its code page back. */
static UINT shells_code_page;

static void restore_code_page(void)
{
    (void)SetConsoleOutputCP(shells_code_page);
}

static BOOL WINAPI restore_at_interrupt(DWORD event)
{
    (void)event;
    restore_code_page();
    return FALSE;
}

void terminal_begin(void)
{
    (void)_setmode(_fileno(stdin), _O_BINARY);
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);
    shells_code_page = GetConsoleOutputCP();
    if (shells_code_page && SetConsoleOutputCP(CP_UTF8)) {
        (void)atexit(restore_code_page);
        (void)SetConsoleCtrlHandler(restore_at_interrupt, TRUE);
    }
}

bool terminal_shows(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(win32_handle(stream), &mode) &&
           SetConsoleMode(win32_handle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int terminal_columns(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(win32_handle(stderr), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}
