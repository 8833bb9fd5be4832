/* The scene's objects: bodies, and actors as far as they are bodies. One thread at a time, between
 * ticks or from a system. A call with a stale id, or with numbers that are not finite, does
 * nothing. Rotations are made of unit length. Along each axis, speeds are held within 1e8 m/s,
 * spins within 1e6 radians a second, forces within what reaches those in a tick, and gravity within
 * 1e5 m/s2. */
#ifndef TENON_BODIES_H
#define TENON_BODIES_H

#include "body.h"
#include "error.h"

#define TN_BODIES "tenon.bodies/1"

#define TN_OBJECT_ASLEEP 1u
/* It left the supported range and is held at the edge until it is placed again. */
#define TN_OBJECT_OUT_OF_RANGE 2u

/* An object as it is now. A restore also ends the life of its text. */
typedef struct tn_object {
    tn_id id;
    const char *name; /* "" for none; valid until the object is removed */
    const char *tag;  /* "" for none; valid until it is removed or redefined */
    uint64_t user_data;
    tn_id ground; /* what it stands on, or TN_ID_NONE */
    uint32_t kind;
    uint32_t flags;
    tn_pose pose;     /* an actor's is at its feet, turned by its yaw */
    tn_pose previous; /* before the last tick, or where a teleport put it; see tn_pose_lerp */
    tn_vec3 velocity; /* an actor's includes its ground's */
    tn_vec3 spin;
    tn_bounds bounds;
} tn_object;

/* A steady load on a body for one step, such as a rider's weight or the water's lift. It neither
 * wakes the body nor keeps it awake. Since ABI 1.1. */
typedef struct tn_load {
    tn_id body;
    tn_vec3 force; /* on the centre of mass */
    tn_vec3 torque;
    /* What has to be moved along with the body: a mass, and an inertia about every axis. Gravity
     * does not pull on it. It keeps a light body steady under a heavy load. */
    float mass, inertia;
} tn_load;

/* Where a body bears on something, as the solver had it in the last step in which either was awake.
 * Since ABI 1.1. */
typedef struct tn_body_contact {
    tn_id other; /* or TN_ID_WORLD */
    tn_vec3 point;
    tn_vec3 normal; /* out of the other */
    tn_vec3 force;  /* on the body, with friction; unset if the solver does not tell */
    uint32_t reserved;
    uint32_t shapes[2];       /* the body's and the other's; 0 for the level */
    const char *materials[2]; /* likewise; "" for none, and valid until the scene changes */
} tn_body_contact;

typedef struct tn_bodies tn_bodies;
struct tn_bodies {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* `id` may be NULL. Refuses what the solver cannot do, naming the missing capability. */
    tn_status (*add)(const tn_bodies *bodies, const tn_body *body, tn_id *id, tn_error *error);

    /* Removes a body or an actor, with its joints. Its contacts end without events. */
    void (*remove)(const tn_bodies *bodies, tn_id id);

    /* The object of that name, or TN_ID_NONE. */
    tn_id (*find)(const tn_bodies *bodies, const char *name);

    /* The object in the next used slot: from TN_ID_NONE the first, after the last TN_ID_NONE.
     * `id` may have been removed meanwhile. */
    tn_id (*next)(const tn_bodies *bodies, tn_id id);

    /* Returns 0 and a neutral object for a stale id. TN_ID_WORLD reads as a fixed "world". */
    uint32_t (*read)(const tn_bodies *bodies, tn_id id, tn_object *object);

    /* Fills `body`, up to its size, with the definition as it stands; only `max_speed` may be
     * unset. What it points to is valid until the body is removed or redefined. Returns 0 for a
     * stale id, and for TN_ID_WORLD, of which it gives only the friction and the bounciness. */
    uint32_t (*definition)(const tn_bodies *bodies, tn_id id, tn_body *body);

    /* Changes anything about a body but its name; not for actors. A centre and an inertia that
     * are passed back unchanged are worked out again for a new mass or new shapes. */
    tn_status (*redefine)(const tn_bodies *bodies, tn_id id, const tn_body *body, tn_error *error);

    /* Teleports, sweeping nothing. An actor takes only the position. */
    void (*place)(const tn_bodies *bodies, tn_id id, tn_pose pose);

    /* For dynamic and kinematic bodies; an actor takes only the velocity. */
    void (*set_velocity)(const tn_bodies *bodies, tn_id id, tn_vec3 velocity, tn_vec3 spin);

    /* For dynamic bodies. The force acts on the centre of mass during the next solver step, or if
     * it is given before tn_sim_advance, for that frame's time. */
    void (*add_force)(const tn_bodies *bodies, tn_id id, tn_vec3 force, tn_vec3 torque);

    /* Changes a dynamic body's velocity and spin at once, as a blow at that point in space does. */
    void (*add_impulse)(const tn_bodies *bodies, tn_id id, tn_vec3 impulse, tn_vec3 point);

    /* Has two objects pass through each other, or collide again. The level is no object, here or
     * in `collide`: TN_ID_WORLD counts as a stale id. */
    tn_status (*ignore)(const tn_bodies *bodies, tn_id a, tn_id b, uint32_t ignored,
                        tn_error *error);

    /* Whether two objects stop each other: both are solid, their masks agree, and neither a joint
     * nor `ignore` lets them pass. */
    uint32_t (*collide)(const tn_bodies *bodies, tn_id a, tn_id b);

    /* Setting another gravity wakes every body. */
    tn_vec3 (*gravity)(const tn_bodies *bodies);
    void (*set_gravity)(const tn_bodies *bodies, tn_vec3 gravity);

    /* The ini's worlds are there from the start. A world must stay loaded until it is removed,
     * which also removes the bodies that use its groups. */
    tn_status (*add_world)(const tn_bodies *bodies, const tn_world *world, tn_error *error);
    void (*remove_world)(const tn_bodies *bodies, const tn_world *world);

    /* Takes a dynamic or kinematic body in a straight line, through anything. Unlike a teleport
     * it is seen by the sensors on its way, which raise their events at once. Fails only for want
     * of memory, and the body has then moved. */
    tn_status (*travel)(const tn_bodies *bodies, tn_id id, tn_vec3 position, tn_error *error);

    /* Sets a body's facing, wrapped to 0..360, and its pitch, clamped to -90..90. */
    void (*face)(const tn_bodies *bodies, tn_id id, float facing, float pitch);

    /* Since ABI 1.1. For dynamic bodies; it lasts as long as a force does, and loads add up. Fails
     * only for want of memory. */
    tn_status (*add_load)(const tn_bodies *bodies, const tn_load *load, tn_error *error);

    /* Counts a body's contacts, and writes the first `capacity`, in the order of the others' slots.
     * An actor's are with the props that press on it. */
    uint32_t (*contacts)(const tn_bodies *bodies, tn_id id, tn_body_contact *contacts,
                         uint32_t capacity);

    /* Throws props and actors away from a point. Each square metre that faces it, and that no
     * level, fixed or kinematic body hides, gets an impulse of `strength` N s at the centre,
     * whatever the native length, and evenly less out to none at the radius. */
    void (*explode)(const tn_bodies *bodies, tn_vec3 centre, float radius, float strength);

    /* As `next`, over the dynamic bodies that are awake. */
    tn_id (*next_awake)(const tn_bodies *bodies, tn_id id);

    /* Counts the objects, and writes the first `capacity` in the order of `next`. */
    uint32_t (*list)(const tn_bodies *bodies, tn_id *ids, uint32_t capacity);

    /* Many objects' poses, for drawing, in far less time than `read` takes. Each is `fraction` of
     * the way from the previous pose to the present one, and with 1 exactly that. A stale id gets
     * the identity pose. */
    void (*poses)(const tn_bodies *bodies, const tn_id *ids, uint32_t count, float fraction,
                  tn_pose *poses);
};

/* Adds a body of one shape, with the defaults for all else. TN_ID_NONE when it is refused. */
static inline tn_id tn_body_add(const tn_bodies *bodies, uint32_t kind, tn_vec3 position,
                                tn_shape shape, const char *tag, tn_error *error)
{
    tn_body body = tn_body_default();
    tn_id id = TN_ID_NONE;
    body.kind = kind;
    body.tag = tag;
    body.shapes = &shape;
    body.shape_count = 1;
    body.pose.position = position;
    (void)bodies->add(bodies, &body, &id, error);
    return id;
}

/* Removes every body and actor. Worlds and gravity stay. */
static inline void tn_bodies_clear(const tn_bodies *bodies)
{
    for (tn_id id = bodies->next(bodies, TN_ID_NONE); id; id = bodies->next(bodies, id)) {
        bodies->remove(bodies, id);
    }
}

static inline tn_object tn_body_read(const tn_bodies *bodies, tn_id id)
{
    tn_object object;
    bodies->read(bodies, id, &object);
    return object;
}

static inline tn_body tn_body_definition(const tn_bodies *bodies, tn_id id)
{
    tn_body body = tn_body_default();
    bodies->definition(bodies, id, &body);
    return body;
}

static inline tn_vec3 tn_body_position(const tn_bodies *bodies, tn_id id)
{
    return tn_body_read(bodies, id).pose.position;
}

static inline tn_vec3 tn_body_velocity(const tn_bodies *bodies, tn_id id)
{
    return tn_body_read(bodies, id).velocity;
}

static inline const char *tn_body_tag(const tn_bodies *bodies, tn_id id)
{
    return tn_body_read(bodies, id).tag;
}

static inline int tn_body_on_ground(const tn_bodies *bodies, tn_id id)
{
    return tn_body_read(bodies, id).ground != TN_ID_NONE;
}

/* Between their positions; infinite when either id is stale. */
static inline float tn_body_distance(const tn_bodies *bodies, tn_id a, tn_id b)
{
    const tn_object first = tn_body_read(bodies, a);
    const tn_object second = tn_body_read(bodies, b);
    return first.id && second.id ? tn_length(tn_sub(first.pose.position, second.pose.position))
                                 : INFINITY;
}

/* As tn_bodies.next, over the objects that have the tag. */
static inline tn_id tn_body_next_with_tag(const tn_bodies *bodies, const char *tag, tn_id id)
{
    do {
        id = tag ? bodies->next(bodies, id) : TN_ID_NONE;
    } while (id && strcmp(tn_body_tag(bodies, id), tag) != 0);
    return id;
}

/* By position; TN_ID_NONE when nothing has the tag. */
static inline tn_id tn_body_nearest_with_tag(const tn_bodies *bodies, tn_vec3 point,
                                             const char *tag)
{
    tn_id nearest = TN_ID_NONE;
    float least = INFINITY;
    for (tn_id id = TN_ID_NONE; (id = tn_body_next_with_tag(bodies, tag, id));) {
        const float distance = tn_length(tn_sub(tn_body_position(bodies, id), point));
        if (distance < least) {
            least = distance;
            nearest = id;
        }
    }
    return nearest;
}

/* Pushes for the next step or frame only. */
static inline void tn_body_push(const tn_bodies *bodies, tn_id id, tn_vec3 force)
{
    bodies->add_force(bodies, id, force, tn_vec(0, 0, 0));
}

static inline void tn_body_wake(const tn_bodies *bodies, tn_id id)
{
    tn_body_push(bodies, id, tn_vec(0, 0, 0));
}

/* These keep the rotation and the spin. */
static inline void tn_body_set_position(const tn_bodies *bodies, tn_id id, tn_vec3 position)
{
    const tn_pose pose = {position, tn_body_read(bodies, id).pose.rotation};
    bodies->place(bodies, id, pose);
}

static inline void tn_body_set_velocity(const tn_bodies *bodies, tn_id id, tn_vec3 velocity)
{
    bodies->set_velocity(bodies, id, velocity, tn_body_read(bodies, id).spin);
}

/* Adds to the velocity, whatever the mass. */
static inline void tn_body_kick(const tn_bodies *bodies, tn_id id, tn_vec3 change)
{
    const tn_object object = tn_body_read(bodies, id);
    bodies->set_velocity(bodies, id, tn_add(object.velocity, change), object.spin);
}

#endif
