/* The surfaces of a race track. A KCL file gives them by number and any other level by material
 * name, so a track means the same in either. */
#ifndef COMMON_LEVEL_TRACK_SURFACE_H
#define COMMON_LEVEL_TRACK_SURFACE_H

#include <tenon/geometry.h>

#define TRACK_SURFACE_COUNT 32

typedef struct track_surface {
    const char *name;
    uint32_t contents;
    float speed; /* times a vehicle's top speed */
    float grip;  /* times its tyres' friction */
} track_surface;

/* By KCL attribute type, which is below TRACK_SURFACE_COUNT. */
const track_surface *track_surface_of_type(uint32_t type);

/* In any letter case, with or without separators and a copy's number: "Off-Road.001" is "off_road".
 * Any other name is a plain solid. */
const track_surface *track_surface_named(const char *material);

#endif
