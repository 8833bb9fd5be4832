/* Trigonometry in degrees. The C library's last bits differ between machines; these use only
 * exactly rounded operations, are exact at multiples of 90 and are symmetric under mirroring. */
#ifndef TENON_ANGLE_H
#define TENON_ANGLE_H

#include "vector.h"

#define TN_PI 3.14159265358979323846
#define TN_RADIANS_PER_DEGREE ((float)(TN_PI / 180))

typedef struct tn_sincos {
    float sin, cos;
} tn_sincos;

static inline tn_sincos tn_sin_cos(float degrees)
{
    /* Within 45 degrees of a quarter turn, Taylor series to the twelfth power are exact to 1e-11.
     */
    const double turn = fabsf(degrees) < 360 ? degrees : fmod((double)degrees, 360.0);
    const double quarters = rint(turn / 90);
    const double x = (turn - 90 * quarters) * (TN_PI / 180);
    const double xx = x * x;
    const float s =
        (float)(x * (1 - xx / 6 * (1 - xx / 20 * (1 - xx / 42 * (1 - xx / 72 * (1 - xx / 110))))));
    const double tail = 1 - xx / 56 * (1 - xx / 90 * (1 - xx / 132));
    const float c = (float)(1 - xx / 2 * (1 - xx / 12 * (1 - xx / 30 * tail)));
    const tn_sincos by_quarter[4] = {{s, c}, {c, 0 - s}, {0 - s, -c}, {-c, s}};
    return by_quarter[isfinite(quarters) ? (unsigned)(quarters + 4) % 4 : 0];
}

/* The angle of (x, y) from +x, in -180..180; 0 for the origin. */
static inline float tn_atan2(float y, float x)
{
    const double across = fabs((double)x);
    const double up = fabs((double)y);
    if (across == 0 && up == 0) {
        return 0;
    }
    /* Halving the angle three times leaves a tangent under 0.1, where the series is short. */
    double t = across < up ? across / up : up / across;
    for (int halving = 0; halving < 3; halving++) {
        t /= 1 + sqrt(1 + t * t);
    }
    const double tt = t * t;
    double angle =
        t * (1 - tt * (1.0 / 3 - tt * (1.0 / 5 - tt * (1.0 / 7 - tt / 9)))) * (8 * 180 / TN_PI);
    angle = across < up ? 90 - angle : angle;
    angle = x < 0 ? 180 - angle : angle;
    return (float)(y < 0 ? -angle : angle);
}

/* The same direction, in -180..180. */
static inline float tn_angle_wrap(float degrees)
{
    return remainderf(degrees, 360);
}

/* The same compass bearing, from 0 up to but not including 360. */
static inline float tn_bearing_wrap(float degrees)
{
    const float rest = fmodf(degrees, 360);
    const float bearing = rest > 0 ? rest : rest + 360;
    return bearing < 360 ? bearing : 0;
}

/* Where a compass bearing points: 0 is +y and 90 is +x. Pitch is positive upward. */
static inline tn_vec3 tn_bearing_forward(float bearing, float pitch)
{
    const tn_sincos turn = tn_sin_cos(bearing);
    const tn_sincos tilt = tn_sin_cos(pitch);
    return tn_vec(turn.sin * tilt.cos, turn.cos * tilt.cos, tilt.sin);
}

/* Where a view points. Yaw 0 is +x and 90 is +y; pitch is positive upward. */
static inline tn_vec3 tn_view_forward(float yaw, float pitch)
{
    const tn_sincos turn = tn_sin_cos(yaw);
    const tn_sincos tilt = tn_sin_cos(pitch);
    return tn_vec(turn.cos * tilt.cos, turn.sin * tilt.cos, tilt.sin);
}

static inline tn_vec3 tn_view_right(float yaw)
{
    const tn_sincos turn = tn_sin_cos(yaw);
    return tn_vec(turn.sin, -turn.cos, 0);
}

#endif
