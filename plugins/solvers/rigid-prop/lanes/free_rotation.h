/* How a body turns whose principal moments differ: gyroscopic torque, without any torque to apply.
 *
 * Its energy is the sum of three terms, and under each alone it turns steadily: about its angular
 * momentum, about its x axis and about its z axis. Taking those in turn keeps the angular momentum
 * exactly, and is exact for a body with an axis of symmetry (Robert McLachlan's splitting).
 *
 * All is within the principal axes, as they stand when the step begins. */
#ifndef RIGID_FREE_ROTATION_H
#define RIGID_FREE_ROTATION_H

#include "rotations.h"

/* `turn` is the angular velocity times the step's length. */
INLINE wide4 free_rotation(wide3 factor, wide3 turn)
{
    const wide zero = {0};
    const wide3 inverse = times3(factor, factor);
    wide3 momentum = over3(turn, inverse);
    wide4 rotation = wide_from_turn(scale3(momentum, inverse.y));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const wide4 step =
            wide_from_turn(i == 1 ? (wide3){zero, zero, (inverse.z - inverse.y) * momentum.z}
                                  : (wide3){(inverse.x - inverse.y) / 2 * momentum.x, zero, zero});
        rotation = wide_multiply(rotation, step);
        momentum = wide_unrotate(step, momentum);
    }
    return wide_normalized(rotation);
}

/* The angular velocity that has the same momentum once the body has turned. It is then scaled to
 * have the same energy too, so that no error of the step can add any. */
INLINE wide3 spin_after(wide3 factor, wide3 spin, wide4 rotation)
{
    const wide3 before = over3(spin, factor);
    const wide3 after = times3(wide_unrotate(rotation, over3(before, factor)), factor);
    const wide kept = wide_sqrt(dot3(before, before) * reciprocal(dot3(after, after)));
    return wide_rotate(rotation, scale3(times3(after, factor), kept));
}

#endif
