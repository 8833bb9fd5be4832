/* Decimal numbers in text, correctly rounded and the same in every locale. */
#ifndef COMMON_IO_NUMBER_H
#define COMMON_IO_NUMBER_H

#include "text.h"

/* Each takes the whole span, such as "-12", ".5" or "1e-3", and fails on anything else and on a
 * value too large for its type. */
bool number_parse(span text, double *value);
bool number_parse_float(span text, float *value);
bool number_parse_integer(span text, int64_t *value);

/* Takes `count` numbers off the front of `rest`. White space and brackets separate them, as in
 * "(0 0 64) (8 0 64)" and "[1 2 3]". */
bool number_take_list(span *rest, double *values, uint32_t count);

/* What to add to a message about a number that was refused: "" or a remedy that starts with "; ".
 */
const char *number_advice(span text);

#endif
