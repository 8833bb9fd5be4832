/* The scene's calls as data, and those of the standard interfaces that systems offer. */
#ifndef SCENE_CALLS_H
#define SCENE_CALLS_H

#include <tenon/calls.h>

#define SCENE_INTERFACE_COUNT 27u

extern const tn_interface scene_interfaces[SCENE_INTERFACE_COUNT];

#endif
