/* A file's bodies, sensors and joints, kept from loading until they are added to a scene. */
#ifndef GLTF_OBJECTS_H
#define GLTF_OBJECTS_H

#include <tenon/joints.h>

#include "common/base/array.h"

#define NO_BODY UINT32_MAX

/* Leaves room for the number that tells two of a name apart. */
#define NAME_BYTES (TN_JOINT_NAME_BYTES - 24)

typedef struct origin {
    char name[NAME_BYTES];
    uint32_t node;
} origin;

typedef struct filter_bits {
    uint64_t category, mask;
} filter_bits;

typedef struct file_body {
    origin from;
    tn_body body; /* but for its name, shapes and their materials */
    ARRAY(tn_shape) shapes;
    ARRAY(const char *) materials;
    ARRAY(filter_bits) filters;
    /* See layers.c. A body's own shapes come first, and its layers have the rest again. */
    uint32_t own_shape_count, first_layer, layer_count;
    uint32_t whole;   /* the body that a layer is of, or NO_BODY */
    uint32_t carrier; /* the body that a sensor goes along with, or NO_BODY */
    tn_pose within_carrier;
    tn_id id; /* as last added */
} file_body;

typedef struct file_joint {
    origin from;
    tn_joint joint;
    uint32_t bodies[2]; /* NO_BODY for the level */
} file_joint;

typedef struct file_objects {
    const tn_host *host;
    const char *path;
    tn_vec3 zero; /* where the file's is in the scene, while they are added */
    ARRAY(file_body) bodies;
    ARRAY(file_joint) joints;
    ARRAY(uint32_t) carried; /* the sensors that have a carrier */
    ARRAY(void *) blocks;    /* that shapes point to */
} file_objects;

tn_status objects_add(file_objects *objects, const tn_bodies *bodies, const tn_joints *joints,
                      tn_error *error);

/* Takes each sensor to where its carrier now is. */
void objects_carry_sensors(const file_objects *objects, const tn_bodies *bodies);

void objects_release(file_objects *objects);

#endif
