/* Which colour everything has. */
#ifndef VIEWER_PALETTE_H
#define VIEWER_PALETTE_H

#include <tenon/bodies.h>

#include "draw/sketch.h"

/* Without alpha for what is not shown, such as the sky. */
colour colour_of_surface(uint32_t contents, const char *material, bool shows_clips);

/* `is_leading` gives a body the bright colours that actors have. */
colour colour_of_object(const tn_object *object, bool is_leading);

/* For a TN_LINE_ kind. */
colour colour_of_line(uint32_t kind);

/* For the edges of a surface of that colour. */
colour colour_of_edge(colour surface);

#endif
