/* Cuts a polygon, convex or not, into triangles. */
#ifndef COMMON_MATH_TRIANGULATE_H
#define COMMON_MATH_TRIANGULATE_H

#include <tenon/base.h>

/* The time for a polygon grows with the square of its corners. */
#define MOST_POLYGON_CORNERS 4096u

/* `corners` are at least 3 indices into `vertices`, and are used up. Writes the 3 * (count - 2)
 * indices of triangles that turn as the polygon does. A polygon that crosses itself or has no area
 * gets as many, of no particular shape. */
void triangulate(const tn_vec3 *vertices, uint32_t *corners, uint32_t count, uint32_t *triangles);

#endif
