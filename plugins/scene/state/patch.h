/* Restoring a snapshot is a merge of three: what was there at the start when it was made, what the
 * game had made of that, and what is there at the start now. What the game changed stays, what it
 * left alone follows the patch, and whatever is in the snapshot keeps its id. */
#ifndef SCENE_PATCH_H
#define SCENE_PATCH_H

#include "common/base/pairing.h"
#include "outset.h"

/* The marks of a snapshot, those of this simulation, and which go together. */
typedef struct lineage {
    mark_list marks[2];
    pairing pairs;
} lineage;

enum slot_trait {
    SLOT_GOES = 1 << 0,     /* the patch has removed its object */
    SLOT_ALTERED = 1 << 1,  /* the patch has added or changed it */
    SLOT_IS_NEW = 1 << 2,   /* to the snapshot */
    SLOT_GROUNDED = 1 << 3, /* it stood on the level or on a fixed body */
    SLOT_AIRBORNE = 1 << 4, /* it stood on nothing, and had something below it */
    SLOT_CLEAR = 1 << 5,    /* it has joints, and was not built into a solid */
    SLOT_MOVED = 1 << 6,    /* by the patch */
    SLOT_GATHERED = 1 << 7, /* within reseating.c */
};

/* Of a slot in the snapshot. */
typedef struct slot_note {
    uint32_t mark; /* the snapshot's, from 1; or 0 */
    uint32_t traits;
    float height; /* of one that is airborne */
    tn_vec3 moved_by;
} slot_note;

/* What a snapshot says of the surroundings of a body that stands on nothing or has joints. */
typedef struct foothold {
    tn_id id;
    uint32_t traits;
    float height;
} foothold;

/* Of a staged joint's slot. */
typedef struct joint_note {
    bool is_patched, is_new;
    uint32_t model;          /* the slot in which it began */
    tn_vec3 frame_shifts[2]; /* by the patch, within each body */
} joint_note;

/* Things that could not be carried over as they were. */
typedef enum loss_kind {
    LOSS_REMOVED,
    LOSS_ORPHANED,
    LOSS_NAME_TAKEN,
    LOSS_MOVER,
    LOSS_SUPPORT,
    LOSS_LIFTED,
    LOSS_JOINT,
    LOSS_JOINT_ASTRAY,
    LOSS_JOINT_PULLS,
    LOSS_KINDS
} loss_kind;

typedef struct loss {
    char names[600];  /* as many as fit */
    uint32_t unnamed; /* the rest */
} loss;

/* A movable group of the snapshot's level. */
typedef struct stored_group {
    uint32_t world, group;
    uint64_t digest;
} stored_group;

typedef struct patch {
    uint32_t flags;                          /* TN_PATCH_ */
    bool is_staged;                          /* it is yet to be committed */
    bool has_other_worlds, has_other_bodies; /* that are in the way of others, or moved */
    bool rebuilds_solver;
    bool has_other_forces;
    bool keeps_gravity; /* as it was at the start */
    ARRAY(stored_group) groups;
    lineage objects, joints;
    ARRAY(slot_note) slots;
    ARRAY(foothold) footholds;
    ARRAY(joint_note) joint_notes;
    loss losses[LOSS_KINDS];
} patch;

/* patch.c */

/* Makes the scene's patch anew. False when memory runs out. */
bool begin_patch(struct scene *scene);
void release_patch(struct scene *scene);

/* What a snapshot says of the start, before its population. Reading goes into the patch. */
void write_outset(transfer *way, struct scene *scene);
tn_status read_outset(transfer *way, struct scene *scene, tn_error *error);

/* Brings the staged population up to date, once it has been read. */
tn_status apply_patch(struct scene *scene, tn_error *error);

/* After the commit. */
void report_patch(const struct scene *scene);

void note_loss(patch *changes, loss_kind kind, const char *name);
bool snapshot_has_plugin(const struct scene *scene, const char *plugin);

/* Pairs the marks that it has with those of today's objects or joints. */
bool pair_marks(struct scene *scene, lineage *family, uint32_t count,
                first_mark (*mark_of)(const struct scene *, const population *, uint32_t));

/* matching.c: while the slots are read. */

bool patch_reserve(struct scene *scene, uint32_t slot_count);

/* What began as the staged object in a slot, and with which of the snapshot's marks. Either may be
 * NULL. */
const object *model_of(const struct scene *scene, const object *item, const first_mark **mark);

/* These two fill in the object, which has its id and its motion, from what was stored. */
tn_status patched_definition(struct scene *scene, object *item, tn_body body, byte_reader shapes,
                             tn_error *error);
tn_status patched_actor(struct scene *scene, object *item, const char *mover, const char *changes,
                        const actor *stored, tn_error *error);

#define fail_lost_brushes(error)                                                                   \
    tn_fail((error), TN_BAD_INPUT,                                                                 \
            "it was saved on another level, whose brushes this body is made of")

/* placing.c: of a body in `now`, whose tree is up to date. With no traits, there is nothing to say.
 */
foothold foothold_of(const struct scene *scene, const object *item);

/* The steps of apply_patch, in order. */
tn_status mark_objects_of_version_1(struct scene *scene, tn_error *error);
tn_status note_restored_objects(struct scene *scene, tn_error *error);
tn_status patch_objects(struct scene *scene, tn_error *error);
tn_status patch_joints(struct scene *scene, tn_error *error);
tn_status reseat_joined_bodies(struct scene *scene, tn_error *error);
tn_status remove_what_goes(struct scene *scene, tn_error *error);
tn_status check_places(struct scene *scene, tn_error *error);

#endif
