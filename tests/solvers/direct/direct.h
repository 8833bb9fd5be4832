/* Engines that are called directly, as their own users call them. Bodies never sleep. */
#ifndef TESTS_DIRECT_H
#define TESTS_DIRECT_H

#ifdef __cplusplus
extern "C" {
#endif

#include "layout.h"

typedef struct direct_options {
    float top_speed; /* of cars and characters */
} direct_options;

typedef struct direct_engine {
    const char *name; /* its adapter's */
    /* On one thread, with the settings that its adapter has. The world lasts until the program
     * ends. */
    void *(*open)(const layout *scene, direct_options options);
    /* Steps, and reads back nothing. */
    void (*step)(void *world);
    /* Of the body at that place in the layout. */
    tn_vec3 (*position)(void *world, uint32_t body);
    /* The share of a ray that comes before its first hit, or 1. May be NULL. */
    float (*cast)(void *world, tn_vec3 origin, tn_vec3 move, tn_vec3 *normal);
} direct_engine;

/* The address of one whose engine was not found is NULL. */
extern const direct_engine direct_box3d __attribute__((weak));
extern const direct_engine direct_bullet __attribute__((weak));
extern const direct_engine direct_jolt __attribute__((weak));
/* Makes a car of each body. */
extern const direct_engine direct_jolt_cars __attribute__((weak));
/* Makes a character of each body, which wanders as wanderer.h says. */
extern const direct_engine direct_jolt_characters __attribute__((weak));

#ifdef __cplusplus
}
#endif

#endif
