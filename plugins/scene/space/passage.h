/* Whether two objects overlap, or one has just gone through the other, by their true shapes. */
#ifndef SCENE_PASSAGE_H
#define SCENE_PASSAGE_H

#include "scene.h"

typedef struct passage {
    bool inside;  /* where it is now */
    bool crossed; /* it went in on the way */
} passage;

/* The first object has come from a position in a straight line, turned as it is now. Touching is
 * not overlapping. */
passage object_passage(const struct scene *scene, const object *mover, tn_vec3 from,
                       const object *other);

#endif
