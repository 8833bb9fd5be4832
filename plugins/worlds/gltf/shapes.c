#include "shapes.h"

#include <tenon/angle.h>

#include "common/math/convex_hull.h"

#define RING_POINTS 32u
#define BALL_RING_POINTS 16u
#define BALL_RINGS 9u
#define ALIKE 1e-4 /* the share by which two scales may differ and be one */
#define ENDLESS_METRES 8000.0

typedef struct shaping {
    document *file;
    entry listed;
    const transform *place;
    soup *points;
    made_shape *made;
} shaping;

/* A solid of revolution about y: two circles or two balls, and all between them. */
typedef struct lathe {
    double length; /* between their centres */
    double bottom, top;
    bool has_caps;
} lathe;

static void add_point(const shaping *work, dvec point)
{
    DOCUMENT_PUSH(work->file, &work->points->corners,
                  dvec_round(transform_direction(work->place, point)));
}

/* The lengths of the axes, or false if they are not square to each other or one has none. */
static bool find_scale(const transform *place, dvec *scale)
{
    const dvec *axes = place->axes;
    *scale = (dvec){dvec_length(axes[0]), dvec_length(axes[1]), dvec_length(axes[2])};
    return fabs(dvec_dot(axes[0], axes[1])) < ALIKE * scale->x * scale->y &&
           fabs(dvec_dot(axes[1], axes[2])) < ALIKE * scale->y * scale->z &&
           fabs(dvec_dot(axes[2], axes[0])) < ALIKE * scale->z * scale->x;
}

static bool are_alike(double a, double b)
{
    return fabs(a - b) <= ALIKE * greater(a, b);
}

static bool take_exact(const shaping *work, tn_shape shape)
{
    const transform rigid = transform_rigid(work->place);
    work->made->frame = transform_z_up(&rigid);
    work->made->shape = shape;
    work->made->shape.offset = transform_pose(&work->made->frame);
    return document_ok(work->file);
}

/* Makes the soup's triangles two-sided. */
static void add_backs(const shaping *work)
{
    soup *points = work->points;
    for (uint32_t i = points->corners.count; i-- > 0;) {
        const tn_vec3 corner = points->corners.items[i];
        DOCUMENT_PUSH(work->file, &points->corners, corner);
    }
}

/* Of the soup, which is measured from the place's origin. A mesh that is too flat or too detailed
 * to have one keeps its triangles. */
static bool take_hull(const shaping *work, bool is_mesh)
{
    document *file = work->file;
    made_shape *made = work->made;
    soup *points = work->points;
    if (!document_ok(file) || points->corners.count == 0) {
        return false;
    }
    tn_error cause;
    const tn_status status = polytope_from_points(file->host, points->corners.items,
                                                  points->corners.count, &made->hull, &cause);
    if (status == TN_BAD_INPUT && is_mesh) {
        for (uint32_t i = 0; i < points->corners.count; i++) {
            tn_vec3 *corner = &points->corners.items[i];
            *corner = dvec_round(dvec_add(dvec_from(*corner), work->place->origin));
        }
        add_backs(work);
        return document_ok(file);
    }
    made->frame.origin = work->place->origin;
    made->shape = tn_shape_convex(made->hull);
    made->shape.offset.position = dvec_round(made->frame.origin);
    return document_check(file, work->listed, status, &cause);
}

static double size_of(const shaping *work, entry details, const char *key, double fallback)
{
    const double size = entry_number(work->file, details, key, fallback);
    if (size < 0) {
        document_refuse(work->file, details, "its \"%s\" is below 0", key);
    }
    return size;
}

static bool make_box(const shaping *work, entry details)
{
    double size[3] = {1, 1, 1};
    entry_numbers(work->file, details, "size", size, 3);
    dvec scale;
    if (find_scale(work->place, &scale)) {
        return take_exact(work, tn_shape_box((float)fabs(size[0] * scale.x),
                                             (float)fabs(size[2] * scale.z),
                                             (float)fabs(size[1] * scale.y)));
    }
    for (uint32_t i = 0; i < 8; i++) {
        add_point(work, (dvec){size[0] * (i & 1 ? 0.5 : -0.5), size[1] * (i & 2 ? 0.5 : -0.5),
                               size[2] * (i & 4 ? 0.5 : -0.5)});
    }
    return take_hull(work, false);
}

static void add_ring(const shaping *work, double height, double radius, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const tn_sincos turn = tn_sin_cos(360.0f * (float)i / (float)count);
        add_point(work, (dvec){radius * turn.cos, height, radius * turn.sin});
    }
}

static bool make_lathe(const shaping *work, lathe solid)
{
    dvec scale;
    if (find_scale(work->place, &scale) && are_alike(scale.x, scale.z) &&
        are_alike(solid.bottom, solid.top) && (!solid.has_caps || are_alike(scale.x, scale.y))) {
        const float radius = (float)(solid.top * scale.x), length = (float)(solid.length * scale.y);
        return take_exact(work, !solid.has_caps ? tn_shape_cylinder(radius, length)
                                : length > 0    ? tn_shape_capsule(radius, length)
                                                : tn_shape_sphere(radius));
    }
    for (uint32_t end = 0; end < 2; end++) {
        const double centre = solid.length * (end - 0.5), radius = end ? solid.top : solid.bottom;
        if (!solid.has_caps) {
            add_ring(work, centre, radius, RING_POINTS);
        }
        for (uint32_t i = 0; i < BALL_RINGS && solid.has_caps; i++) {
            const tn_sincos down = tn_sin_cos(180.0f * (float)i / (BALL_RINGS - 1));
            add_ring(work, centre + radius * down.cos, radius * down.sin, BALL_RING_POINTS);
        }
    }
    return take_hull(work, false);
}

static lathe read_lathe(const shaping *work, entry details, bool has_caps, bool is_small)
{
    const double usual_length = is_small ? 0.5 : has_caps ? 1 : 2;
    const double radius = size_of(work, details, "radius", is_small ? 0.25 : 0.5);
    lathe solid = {size_of(work, details, "height", usual_length),
                   size_of(work, details, "radiusBottom", radius),
                   size_of(work, details, "radiusTop", radius), has_caps};
    /* Godot writes one radius, and a height that includes the caps. */
    if (has_caps && entry_has(details, "radius") && entry_has(details, "height")) {
        solid.length = greater(solid.length - 2 * radius, 0);
    }
    return solid;
}

static bool make_plane(const shaping *work, entry details)
{
    const transform *place = work->place;
    const double endless = ENDLESS_METRES * work->file->host->metre;
    const double x = size_of(work, details, "sizeX", endless / dvec_length(place->axes[0])) / 2;
    const double z = size_of(work, details, "sizeZ", endless / dvec_length(place->axes[2])) / 2;
    const dvec corners[] = {{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, z}, {x, 0, -z}, {-x, 0, -z}};
    for (uint32_t i = 0; i < TN_COUNT(corners); i++) {
        const dvec corner = corners[transform_mirrors(place) ? 5 - i : i];
        DOCUMENT_PUSH(work->file, &work->points->corners,
                      dvec_round(transform_point(place, corner)));
    }
    if (entry_switch(work->file, details, "doubleSided")) {
        add_backs(work);
    }
    return document_ok(work->file);
}

static bool make_implicit(const shaping *work, entry shape, bool is_small)
{
    const char *type = entry_text(work->file, shape, "type");
    const entry details = entry_has(shape, type) ? entry_object(work->file, shape, type) : shape;
    if (strcmp(type, "box") == 0) {
        return make_box(work, details);
    }
    if (strcmp(type, "sphere") == 0) {
        const double radius = size_of(work, details, "radius", 0.5);
        return make_lathe(work, (lathe){0, radius, radius, true});
    }
    const bool has_caps = strcmp(type, "capsule") == 0;
    if (has_caps || strcmp(type, "cylinder") == 0) {
        return make_lathe(work, read_lathe(work, details, has_caps, is_small));
    }
    if (strcmp(type, "plane") == 0) {
        return make_plane(work, details);
    }
    return document_refuse(work->file, shape, "a shape of the type \"%.40s\" is not read", type);
}

bool shape_make(document *file, const node_tree *tree, const dialect *family, const volume *given,
                const transform *place, soup *triangles, made_shape *made)
{
    const shaping work = {file, given->source, place, triangles, made};
    *made = (made_shape){tn_shape_mesh(NULL), TRANSFORM_IDENTITY, NULL};
    triangles->corners.count = triangles->runs.count = 0;
    const dvec *axes = place->axes;
    if (dvec_length(axes[0]) + dvec_length(axes[1]) + dvec_length(axes[2]) == 0) {
        return false;
    }
    transform from = *place;
    from.origin = given->is_convex ? (dvec){0, 0, 0} : from.origin;
    switch (given->kind) {
    case GEOMETRY_SHAPE:
        return make_implicit(&work, given->source, family->has_small_shapes);
    case GEOMETRY_MESH:
        soup_add_mesh(file, triangles, given->source, (entry){0}, &from);
        break;
    case GEOMETRY_NODE:
        soup_add_node(file, triangles, given->source, &from);
        break;
    case GEOMETRY_BRANCH:
        soup_add_branch(file, triangles, tree, given->source.index, &from);
        break;
    default:
        return false;
    }
    return given->is_convex ? take_hull(&work, true)
                            : document_ok(file) && triangles->corners.count > 0;
}
