/* Momentum's variable pushes, which add to a velocity in each of several ticks. The C library's
 * powers differ between systems, so these are found from square roots, bit by bit. */
#include "run.h"

enum {
    FRACTION_BITS = 20,
    LARGEST_POWER = 16,
};

/* For a base from 0 to 1. */
static float raised(float base, float power)
{
    float result = 1;
    for (uint32_t i = 0; i < (uint32_t)power; i++) {
        result *= base;
    }
    float fraction = power - floorf(power);
    for (uint32_t bit = 0; bit < FRACTION_BITS; bit++) {
        base = sqrtf(base);
        result *= fraction >= 0.5f ? base : 1;
        fraction = 2 * fraction - floorf(2 * fraction);
    }
    return result;
}

float power_of_bias(float bias)
{
    float power = 0, step = LARGEST_POWER;
    for (uint32_t bit = 0; bit < FRACTION_BITS; bit++) {
        step /= 2;
        power += raised(0.5f, power + step) >= bias ? step : 0;
    }
    return power;
}

/* The message's amount counts the ticks that have passed. */
void push_on(entities *all, const thing *item, const message *sent)
{
    const float last = (float)ticks_until(all, item->duration) - 1;
    const float passed = last > 0 ? tn_clamp(sent->amount / last, 0, 1) : 0;
    const float share = raised(item->manners & GROWS ? passed : 1 - passed, item->factor);
    tn_body_kick(all->bodies, sent->activator, tn_scale(push_of(all, item), share));
    if (sent->amount < last) {
        message next = *sent;
        next.amount += 1;
        next.delay = 1;
        (void)post(all, next);
    }
}
