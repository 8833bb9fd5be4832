/* Numbers with a decimal point, even where the game has chosen a locale that writes a comma. */
#ifndef HOST_DECIMAL_H
#define HOST_DECIMAL_H

/* As strtod in the "C" locale, correctly rounded. When memory runs out it reads nothing. */
double decimal_read(const char *text, const char **end);

#endif
