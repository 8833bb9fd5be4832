#include "kinds.h"

#define TILES 14 /* along each side */

static tn_shape placed(tn_shape shape, float x, float y, float z)
{
    shape.offset.position = tn_vec(x, y, z);
    return shape;
}

static tn_id add_rock(yard *in, tn_body body, float size)
{
    uint64_t seed = 5;
    tn_vec3 points[24];
    for (uint32_t i = 0; i < TN_COUNT(points); i++) {
        points[i] = tn_rotate(random_rotation(&seed), tn_vec(0.6f * size * in->metre, 0, 0));
    }
    const tn_convex rock = {.vertices = points, .vertex_count = TN_COUNT(points)};
    return yard_add_shape(in, body, tn_shape_convex(&rock));
}

static tn_id add_cup(yard *in, tn_body body, float size)
{
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5,
                                       0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1};
    tn_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        corners[i] =
            tn_scale(tn_vec(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1), size / 2 * in->metre);
    }
    const tn_convex cup = tn_triangles(corners, 8, indices, TN_COUNT(indices) / 3);
    return yard_add_shape(in, body, tn_shape_mesh(&cup));
}

tn_id add_prop(yard *in, tn_body body, prop_kind kind, float size)
{
    const float s = size;
    const tn_shape leg = tn_shape_box(0.1f * s, 0.1f * s, 0.7f * s);
    const tn_shape table[] = {
        placed(tn_shape_box(s, s, 0.1f * s), 0, 0, 0.3f * s),
        placed(leg, 0.4f * s, 0.4f * s, -0.1f * s), placed(leg, -0.4f * s, 0.4f * s, -0.1f * s),
        placed(leg, 0.4f * s, -0.4f * s, -0.1f * s), placed(leg, -0.4f * s, -0.4f * s, -0.1f * s)};
    const tn_shape dumbbell[] = {tn_shape_cylinder(0.05f * s, s),
                                 placed(tn_shape_sphere(0.25f * s), 0, 0, 0.6f * s),
                                 placed(tn_shape_sphere(0.25f * s), 0, 0, -0.6f * s)};
    const tn_shape plain[] = {[CRATE] = tn_shape_box(s, s, s),
                              [PLATE] = tn_shape_box(s, 1.4f * s, 0.04f * s),
                              [STICK] = tn_shape_box(1.9f * s, 0.05f * s, 0.05f * s),
                              [BALL] = tn_shape_sphere(s / 2),
                              [PILL] = tn_shape_capsule(0.1f * s, 1.5f * s),
                              [BARREL] = tn_shape_cylinder(0.4f * s, 1.2f * s),
                              [COIN] = tn_shape_cylinder(0.6f * s, 0.08f * s)};
    switch (kind) {
    case ROCK:
        return add_rock(in, body, size);
    case TABLE:
        return yard_add_shapes(in, body, table, TN_COUNT(table));
    case DUMBBELL:
        return yard_add_shapes(in, body, dumbbell, TN_COUNT(dumbbell));
    case CUP:
        return add_cup(in, body, size);
    default:
        return yard_add_shape(in, body, plain[kind]);
    }
}

static void add_wedges(yard *in, tn_bounds tile)
{
    const tn_vec3 middle = tn_bounds_centre(tile);
    for (int side = -1; side <= 1; side += 2) {
        const tn_vec3 cut = tn_scale(tn_normalize(tn_vec(1, 1, 0)), (float)side);
        const tn_plane planes[] = {{{1, 0, 0}, tile.max.x},   {{0, 1, 0}, tile.max.y},
                                   {{0, 0, 1}, tile.max.z},   {{-1, 0, 0}, -tile.min.x},
                                   {{0, -1, 0}, -tile.min.y}, {{0, 0, -1}, -tile.min.z},
                                   {cut, tn_dot(cut, middle)}};
        yard_brush(in, planes, TN_COUNT(planes));
    }
}

/* In a running bond, so that they meet in T-junctions. */
static void lay_tiles(yard *in, ground_kind kind)
{
    tn_shape parts[TILES * TILES];
    for (int i = 0; i < TILES * TILES; i++) {
        const int row = i / TILES;
        const tn_vec3 at = {(float)(i % TILES) - 6.5f + (row % 2 ? 0.4f : 0), (float)row - 6.5f,
                            -0.5f};
        const tn_bounds tile = tn_bounds_around(at, tn_vec(0.5f, 0.5f, 0.5f));
        tn_body body = prop_at(at.x, at.y, at.z);
        body.kind = TN_BODY_FIXED;
        parts[i] = tn_shape_box(in->metre, in->metre, in->metre);
        parts[i].offset.position = tn_scale(at, in->metre);
        if (kind == BRUSH_TILES) {
            yard_block(in, 0, tile.min, tile.max, TN_CONTENTS_SOLID);
        } else if (kind == WEDGE_TILES) {
            add_wedges(in, tile);
        } else if (kind == MESH_TILES) {
            yard_mesh_box(in, tile);
        } else if (kind == BODY_TILES) {
            yard_add(in, body, BOX, 1);
        }
    }
    if (kind == COMPOUND_TILES) {
        tn_body deck = prop_at(in->origin.x, in->origin.y, in->origin.z);
        deck.kind = TN_BODY_KINEMATIC;
        deck.shapes = parts;
        deck.shape_count = TN_COUNT(parts);
        assert_ok(in->bodies->add(in->bodies, &deck, NULL, &error));
    }
}

yard open_ground(setting choice, ground_kind kind)
{
    yard in = yard_open(choice, "");
    yard_block(&in, 0, tn_vec(-99, -99, -3), tn_vec(99, 99, kind == SLAB ? 0 : -2),
               TN_CONTENTS_SOLID);
    if (kind == FINE_MESH || kind == HILLS) {
        yard_mesh(&in, kind == HILLS ? 60 : 52, kind == HILLS ? 0.5f : 0.25f,
                  kind == HILLS ? hills : NULL);
    } else if (kind != SLAB) {
        lay_tiles(&in, kind);
    }
    yard_build(&in);
    return in;
}

double energy_of(const yard *in, tn_id id)
{
    const tn_body body = tn_body_definition(in->bodies, id);
    const tn_vec3 w = tn_unrotate(body.pose.rotation, body.spin);
    const tn_vec3 d = body.inertia, p = body.inertia_products;
    const double turning = (d.x * w.x * w.x + d.y * w.y * w.y + d.z * w.z * w.z) / 2.0 +
                           p.x * w.x * w.y + p.y * w.x * w.z + p.z * w.y * w.z;
    const double height =
        yard_position(in, id).z + tn_rotate(body.pose.rotation, body.centre).z / in->metre;
    return in->gravity * height +
           (tn_dot(body.velocity, body.velocity) / 2 + turning / body.mass) / in->metre / in->metre;
}

float tilt_of(const yard *in, tn_id id)
{
    const tn_vec3 up = tn_rotate(tn_body_read(in->bodies, id).pose.rotation, tn_vec(0, 0, 1));
    return atan2f(hypotf(up.x, up.y), up.z) * 180 / (float)TN_PI;
}
