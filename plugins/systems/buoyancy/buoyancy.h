/* The buoyancy system's data, which its files share. It remembers nothing from tick to tick. */
#ifndef BUOYANCY_BUOYANCY_H
#define BUOYANCY_BUOYANCY_H

#include <stdbool.h>
#include <tenon/bodies.h>
#include <tenon/host.h>
#include <tenon/materials.h>
#include <tenon/queries.h>
#include <tenon/system.h>

#include "common/shape/facets.h"

typedef struct buoyancy_settings {
    float density;
    tn_vec3 current;
    float drag, damping, wave_damping;
} buoyancy_settings;

struct buoyancy {
    const tn_host *host;
    const buoyancy_settings *settings;
    const tn_bodies *bodies;
    const tn_queries *queries;
    const tn_materials *materials;
    tn_system system;
};

/* The share of a shape, from its outside in, that may cross a liquid's side unnoticed. */
static const float INSET_SHARE = 0.02f;

typedef struct liquid {
    float density; /* in kilograms a native cube */
    tn_vec3 current;
} liquid;

static inline bool are_alike(liquid a, liquid b)
{
    return a.density == b.density && tn_vec_equal(a.current, b.current);
}

/* The wet part of a shape or a body, weighted by the liquid's density. In the body's axes, about
 * its centre. */
typedef struct wetness {
    float mass; /* that it displaces */
    tn_vec3 moment, shadow;
    float waterline;
    tn_vec3 momentum; /* of that mass, in the world's axes */
} wetness;

/* One shape of a body, as it is being measured. */
typedef struct dipping {
    const struct buoyancy *water;
    const tn_world *view;
    tn_vec3 up;
    tn_pose frame; /* the body's axes, at its centre */
    const tn_shape *shape;
    tn_bounds bounds; /* in the world */
    tn_pose pose;     /* of the shape in that frame */
    float share;      /* of its volume that displaces */
    wetness *sum;
} dipping;

static inline void add_wet_part(const dipping *dip, submersion part, liquid around)
{
    const float density = around.density * dip->share;
    wetness *wet = dip->sum;
    wet->mass += part.volume * density;
    wet->moment = tn_add_scaled(wet->moment, part.moment, density);
    wet->shadow = tn_add_scaled(wet->shadow, part.shadow, around.density);
    wet->waterline += part.waterline * density;
    wet->momentum = tn_add_scaled(wet->momentum, around.current, part.volume * density);
}

/* A plane of the world, in a frame. */
static inline tn_plane plane_within(tn_pose frame, tn_plane plane)
{
    return (tn_plane){tn_unrotate(frame.rotation, plane.normal),
                      plane.offset - tn_dot(plane.normal, frame.position)};
}

/* How a shape lies in the liquid. */
typedef struct immersion {
    bool has_surface; /* with no liquid above it, or at its top where the liquid covers it */
    bool is_plain;    /* all of it that is below `surface` is in `around`, and no more is wet */
    bool covers;      /* the liquid is over its top */
    tn_plane surface;
    liquid around;
} immersion;

/* liquid.c: false where a shape's bounds meet no liquid. */
bool find_immersion(const struct buoyancy *water, const tn_world *view, tn_bounds bounds,
                    tn_vec3 up, immersion *found);
/* Where several overlap, the densest, and of those the fastest. Air has no density. */
liquid liquid_at(const struct buoyancy *water, const tn_world *view, tn_vec3 point, tn_vec3 up);

/* cells.c: adds the wet parts of a shape whose immersion is not plain. They are below the
 * surface, which is in the frame, unless that is NULL. */
void add_wet_cells(const dipping *dip, const tn_plane *surface);

/* water_load.c */
wetness find_wetness(const struct buoyancy *water, const tn_world *view, const tn_body *body);
/* For a step of that length, on a body that is wet. */
tn_load find_water_load(const struct buoyancy *water, const tn_body *body, const wetness *wet,
                        float dt);

/* plunge.c: false unless the body rushes into or out of a liquid in this tick. Then it gets the
 * velocity and the spin to do so with, and the load is one that leaves them as they are. */
bool follow_plunge(const struct buoyancy *water, const tn_world *view, tn_id id, tn_body *body,
                   const wetness *wet, tn_load *load);

#endif
