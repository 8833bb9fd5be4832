/* What the level, the ini and the plugins had made by the time that the simulation opened. A
 * snapshot lists the marks of these, so that a restore can tell what a patch has changed from what
 * the game has. */
#ifndef SCENE_OUTSET_H
#define SCENE_OUTSET_H

#include "records.h"

enum {
    KEEPS_POSE = 1 << 0, /* the game has left it where it was made */
    KEEPS_USER_DATA = 1 << 1,
    IS_NUMBERED = 1 << 2, /* see is_numbered */
};

/* By which an object or a joint is known again. */
typedef struct first_mark {
    tn_id id; /* when the snapshot was made; none if it was gone */
    uint64_t name, design;
    uint64_t place; /* an object's pose and tag; a joint's bodies */
    uint64_t pose;
    uint32_t flags;
    uint32_t changed_keys; /* see keys.h */
    const char *settings;  /* its mover's at the start, if the game has changed any */
} first_mark;

typedef ARRAY(first_mark) mark_list;

/* A plugin's objects are those after the last plugin's, up to this count. */
typedef struct maker {
    const char *plugin;
    uint32_t object_count;
} maker;

typedef struct outset {
    population first; /* only its gravity, objects, names, ignored pairs and joints */
    ARRAY(maker) makers;
    uint64_t digest; /* of `first`, and of the ini's settings that act on all bodies */
    uint64_t forces; /* a hash of the names of the systems that push bodies */
} outset;

/* False when memory runs out. */
bool begin_outset(struct scene *scene);
void release_outset(struct scene *scene);

/* As tn_migration.attribute. */
tn_status attribute_outset(struct scene *scene, const char *plugin, tn_error *error);

/* Whether a name is none, or such as "crate.7", and so may be another's next time. */
bool is_numbered(const char *name);

/* The plugin that made the object that began in a slot. */
const char *maker_of(const struct scene *scene, uint32_t slot);

/* Before that world is removed. */
void forget_outset_in(struct scene *scene, const tn_world *world);

/* The id in `all` of the object or the joint that began in a slot. It may be stale. */
tn_id restored_object(const struct scene *scene, const population *all, uint32_t slot);
tn_id restored_joint(const struct scene *scene, const population *all, uint32_t slot);

/* The mark of what began in a slot, as it stands in `all`. A slot that began free has zeros. */
first_mark mark_of_object(const struct scene *scene, const population *all, uint32_t slot);
first_mark mark_of_joint(const struct scene *scene, const population *all, uint32_t slot);

/* A pose of the start, from the origin that `all` has. */
tn_pose first_pose_in(const struct scene *scene, const population *all, tn_pose pose);

/* The joint that began in a slot, with that origin and its bodies' ids in `all`. */
tn_joint first_joint_in(const struct scene *scene, const population *all, uint32_t slot);

#endif
