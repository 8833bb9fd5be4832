#include "number.h"

#include <math.h>
#include <stdlib.h>

/* No tie between two doubles has more than 768 significant digits, so all that matters of further
 * ones is whether any is not zero. */
#define MOST_DIGITS 768u
#define HUGE_EXPONENT INT64_C(10000000000)

/* The value is digits * 10^exponent. */
typedef struct decimal {
    char digits[MOST_DIGITS + 32]; /* with room to append the exponent */
    uint32_t count;
    uint64_t integer; /* the digits' value, while there are at most 19 */
    int64_t exponent;
    bool negative;
} decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Steps over a sign, and says whether it was a minus. */
static bool take_sign(const char **next, const char *end)
{
    return *next < end && (**next == '-' || **next == '+') && *(*next)++ == '-';
}

static void append_digit(decimal *number, char digit)
{
    if (number->count < MOST_DIGITS) {
        number->digits[number->count] = digit;
        number->count += number->count > 0 || digit != '0';
        number->integer = number->integer * 10 + (uint64_t)(digit - '0');
    } else if (number->count == MOST_DIGITS && digit != '0') {
        number->digits[number->count++] = '1';
    } else {
        number->exponent++;
    }
}

static bool scan_exponent(const char *next, const char *end, decimal *number)
{
    const bool negative = take_sign(&next, end);
    const char *first = next;
    int64_t exponent = 0;
    for (; next < end && is_digit(*next); next++) {
        exponent = exponent < HUGE_EXPONENT ? exponent * 10 + (*next - '0') : exponent;
    }
    number->exponent += negative ? -exponent : exponent;
    return next > first && next == end;
}

static bool scan(span text, decimal *number)
{
    const char *next = text.start;
    const char *end = next + text.length;
    number->count = 0;
    number->integer = 0;
    number->exponent = 0;
    number->negative = take_sign(&next, end);

    bool any_digit = false;
    bool past_point = false;
    for (; next < end; next++) {
        if (is_digit(*next)) {
            append_digit(number, *next);
            number->exponent -= past_point;
            any_digit = true;
        } else if (*next == '.' && !past_point) {
            past_point = true;
        } else {
            return any_digit && (*next == 'e' || *next == 'E') &&
                   scan_exponent(next + 1, end, number);
        }
    }
    return any_digit;
}

/* The C library rounds correctly, and only its decimal point depends on the locale: so it is given
 * a number that has none. */
static const char *without_point(decimal *number)
{
    (void)snprintf(number->digits + number->count, sizeof number->digits - number->count, "0e%lld",
                   (long long)number->exponent - 1);
    return number->digits;
}

/* Where digits and power are both exact, one operation rounds correctly (Clinger, 1990). */
static double scale_exactly(const decimal *number)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const double digits = (double)number->integer;
    return number->exponent < 0 ? digits / powers[-number->exponent]
                                : digits * powers[number->exponent];
}

bool number_parse(span text, double *value)
{
    decimal number;
    if (!scan(text, &number)) {
        return false;
    }
    const bool exact = number.count <= 15 && llabs(number.exponent) <= 22;
    const double size = exact ? scale_exactly(&number) : strtod(without_point(&number), NULL);
    *value = number.negative ? -size : size;
    return isfinite(size);
}

bool number_parse_float(span text, float *value)
{
    decimal number;
    if (!scan(text, &number)) {
        return false;
    }
    /* Rounding to a double first is harmless only for one operation on two floats. */
    const bool exact = number.count <= 7 && llabs(number.exponent) <= 10;
    const float size = exact ? (float)scale_exactly(&number) : strtof(without_point(&number), NULL);
    *value = number.negative ? -size : size;
    return isfinite(size);
}

bool number_parse_integer(span text, int64_t *value)
{
    const char *next = text.start;
    const char *end = next + text.length;
    const bool negative = take_sign(&next, end);
    const char *first = next;
    int64_t size = 0;
    for (; next < end && is_digit(*next); next++) {
        if (size > (INT64_MAX - (*next - '0')) / 10) {
            return false;
        }
        size = size * 10 + (*next - '0');
    }
    *value = negative ? -size : size;
    return next > first && next == end;
}

static bool separates(char character)
{
    return is_space(character) || character == '(' || character == ')' || character == '[' ||
           character == ']';
}

bool number_take_list(span *rest, double *values, uint32_t count)
{
    const char *next = rest->start;
    const char *end = next + rest->length;
    for (uint32_t i = 0; i < count; i++) {
        while (next < end && separates(*next)) {
            next++;
        }
        const char *first = next;
        while (next < end && !separates(*next)) {
            next++;
        }
        if (!number_parse((span){first, (uint32_t)(next - first)}, &values[i])) {
            return false;
        }
    }
    *rest = (span){next, (uint32_t)(end - next)};
    return true;
}

const char *number_advice(span text)
{
    for (uint32_t i = 1; i + 1 < text.length; i++) {
        if (text.start[i] == ',' && is_digit(text.start[i - 1]) && is_digit(text.start[i + 1])) {
            return "; write a point in place of the decimal comma";
        }
    }
    return "";
}
