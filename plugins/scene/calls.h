/* The scene's calls as data, and those of the interfaces that any number of plugins offer. */
#ifndef SCENE_CALLS_H
#define SCENE_CALLS_H

#include <tenon/calls.h>

#define SCENE_INTERFACE_COUNT 23u

extern const tn_interface scene_interfaces[SCENE_INTERFACE_COUNT];

#endif
