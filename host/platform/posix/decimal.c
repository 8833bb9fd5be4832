#include "../decimal.h"

#include <locale.h>
#include <stdlib.h>

double decimal_read(const char *text, const char **end)
{
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    *end = text;
    if (!c_locale) {
        return 0;
    }
    char *stop = NULL;
    const double number = strtod_l(text, &stop, c_locale);
    freelocale(c_locale);
    *end = stop;
    return number;
}
