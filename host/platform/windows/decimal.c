/* msvcrt.dll's _strtod_l does not round correctly. MinGW's own strtod does, but follows the locale,
 * so it is given a copy with the locale's decimal sign. */
#include "../decimal.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

double decimal_read(const char *text, const char **end)
{
    /* Up to what no number has, which takes in "nan", "infinity" and hexadecimal. */
    const size_t blanks = strspn(text, " \t\n\v\f\r");
    char *copy =
        strndup(text, blanks + strspn(text + blanks, "0123456789+-.abcdefinptxyABCDEFINPTXY"));
    *end = text;
    if (!copy) {
        return 0;
    }
    char *point = strchr(copy, '.');
    if (point) {
        *point = *localeconv()->decimal_point;
    }
    char *stop = NULL;
    const double number = strtod(copy, &stop);
    *end += stop - copy;
    free(copy);
    return number;
}
