#include "units.h"

#include <tenon/angle.h>
#include <tenon/nearest.h>

#define POUND_IN_KILOGRAMS 0.45359237
#define STANDARD_GRAVITY 9.80665

/* In metres, seconds, kilograms and degrees. */
static const struct unit {
    uint32_t dimension;
    const char *name;
    double size;
} units[] = {
    {TN_DIMENSION_NONE, "%", 0.01},
    {TN_DIMENSION_LENGTH, "in", INCH_IN_METRES},
    {TN_DIMENSION_LENGTH, "ft", 0.3048},
    {TN_DIMENSION_LENGTH, "mm", 0.001},
    {TN_DIMENSION_LENGTH, "cm", 0.01},
    {TN_DIMENSION_LENGTH, "m", 1},
    {TN_DIMENSION_LENGTH, "km", 1000},
    {TN_DIMENSION_SPEED, "km/h", 1 / 3.6},
    {TN_DIMENSION_SPEED, "mph", 0.44704},
    {TN_DIMENSION_ACCELERATION, "g", STANDARD_GRAVITY},
    {TN_DIMENSION_TIME, "ms", 0.001},
    {TN_DIMENSION_TIME, "s", 1},
    {TN_DIMENSION_TIME, "min", 60},
    {TN_DIMENSION_RATE, "Hz", 1},
    {TN_DIMENSION_RATE, "/s", 1},
    {TN_DIMENSION_MASS, "g", 0.001},
    {TN_DIMENSION_MASS, "kg", 1},
    {TN_DIMENSION_MASS, "t", 1000},
    {TN_DIMENSION_MASS, "lb", POUND_IN_KILOGRAMS},
    {TN_DIMENSION_DENSITY, "kg/m3", 1},
    {TN_DIMENSION_DENSITY, "g/cm3", 1000},
    {TN_DIMENSION_FORCE, "N", 1},
    {TN_DIMENSION_FORCE, "kN", 1000},
    {TN_DIMENSION_FORCE, "lbf", (POUND_IN_KILOGRAMS * STANDARD_GRAVITY)},
    {TN_DIMENSION_ANGLE, "deg", 1},
    {TN_DIMENSION_ANGLE, "\u00b0", 1},
    {TN_DIMENSION_ANGLE, "rad", 180 / TN_PI},
    {TN_DIMENSION_SPIN, "rpm", 6},
};

/* A dimension has its own units, and those of its `base` followed by `per`. */
static const struct dimension {
    uint32_t base;
    const char *per;
    const char *examples;
} dimensions[] = {
    [TN_DIMENSION_NONE] = {.examples = "no unit, or %"},
    [TN_DIMENSION_LENGTH] = {.examples = "in, ft, mm, cm, m or km"},
    [TN_DIMENSION_SPEED] = {TN_DIMENSION_LENGTH, "/s", "in/s, ft/s, m/s, km/h or mph"},
    [TN_DIMENSION_ACCELERATION] = {TN_DIMENSION_LENGTH, "/s2", "in/s2, ft/s2, m/s2 or g"},
    [TN_DIMENSION_TIME] = {.examples = "ms, s or min"},
    [TN_DIMENSION_RATE] = {.examples = "Hz or /s"},
    [TN_DIMENSION_MASS] = {.examples = "g, kg, t or lb"},
    [TN_DIMENSION_DENSITY] = {.examples = "kg/m3 or g/cm3"},
    [TN_DIMENSION_FORCE] = {.examples = "N, kN or lbf"},
    [TN_DIMENSION_ANGLE] = {.examples = "deg or rad"},
    [TN_DIMENSION_SPIN] = {TN_DIMENSION_ANGLE, "/s", "deg/s, rad/s or rpm"},
    [TN_DIMENSION_SPIN_RATE] = {TN_DIMENSION_ANGLE, "/s2", "deg/s2 or rad/s2"},
};

/* Whether what was written is `name` and then `per`. A power may also be "^2" or a superscript. */
static int spells(const char *written, const char *name, const char *per)
{
    char plain[32];
    (void)snprintf(plain, sizeof plain, "%s%s", name, per);
    for (const char *letter = plain; *letter; letter++) {
        const int is_power = *letter == '2' || *letter == '3';
        if (is_power && strncmp(written, *letter == '2' ? "\u00b2" : "\u00b3", 2) == 0) {
            written += 2;
            continue;
        }
        written += is_power && *written == '^';
        if (tn_lower(*written++) != tn_lower(*letter)) {
            return 0;
        }
    }
    return *written == '\0';
}

static double unit_size(uint32_t dimension, const char *written)
{
    const struct dimension *derived = &dimensions[dimension];
    for (const struct unit *unit = units; unit < units + TN_COUNT(units); unit++) {
        if ((unit->dimension == dimension && spells(written, unit->name, "")) ||
            (derived->per && unit->dimension == derived->base &&
             spells(written, unit->name, derived->per))) {
            return unit->size;
        }
    }
    return 0;
}

double unit_factor(uint32_t dimension, const char *unit, double native)
{
    const double size = *unit ? unit_size(dimension, unit) : 1;
    switch (dimension) {
    case TN_DIMENSION_LENGTH:
    case TN_DIMENSION_SPEED:
    case TN_DIMENSION_ACCELERATION:
        return *unit ? size / native : 1;
    case TN_DIMENSION_FORCE:
        return size / native;
    case TN_DIMENSION_SPIN:
    case TN_DIMENSION_SPIN_RATE:
        return size * TN_PI / 180;
    default:
        return size;
    }
}

const char *unit_examples(uint32_t dimension)
{
    return dimensions[dimension].examples;
}
