/* Which keys of a definition the game has changed since the start, a bit for each. A patch applies
 * to the others. */
#ifndef SCENE_KEYS_H
#define SCENE_KEYS_H

#include "scene.h"

/* The bits below these are those of a body's numbers. */
enum {
    KEY_TAG = 1 << 24,
    KEY_MATERIAL = 1 << 25,
    KEY_SHAPES = 1 << 26,
    KEY_ACTOR_FLAGS = 1 << 27,
    KEY_MOVER = 1 << 28,
    KEY_SETTINGS = 1 << 29, /* some of its mover's */
};

uint32_t changed_object_keys(const struct scene *scene, const object *first, const object *item);
uint32_t changed_joint_keys(const tn_joint *first, const tn_joint *joint);

/* These give `patched` the stored values of those keys. */
void keep_body_keys(tn_body *patched, const tn_body *stored, uint32_t keys);
void keep_joint_keys(tn_joint *patched, const tn_joint *stored, uint32_t keys);

/* Likewise for a mover's settings, which are lines of text: the patch's, with what the game had
 * changed since `first`. For tn_host.release; NULL when memory runs out. */
char *merge_settings(const tn_host *host, const char *first, const char *stored,
                     const char *patched);

#endif
