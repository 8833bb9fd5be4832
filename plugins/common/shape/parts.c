#include "parts.h"

#include "common/spatial/field.h"
#include "common/spatial/tree_nodes.h"
#include "piece_material.h"

#define KINDS_A_FIELD 256u

/* A level of no more items has its own parts, since one convex part alone has quicker code. */
#define FEW_ITEMS 16u

convex_part part_of_shape(const tn_shape *shape, const polytope *hull)
{
    convex_part part = {.offset = shape->offset,
                        .is_turned = !tn_quat_equal(shape->offset.rotation, tn_quat_identity())};
    switch (shape->kind) {
    case TN_SHAPE_BOX:
        part.kind = SOLID_BOX;
        part.half = shape->half;
        break;
    case TN_SHAPE_CONVEX:
        part.kind = SOLID_HULL;
        part.hull = hull;
        break;
    case TN_SHAPE_CYLINDER:
        part.kind = SOLID_CYLINDER;
        part.half = tn_vec(shape->radius, shape->radius, shape->half.z);
        break;
    default:
        part.kind = SOLID_ROUND;
        part.half.z = shape->kind == TN_SHAPE_CAPSULE ? shape->half.z : 0;
        part.radius = shape->radius;
    }
    return part;
}

static bool add_triangles(const tn_host *host, part_set *set, const tn_vec3 *vertices,
                          const uint32_t *indices, uint32_t count, tn_pose offset, uint32_t source)
{
    if (!ARRAY_RESERVE(host, &set->parts, (uint64_t)set->parts.count + count)) {
        return false;
    }
    const frame placed = frame_of(offset);
    for (const uint32_t *corners = indices; corners != indices + (size_t)3 * count; corners += 3) {
        const tn_vec3 first = vertices[corners[0]];
        convex_part part = {
            .corner = frame_apply(&placed, first),
            .sides = {matrix_apply(&placed.axes, tn_sub(vertices[corners[1]], first)),
                      matrix_apply(&placed.axes, tn_sub(vertices[corners[2]], first))},
            .kind = SOLID_TRIANGLE,
            .source = source};
        part.normal = tn_normalize(tn_cross(part.sides[0], part.sides[1]));
        if (length_squared(part.normal) > 0) {
            set->parts.items[set->parts.count++] = part;
            set->has_triangles = true;
        }
    }
    return true;
}

/* Most of a level is upright boxes, for which collision has quicker code. */
static bool is_upright_box(const tn_convex *convex)
{
    bool square = convex->vertex_count == 8 && convex->face_count == 6;
    for (uint32_t i = 0; i < convex->face_count && square; i++) {
        const tn_vec3 normal = convex->planes[i].normal;
        square = (normal.x == 0) + (normal.y == 0) + (normal.z == 0) == 2;
    }
    return square;
}

static bool add_pieces(const tn_host *host, part_set *set, const tn_group *group, tn_pose offset,
                       uint32_t contents)
{
    if (group->piece_count == 0) {
        return true;
    }
    const tn_piece *end = group->pieces + group->piece_count;
    uint64_t size = 1;
    for (const tn_piece *piece = group->pieces; piece != end; piece++) {
        const bool is_hull = piece->contents & contents && !is_upright_box(&piece->convex);
        size += is_hull ? polytope_bytes(&piece->convex) : 0;
    }
    uint8_t *memory = host->allocate(host, size);
    if (!memory || !ARRAY_PUSH(host, &set->blocks, memory)) {
        host->release(host, memory);
        return false;
    }
    bool fits = true;
    for (const tn_piece *piece = group->pieces; piece != end && fits; piece++) {
        if (!(piece->contents & contents)) {
            fits = !set->shared || ARRAY_PUSH(host, &set->parts, (convex_part){0});
            continue;
        }
        tn_shape shape = tn_shape_convex(&piece->convex);
        const polytope *hull = NULL;
        shape.offset = offset;
        if (is_upright_box(&piece->convex)) {
            shape.kind = TN_SHAPE_BOX;
            shape.half = tn_bounds_half(piece->bounds);
            shape.offset.position = tn_pose_apply(offset, tn_bounds_centre(piece->bounds));
        } else {
            hull = polytope_prepare(&piece->convex, memory);
            memory += polytope_bytes(&piece->convex);
        }
        convex_part part = part_of_shape(&shape, hull);
        part.source = (uint32_t)(piece - group->pieces);
        fits = ARRAY_PUSH(host, &set->parts, part);
    }
    return fits;
}

static bool add_group(const tn_host *host, part_set *set, const tn_group *group, tn_pose offset,
                      uint32_t contents)
{
    bool fits = add_pieces(host, set, group, offset, contents);
    for (uint32_t i = 0; i < group->mesh_count && fits; i++) {
        const tn_mesh *mesh = &group->meshes[i];
        fits = !(mesh->contents & contents) ||
               add_triangles(host, set, mesh->vertices, mesh->indices, mesh->triangle_count, offset,
                             group->piece_count + i);
    }
    return fits;
}

bool parts_add_shape(const tn_host *host, part_set *set, const tn_shape *shape,
                     const polytope *hull, uint32_t contents)
{
    if (shape->kind == TN_SHAPE_GROUP) {
        return add_group(host, set, &shape->world->geometry(shape->world)->groups[shape->group],
                         shape->offset, contents);
    }
    if (shape->kind == TN_SHAPE_MESH) {
        return add_triangles(host, set, shape->convex->vertices, shape->convex->indices,
                             shape->convex->face_count, shape->offset, 0);
    }
    return ARRAY_PUSH(host, &set->parts, part_of_shape(shape, hull));
}

bool parts_finish(const tn_host *host, part_set *set)
{
    const uint32_t count = set->parts.count;
    tn_bounds *bounds = host->allocate(host, (count + 1ull) * sizeof *bounds);
    if (!bounds) {
        return false;
    }
    const frame unmoved = {matrix_diagonal(1), {0, 0, 0}};
    for (uint32_t i = 0; i < count; i++) {
        const convex_solid solid = part_solid(&set->parts.items[i], &unmoved);
        bounds[i] = solid_bounds(&solid);
        set->bounds = i == 0 ? bounds[0] : tn_bounds_merge(set->bounds, bounds[i]);
    }
    set->tree = count > 1 ? tree_build(host, bounds, count) : NULL;
    host->release(host, bounds);
    return count <= 1 || set->tree;
}

bool parts_of_level(const tn_host *host, part_set *set, const tn_world *world, uint32_t contents)
{
    const tn_geometry *level = world->geometry(world);
    const tn_group *group = level->groups;
    uint32_t items = group->piece_count;
    for (uint32_t i = 0; i < group->mesh_count; i++) {
        items += group->meshes[i].triangle_count;
    }
    *set = (part_set){.level = level,
                      .shared = items > FEW_ITEMS ? tn_level_tree(level) : NULL,
                      .contents = contents,
                      .field_count = tn_height_field_count(level)};
    const tn_pose unmoved = tn_pose_at(tn_vec(0, 0, 0));
    set->is_lent = set->shared && set->shared->prepared_layout &&
                   strcmp(set->shared->prepared_layout, PARTS_LAYOUT) == 0;
    if (set->is_lent) {
        memcpy(&set->parts.items, &set->shared->prepared, sizeof(void *));
        set->parts.count = group->piece_count;
    }
    const bool fits =
        set->is_lent  ? true
        : set->shared ? add_pieces(host, set, group, unmoved, contents)
                      : add_group(host, set, group, unmoved, contents) && parts_finish(host, set);
    set->first_of_fields = set->shared ? items : set->parts.count;
    if (set->shared || set->field_count > 0) {
        set->bounds = group->bounds;
        set->has_triangles = group->mesh_count > 0 || set->field_count > 0;
    }
    set->own_bounds = set->bounds;
    return fits;
}

static tn_vec3 point_moved(tn_vec3 point, dvec by)
{
    return dvec_round(dvec_add(dvec_from(point), by));
}

/* Rounding keeps order, so what overlapped still does or touches. */
static tn_bounds bounds_moved(tn_bounds bounds, dvec by)
{
    return (tn_bounds){point_moved(bounds.min, by), point_moved(bounds.max, by)};
}

void parts_place(part_set *set, dvec zero)
{
    set->zero = zero;
    set->is_moved = zero.x != 0 || zero.y != 0 || zero.z != 0;
    set->bounds = bounds_moved(set->own_bounds, zero);
}

uint32_t parts_source(const part_set *set, uint32_t index)
{
    if (index < set->parts.count) {
        return set->parts.items[index].source;
    }
    const tn_group *group = set->level->groups;
    if (index < set->first_of_fields) {
        return group->piece_count + (group->mesh_count > 1
                                         ? set->shared->triangle_meshes[index - group->piece_count]
                                         : 0);
    }
    uint32_t triangle = index - set->first_of_fields;
    const tn_height_field *field = field_holding(set->level->height_fields, &triangle);
    return group->piece_count + group->mesh_count +
           KINDS_A_FIELD * (uint32_t)(field - set->level->height_fields) +
           (field->cells ? field->cells[triangle / 2] : 0);
}

static bool make_triangle(const part_set *set, uint32_t index, convex_part *made)
{
    const uint32_t *indices = parts_corners(set, index);
    tn_vec3 corners[3];
    if (indices) {
        for (uint32_t i = 0; i < 3; i++) {
            corners[i] = set->level->groups->meshes->vertices[indices[i]];
        }
    } else {
        uint32_t triangle = index - set->first_of_fields;
        const tn_height_field *field = field_holding(set->level->height_fields, &triangle);
        tn_height_field_triangle(field, triangle, corners);
    }
    *made = (convex_part){.corner = corners[0],
                          .sides = {tn_sub(corners[1], corners[0]), tn_sub(corners[2], corners[0])},
                          .kind = SOLID_TRIANGLE,
                          .source = parts_source(set, index)};
    made->normal = tn_normalize(tn_cross(made->sides[0], made->sides[1]));
    return length_squared(made->normal) > 0;
}

bool parts_make(const part_set *set, uint32_t index, convex_part *made)
{
    if (index < set->parts.count) {
        *made = set->parts.items[index];
    } else if (!make_triangle(set, index, made)) {
        return false;
    }
    if (set->is_moved) {
        tn_vec3 *point = made->kind == SOLID_TRIANGLE ? &made->corner : &made->offset.position;
        *point = point_moved(*point, set->zero);
    }
    return true;
}

void parts_release(const tn_host *host, part_set *set)
{
    for (uint32_t i = 0; i < set->blocks.count; i++) {
        host->release(host, set->blocks.items[i]);
    }
    ARRAY_RELEASE(host, &set->blocks);
    set->parts.items = set->is_lent ? NULL : set->parts.items;
    ARRAY_RELEASE(host, &set->parts);
    host->release(host, set->tree);
    set->tree = NULL;
}

typedef struct part_search {
    bool (*visit)(void *context, uint32_t part);
    void *context;
    bool goes_on;
} part_search;

static bool pass_on(void *context, uint32_t part)
{
    part_search *search = context;
    return search->goes_on = search->visit(search->context, part);
}

void parts_overlap(const part_set *set, tn_bounds bounds,
                   bool (*visit)(void *context, uint32_t part), void *context)
{
    part_search search = {visit, context, true};
    const bool may_overlap = tn_bounds_overlap(set->bounds, bounds);
    bounds = set->is_moved ? bounds_moved(bounds, dvec_negate(set->zero)) : bounds;
    if (set->tree || set->shared) {
        tree_search_nodes(set->tree ? set->tree->nodes : set->shared->nodes, quad_from(bounds.min),
                          quad_from(bounds.max), set->tree ? UINT32_MAX : set->contents, NULL,
                          pass_on, &search);
    } else if (set->parts.count > 0 && may_overlap) {
        pass_on(&search, 0);
    }
    if (set->field_count > 0 && search.goes_on) {
        fields_overlap(set->level->height_fields, set->field_count, set->first_of_fields, bounds,
                       set->contents, visit, context);
    }
}

/* Of a source that is no piece. One may come from a snapshot, so one that the group lacks gives the
 * first material. */
static tn_cell_kind kind_of_triangle(const tn_geometry *level, const tn_group *group,
                                     uint32_t source)
{
    source -= group->piece_count;
    if (source < group->mesh_count) {
        return (tn_cell_kind){group->meshes[source].contents, group->meshes[source].material};
    }
    const uint32_t field = (source - group->mesh_count) / KINDS_A_FIELD;
    const uint32_t kind = (source - group->mesh_count) % KINDS_A_FIELD;
    return field < tn_height_field_count(level) && kind < level->height_fields[field].kind_count
               ? level->height_fields[field].kinds[kind]
               : (tn_cell_kind){0, 0};
}

uint32_t source_material(const tn_geometry *level, uint32_t group, uint32_t source, tn_vec3 normal)
{
    const tn_group *listed = &level->groups[group];
    return source < listed->piece_count ? piece_material(&listed->pieces[source], normal)
                                        : kind_of_triangle(level, listed, source).material;
}

uint32_t source_contents(const tn_geometry *level, uint32_t group, uint32_t source)
{
    const tn_group *listed = &level->groups[group];
    return source < listed->piece_count ? listed->pieces[source].contents
                                        : kind_of_triangle(level, listed, source).contents;
}
