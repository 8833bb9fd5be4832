/* Faces that look upward are painted from the lowest to the highest. */
#include "floor_plan.h"

#include <stdlib.h>
#include <tenon/height_field.h>

#define LEAST_UPWARD 0.1f /* of a normal's z */
#define MOST_CORNERS 32u
#define FIELD_SQUARES 64u /* the most along a height field's side */
#define MOST_PROPS 3000u
#define FAR_METRES 2000.0f
#define PROBE_METRES 0.05f
#define WALL_METRES 1.0f /* the least height of a wall */

typedef enum paint {
    FLOOR,
    WALL,
    WATER,
    HAZARD,
    PROP,
    SENSOR
} paint;

typedef struct facet {
    tn_vec3 corners[MOST_CORNERS];
    uint32_t count;
    uint32_t order; /* settles ties in height */
    float height;
    paint kind;
} facet;

typedef struct plan {
    const panel *area;
    const tn_world *level;
    tn_vec3 origin; /* from which `level` and the bodies are measured */
    float metre;
    bool is_enclosed, out_of_memory;
    facet *facets;
    uint32_t count, capacity;
} plan;

static bool meets_level(const plan *drawn, tn_vec3 from, tn_vec3 direction)
{
    from = tn_sub(from, drawn->origin);
    const tn_vec3 end = tn_add_scaled(from, direction, FAR_METRES * drawn->metre);
    return tn_world_trace(drawn->level, tn_hull_ray(), from, end, TN_CONTENTS_SOLID).fraction < 1;
}

static bool is_solid(const plan *drawn, tn_vec3 point, float rise)
{
    point.z += rise * drawn->metre;
    return drawn->level->contents(drawn->level, tn_sub(point, drawn->origin), TN_CONTENTS_SOLID);
}

static tn_vec3 centre_of(const facet *face)
{
    tn_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < face->count; i++) {
        sum = tn_add(sum, face->corners[i]);
    }
    return tn_scale(sum, 1 / (float)face->count);
}

/* Whether some of it is neither buried nor on the roof. */
static bool is_floor(const plan *drawn, const facet *face)
{
    const tn_vec3 centre = centre_of(face);
    for (uint32_t i = 0; i <= face->count; i++) {
        tn_vec3 point = i < face->count ? tn_lerp(centre, face->corners[i], 0.7f) : centre;
        point.z += PROBE_METRES * drawn->metre;
        if (!is_solid(drawn, point, 0) &&
            (!drawn->is_enclosed || meets_level(drawn, point, tn_vec(0, 0, 1)))) {
            return true;
        }
    }
    return false;
}

static bool is_in_view(const panel *area, const facet *face)
{
    tn_bounds box = {face->corners[0], face->corners[0]};
    for (uint32_t i = 1; i < face->count; i++) {
        box = tn_bounds_merge(box, (tn_bounds){face->corners[i], face->corners[i]});
    }
    return box.max.x > area->x.low && box.min.x < area->x.high && box.max.y > area->y.low &&
           box.min.y < area->y.high;
}

static void keep(plan *drawn, facet *face, paint kind, float height)
{
    if (!is_in_view(drawn->area, face)) {
        return;
    }
    if (drawn->count == drawn->capacity) {
        const uint32_t capacity = 2 * drawn->capacity + 256;
        facet *larger = realloc(drawn->facets, capacity * sizeof(facet));
        if (!larger) {
            drawn->out_of_memory = true;
            return;
        }
        drawn->facets = larger;
        drawn->capacity = capacity;
    }
    face->kind = kind;
    face->height = height;
    face->order = drawn->count;
    drawn->facets[drawn->count++] = *face;
}

/* False unless the face looks upward. One with very many corners loses some, evenly. */
static bool top_of(const tn_convex *convex, uint32_t index, tn_pose pose, facet *face)
{
    const tn_face listed = convex->faces[index];
    face->count = listed.count < MOST_CORNERS ? listed.count : MOST_CORNERS;
    for (uint32_t i = 0; i < face->count; i++) {
        const uint32_t corner = convex->indices[listed.first + i * listed.count / face->count];
        face->corners[i] = tn_pose_apply(pose, convex->vertices[corner]);
    }
    return face->count > 0 &&
           tn_rotate(pose.rotation, convex->planes[index].normal).z > LEAST_UPWARD;
}

static void add_piece(plan *drawn, const tn_piece *piece)
{
    const tn_bounds box = piece->bounds;
    facet face;
    for (uint32_t i = 0; i < piece->convex.face_count; i++) {
        if (!top_of(&piece->convex, i, tn_pose_at(tn_vec(0, 0, 0)), &face)) {
            continue;
        }
        const tn_vec3 centre = centre_of(&face);
        if (piece->contents & TN_MASK_LIQUID) {
            keep(drawn, &face, piece->contents & TN_CONTENTS_WATER ? WATER : HAZARD, centre.z);
        } else if (!(piece->contents & TN_CONTENTS_SOLID)) {
            return;
        } else if (is_floor(drawn, &face)) {
            keep(drawn, &face, FLOOR, centre.z);
        } else if (box.max.z - box.min.z > WALL_METRES * drawn->metre &&
                   is_solid(drawn, tn_vec(centre.x, centre.y, box.min.z), -PROBE_METRES)) {
            /* Over the floor that it stands on, and under any that it carries. */
            keep(drawn, &face, WALL, box.min.z + WALL_METRES * drawn->metre);
        }
    }
}

static void add_mesh(plan *drawn, const tn_mesh *mesh)
{
    facet face = {.count = 3};
    for (size_t i = 0; i < mesh->triangle_count && (mesh->contents & TN_CONTENTS_SOLID); i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            face.corners[corner] = mesh->vertices[mesh->indices[3 * i + corner]];
        }
        const tn_vec3 normal = tn_normalize(tn_cross(tn_sub(face.corners[1], face.corners[0]),
                                                     tn_sub(face.corners[2], face.corners[0])));
        if (normal.z > LEAST_UPWARD && is_floor(drawn, &face)) {
            keep(drawn, &face, FLOOR, centre_of(&face).z);
        }
    }
}

static void add_convex(plan *drawn, const tn_convex *convex, tn_pose pose, paint kind)
{
    facet face;
    for (uint32_t i = 0; i < convex->face_count; i++) {
        if (top_of(convex, i, pose, &face)) {
            keep(drawn, &face, kind, centre_of(&face).z);
        }
    }
}

static void add_box(plan *drawn, tn_vec3 half, tn_pose pose, paint kind)
{
    const tn_vec3 arms[] = {tn_rotate(pose.rotation, tn_vec(half.x, 0, 0)),
                            tn_rotate(pose.rotation, tn_vec(0, half.y, 0)),
                            tn_rotate(pose.rotation, tn_vec(0, 0, half.z))};
    for (uint32_t i = 0; i < 3; i++) {
        const tn_vec3 middle = tn_add_scaled(pose.position, arms[i], arms[i].z < 0 ? -1 : 1);
        const tn_vec3 u = arms[(i + 1) % 3], v = arms[(i + 2) % 3];
        facet face = {.count = 4,
                      .corners = {tn_add(middle, tn_add(u, v)), tn_add(middle, tn_sub(u, v)),
                                  tn_sub(middle, tn_add(u, v)), tn_sub(middle, tn_sub(u, v))}};
        if (fabsf(tn_normalize(arms[i]).z) > LEAST_UPWARD) {
            keep(drawn, &face, kind, middle.z);
        }
    }
}

/* A sphere, a capsule or a cylinder, by the point that lies furthest out in each direction. */
static void add_round(plan *drawn, const tn_shape *shape, tn_pose pose, paint kind)
{
    const tn_vec3 pole = tn_rotate(pose.rotation, tn_vec(0, 0, 1));
    const float half = shape->kind == TN_SHAPE_SPHERE ? 0 : shape->half.z;
    const bool has_rims = shape->kind == TN_SHAPE_CYLINDER;
    facet face = {.count = MOST_CORNERS};
    for (uint32_t i = 0; i < face.count; i++) {
        const tn_vec3 out = tn_view_forward(360 * ((float)i + 0.5f) / MOST_CORNERS, 0);
        const float along = tn_dot(out, pole);
        const tn_vec3 end = tn_add_scaled(pose.position, pole, along < 0 ? -half : half);
        const tn_vec3 way = has_rims ? tn_normalize(tn_add_scaled(out, pole, -along)) : out;
        face.corners[i] = tn_add_scaled(end, way, shape->radius);
    }
    keep(drawn, &face, kind, pose.position.z + (has_rims ? half * fabsf(pole.z) : shape->radius));
}

static void add_triangles(plan *drawn, const tn_convex *triangles, tn_pose pose, paint kind)
{
    facet face = {.count = 3};
    for (size_t i = 0; i < triangles->face_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            face.corners[corner] =
                tn_pose_apply(pose, triangles->vertices[triangles->indices[3 * i + corner]]);
        }
        keep(drawn, &face, kind, centre_of(&face).z);
    }
}

static void add_shape(plan *drawn, const tn_shape *shape, tn_pose pose, paint kind)
{
    if (shape->kind == TN_SHAPE_BOX) {
        add_box(drawn, shape->half, pose, kind);
    } else if (shape->kind == TN_SHAPE_CONVEX) {
        add_convex(drawn, shape->convex, pose, kind);
    } else if (shape->kind == TN_SHAPE_MESH) {
        add_triangles(drawn, shape->convex, pose, kind);
    } else if (shape->kind == TN_SHAPE_GROUP) {
        const tn_group *group = &shape->world->geometry(shape->world)->groups[shape->group];
        for (uint32_t i = 0; i < group->piece_count; i++) {
            add_convex(drawn, &group->pieces[i].convex, pose, kind);
        }
    } else {
        add_round(drawn, shape, pose, kind);
    }
}

/* As a coarse grid of squares. */
static void add_field(plan *drawn, const tn_height_field *field)
{
    const uint32_t columns = field->columns - 1, rows = field->rows - 1;
    const uint32_t step = (columns > rows ? columns : rows) / FIELD_SQUARES + 1;
    for (uint32_t row = 0; row < rows; row += step) {
        for (uint32_t column = 0; column < columns; column += step) {
            const uint32_t east = column + step < columns ? column + step : columns;
            const uint32_t north = row + step < rows ? row + step : rows;
            facet face = {.corners = {tn_height_field_vertex(field, column, row),
                                      tn_height_field_vertex(field, east, row),
                                      tn_height_field_vertex(field, east, north),
                                      tn_height_field_vertex(field, column, north)},
                          .count = 4};
            if (tn_height_field_cell(field, column, row).contents & TN_CONTENTS_SOLID) {
                keep(drawn, &face, FLOOR, centre_of(&face).z);
            }
        }
    }
}

static void add_scene(plan *drawn, const session *state)
{
    const tn_world *world = NULL;
    for (uint32_t w = 0; (world = state->queries->world(state->queries, w)); w++) {
        const tn_group *fixed = &world->geometry(world)->groups[0];
        for (uint32_t i = 0; i < fixed->piece_count; i++) {
            add_piece(drawn, &fixed->pieces[i]);
        }
        for (uint32_t i = 0; i < fixed->mesh_count; i++) {
            add_mesh(drawn, &fixed->meshes[i]);
        }
        for (uint32_t i = 0; i < tn_height_field_count(world->geometry(world)); i++) {
            add_field(drawn, &world->geometry(world)->height_fields[i]);
        }
    }
    uint32_t props = 0;
    for (tn_id id = TN_ID_NONE; (id = state->bodies->next(state->bodies, id));) {
        tn_body body = tn_body_definition(state->bodies, id);
        body.pose.position = tn_add(body.pose.position, drawn->origin);
        const paint kind = body.kind == TN_BODY_SENSOR                 ? SENSOR
                           : body.kind != TN_BODY_FIXED                ? PROP
                           : body.tag && strcmp(body.tag, "wall") == 0 ? WALL
                                                                       : FLOOR;
        if (body.kind == TN_BODY_ACTOR || (kind == PROP && ++props > MOST_PROPS)) {
            continue;
        }
        for (uint32_t i = 0; i < body.shape_count; i++) {
            add_shape(drawn, &body.shapes[i], tn_pose_multiply(body.pose, body.shapes[i].offset),
                      kind);
        }
    }
}

static int by_height(const void *first, const void *second)
{
    const facet *a = first, *b = second;
    if (a->height != b->height) {
        return a->height < b->height ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static void write_facets(FILE *to, const plan *drawn)
{
    static const char *const classes[] = {"floor", "wall", "water", "hazard", "prop", "sensor"};
    float low = INFINITY, high = -INFINITY;
    for (const facet *face = drawn->facets; face < drawn->facets + drawn->count; face++) {
        if (face->kind == FLOOR) {
            low = tn_min(low, face->height);
            high = tn_max(high, face->height);
        }
    }
    for (const facet *face = drawn->facets; face < drawn->facets + drawn->count; face++) {
        (void)fprintf(to, "<polygon class='%s'", classes[face->kind]);
        if (face->kind == FLOOR) {
            const float share = (face->height - low) / tn_max(high - low, 4 * drawn->metre);
            const tn_vec3 colour = tn_lerp(tn_vec(245, 244, 239), tn_vec(178, 184, 190), share);
            (void)fprintf(to, " fill='#%02x%02x%02x'", (unsigned)colour.x, (unsigned)colour.y,
                          (unsigned)colour.z);
        }
        (void)fputs(" points='", to);
        for (uint32_t i = 0; i < face->count; i++) {
            (void)fprintf(to, "%.1f,%.1f ", panel_x(drawn->area, face->corners[i].x),
                          panel_y(drawn->area, face->corners[i].y));
        }
        (void)fputs("'/>\n", to);
    }
}

void floor_plan_bounds(const session *state, tn_bounds *bounds)
{
    const tn_world *world = NULL;
    for (uint32_t i = 0; (world = state->queries->world(state->queries, i)); i++) {
        *bounds = tn_bounds_merge(*bounds, world->geometry(world)->groups[0].bounds);
    }
    for (tn_id id = TN_ID_NONE; (id = state->bodies->next(state->bodies, id));) {
        const tn_object object = tn_body_read(state->bodies, id);
        *bounds = tn_bounds_merge(*bounds, tn_bounds_shift(object.bounds, session_origin(state)));
    }
}

tn_status floor_plan_write(FILE *to, const panel *area, const session *state, tn_vec3 inside,
                           tn_error *error)
{
    static const tn_vec3 ways_out[] = {{0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    plan drawn = {.area = area,
                  .level = state->queries->level(state->queries),
                  .origin = session_origin(state),
                  .metre = state->host->metre,
                  .is_enclosed = true};
    for (uint32_t i = 0; i < TN_COUNT(ways_out); i++) {
        drawn.is_enclosed &= meets_level(&drawn, inside, ways_out[i]);
    }
    add_scene(&drawn, state);
    panel_open(to, area, drawn.is_enclosed ? "#6b7480" : "#ffffff");
    if (drawn.facets) {
        qsort(drawn.facets, drawn.count, sizeof(facet), by_height);
        write_facets(to, &drawn);
    }
    free(drawn.facets);
    return drawn.out_of_memory ? tn_fail_memory(error) : TN_OK;
}
