/* Quake II's doors, lifts and buttons start each move from rest, gain speed at one rate and lose it
 * at another, whichever way they go. The game does so in steps of a tenth of a second; this is the
 * curve that those follow. Lengths are shares of the whole travel. */
#include "run.h"

void ease_along(thing *item, float top_speed, float dt)
{
    condition *now = &item->now;
    const float gain = top_speed / item->gain_time, loss = top_speed / item->loss_time;
    const float left = fabsf(now->goal - now->progress);
    const float own = tn_clamp(now->numbers[0], 0, sqrtf(2 * loss * left));
    const float peak =
        tn_min(top_speed, sqrtf((2 * gain * left + own * own) * loss / (gain + loss)));

    const float gaining = tn_clamp((peak - own) / gain, 0, dt);
    const float gained_way = (own + gain * gaining / 2) * gaining;
    const float open_way = left - gained_way - peak * peak / (2 * loss);
    const float cruising = peak > 0 ? tn_clamp(open_way / peak, 0, dt - gaining) : 0;
    const float losing = dt - gaining - cruising;
    const float way = gained_way + peak * cruising + (peak - loss * losing / 2) * losing;

    const bool arrives = way >= left || loss * losing >= peak;
    now->numbers[0] = arrives ? 0 : tn_min(own + gain * gaining, peak) - loss * losing;
    now->progress = arrives ? now->goal : now->progress + copysignf(way, now->goal - now->progress);
}
