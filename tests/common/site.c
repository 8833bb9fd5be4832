#include "site.h"

#include <tenon/chunks.h>
#include <tenon/queries.h>

#include "common/collision/shape_query.h"
#include "common/math/carve.h"

dvec site_direction(const site *place, dvec local)
{
    return dvec_turn(place->pose.rotation, local);
}

static tn_bounds native_bounds(const site *place, const site_block *block)
{
    return (tn_bounds){tn_scale(block->min, place->inch), tn_scale(block->max, place->inch)};
}

static uint32_t contents_of(const site_block *block)
{
    return block->contents ? block->contents : TN_CONTENTS_SOLID;
}

static void add_posed_block(level_builder *builder, uint32_t group, tn_pose pose, tn_bounds bounds,
                            uint32_t contents, uint32_t material)
{
    brush_side sides[6];
    for (uint32_t i = 0; i < 6; i++) {
        const dvec local = dvec_scale(dvec_axis(i / 2), i % 2 ? -1 : 1);
        const dvec normal = dvec_turn(pose.rotation, local);
        const double offset = dvec_dot(local, dvec_from(i % 2 ? bounds.min : bounds.max)) +
                              dvec_dot(normal, dvec_from(pose.position));
        sides[i] = (brush_side){{normal.x, normal.y, normal.z}, offset, material};
    }
    assert_ok(level_add_brush(builder, group, sides, 6, contents, &error));
}

void add_block(level_builder *builder, uint32_t group, tn_bounds bounds, uint32_t contents)
{
    add_posed_block(builder, group, tn_pose_at(tn_vec(0, 0, 0)), bounds, contents, 0);
}

static void add_block_mesh(level_builder *builder, uint32_t group, tn_pose pose, tn_bounds bounds,
                           uint32_t contents, uint32_t material)
{
    dvec corners[8];
    tn_vec3 vertices[8];
    uint32_t indices[36];
    box_corners(dvec_from(bounds.min), dvec_from(bounds.max), corners);
    for (int i = 0; i < 8; i++) {
        vertices[i] =
            dvec_round(dvec_add(dvec_turn(pose.rotation, corners[i]), dvec_from(pose.position)));
    }
    static const int fan[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 36; i++) {
        indices[i] = box_indices[i / 6 * 4 + fan[i % 6]];
    }
    const tn_mesh mesh = {vertices, indices, 8, 12, contents, material};
    assert_ok(level_add_mesh(builder, group, &mesh, &error));
}

/* Each is turned so that its z is a side's normal, and is four cells by two. */
static void add_block_fields(level_builder *builder, uint32_t group, tn_pose pose, tn_bounds bounds,
                             uint32_t contents, uint32_t material)
{
    static const uint16_t flat[5 * 3];
    static const tn_quat turns[] = {{0, 0, 0, 1},
                                    {1, 0, 0, 0},
                                    {0.5f, 0.5f, 0.5f, 0.5f},
                                    {-0.5f, -0.5f, -0.5f, 0.5f},
                                    {-0.5f, -0.5f, 0.5f, 0.5f},
                                    {0.5f, 0.5f, -0.5f, 0.5f}};
    assert_int_equal(group, 0);
    const tn_cell_kind kind = {contents, material};
    const dvec half = dvec_scale(dvec_sub(dvec_from(bounds.max), dvec_from(bounds.min)), 0.5);
    const dvec centre = dvec_add(dvec_add(dvec_from(bounds.min), half), dvec_from(pose.position));
    for (uint32_t i = 0; i < TN_COUNT(turns); i++) {
        const dvec own = dvec_abs(dvec_turn(tn_quat_invert(turns[i]), half));
        const dvec origin = dvec_add(centre, dvec_turn(turns[i], (dvec){-own.x, -own.y, own.z}));
        const tn_height_field field = {.samples = flat,
                                       .kinds = &kind,
                                       .columns = 5,
                                       .rows = 3,
                                       .kind_count = 1,
                                       .spacing = {own.x / 2, own.y, 1},
                                       .origin = {origin.x, origin.y, origin.z},
                                       .rotation = turns[i]};
        assert_ok(level_add_height_field(builder, &field, &error));
    }
}

void add_convex(level_builder *builder, uint32_t group, const tn_convex *convex, uint32_t contents)
{
    brush_side sides[64];
    assert_below(convex->face_count, TN_COUNT(sides));
    for (uint32_t i = 0; i < convex->face_count; i++) {
        const tn_plane plane = convex->planes[i];
        sides[i] = (brush_side){{plane.normal.x, plane.normal.y, plane.normal.z}, plane.offset, 0};
    }
    assert_ok(level_add_brush(builder, group, sides, convex->face_count, contents, &error));
}

level *finish_level(level_builder *builder)
{
    level *result = NULL;
    assert_ok(level_finish(builder, 1, "", &result, &error));
    return result;
}

static bool is_posed(const site *place)
{
    return place->kind == AS_POSED_BRUSHES || place->kind == AS_POSED_TRIANGLES;
}

static void build_level(site *place)
{
    level_builder *builder = level_begin(place->host);
    uint32_t group = 0;
    if (is_posed(place)) {
        assert_ok(level_add_group(builder, &group, &error));
    }
    const tn_pose pose = group ? tn_pose_at(tn_vec(0, 0, 0)) : place->pose;
    const bool mesh = place->kind == AS_TRIANGLES || place->kind == AS_POSED_TRIANGLES;
    for (uint32_t i = 0; i < place->block_count; i++) {
        const site_block *block = &place->blocks[i];
        uint32_t material = 0;
        assert_ok(
            level_add_material(builder, block->material ? block->material : "", &material, &error));
        (place->kind == AS_HEIGHT_FIELDS ? add_block_fields
         : mesh                          ? add_block_mesh
                : add_posed_block)(builder, group, pose, native_bounds(place, block),
                                   contents_of(block), material);
    }
    place->built = finish_level(builder);
    place->world = level_world(place->built);
}

static void load_boxes(site *place, float metre)
{
    const char *text = text_of("[simulation]\nunits = %s\n[modules]\nworld = boxes\n",
                               metre == METRES ? "metre" : "inch");
    for (uint32_t i = 0; i < place->block_count; i++) {
        const site_block *block = &place->blocks[i];
        const tn_bounds at = tn_bounds_shift(native_bounds(place, block), place->pose.position);
        text = text_of("%s[block b%u]\nmin = %.9g %.9g %.9g\nmax = %.9g %.9g %.9g\n"
                       "contents = %s\nmaterial = %s\n",
                       text, i, at.min.x, at.min.y, at.min.z, at.max.x, at.max.y, at.max.z,
                       block->contents == TN_CONTENTS_WATER         ? "water"
                       : block->contents == TN_CONTENTS_PLAYER_CLIP ? "playerclip"
                                                                    : "solid",
                       block->material ? block->material : "none");
    }
    place->sim = sim_open_bare("%s", text);
    place->world = sim_table(place->sim, TN_WORLD);
}

static void load_chunk(site *place, float metre)
{
    place->sim = sim_open("[simulation]\nunits = %s\n[modules]\nsystems = chunks\n",
                          metre == METRES ? "metre" : "inch");
    const tn_chunks *chunks = sim_table(place->sim, TN_CHUNKS);
    tn_world_chunk_material materials[MOST_BLOCKS];
    tn_world_chunk_hull hulls[MOST_BLOCKS];
    tn_vec3 corners[MOST_BLOCKS][8];
    for (uint32_t i = 0; i < place->block_count; i++) {
        const site_block *block = &place->blocks[i];
        const tn_bounds at = tn_bounds_shift(native_bounds(place, block), place->pose.position);
        for (uint32_t k = 0; k < 8; k++) {
            corners[i][k] = tn_vec(k & 1 ? at.max.x : at.min.x, k & 2 ? at.max.y : at.min.y,
                                   k & 4 ? at.max.z : at.min.z);
        }
        materials[i] = (tn_world_chunk_material){block->material, contents_of(block), 0};
        hulls[i] = (tn_world_chunk_hull){corners[i], 8, i, .pose.position.x = -0.25f};
    }
    const tn_world_chunk_parts parts = {sizeof parts,
                                        place->block_count,
                                        materials,
                                        .hulls = hulls,
                                        .hull_count = place->block_count,
                                        .site.x = 0.25};
    const tn_world_chunk *chunk = NULL;
    assert_ok(chunks->prepare(chunks, &parts, &chunk, &error));
    assert_ok(tn_world_chunk_add(chunks, chunk, &error));
    const tn_queries *queries = sim_table(place->sim, TN_QUERIES);
    place->world = queries->level(queries);
}

/* A box collider for each block but the water, with a physics material of the block's name. */
static void load_gltf(site *place, float metre)
{
    static const char *const names[] = {"floor", "wall", "ceiling", "step", "clip"};
    const char *nodes = "{}", *materials = "";
    for (uint32_t i = 0; i < TN_COUNT(names); i++) {
        materials = text_of("%s%s{\"name\":\"%s\"}", materials, i ? "," : "", names[i]);
        for (const site_block *block = place->blocks; block != place->blocks + place->block_count;
             block++) {
            const dvec size = dvec_scale(dvec_from(tn_sub(block->max, block->min)), 0.0254);
            const dvec at = dvec_scale(dvec_from(tn_add(block->max, block->min)), 0.0127);
            if (block->material && strcmp(block->material, names[i]) == 0) {
                nodes = text_of("%s,{\"translation\":[%.9g,%.9g,%.9g],\"scale\":[%.9g,%.9g,%.9g],"
                                "\"extensions\":{\"KHR_physics_rigid_bodies\":{\"collider\":{"
                                "\"geometry\":{\"shape\":0},\"physicsMaterial\":%u}}}}",
                                nodes, at.x, at.z, -at.y, size.x, size.z, size.y, i);
            }
        }
    }
    scratch_text("site.gltf",
                 "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[%s],\"extensions\":{"
                 "\"KHR_implicit_shapes\":{\"shapes\":[{\"type\":\"box\"}]},"
                 "\"KHR_physics_rigid_bodies\":{\"physicsMaterials\":[%s]}}}",
                 nodes, materials);
    place->sim = sim_open_bare("[simulation]\nunits = %s\n[modules]\nworld = gltf\n"
                               "[gltf]\nfile = site.gltf\n",
                               metre == METRES ? "metre" : "inch");
    place->world = sim_table(place->sim, TN_WORLD);
}

static tn_shape shape_of(const site *place, uint32_t block)
{
    const tn_bounds bounds = native_bounds(place, &place->blocks[block]);
    tn_shape shape = tn_shape_of_kind(TN_SHAPE_BOX);
    shape.half = tn_bounds_half(bounds);
    const dvec centre = site_direction(place, dvec_from(tn_bounds_centre(bounds)));
    shape.offset = (tn_pose){dvec_round(dvec_add(centre, dvec_from(place->pose.position))),
                             place->pose.rotation};
    return shape;
}

site *site_open(site_kind kind, float metre, tn_pose pose, const site_block *blocks, uint32_t count)
{
    assert_below(count, MOST_BLOCKS);
    site *place = test_calloc(1, sizeof *place);
    place->kind = kind;
    place->host = fake_host_open(metre);
    place->inch = place->host->inch;
    place->pose = (tn_pose){tn_scale(pose.position, place->inch), pose.rotation};
    memcpy(place->blocks, blocks, count * sizeof *blocks);
    place->block_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const tn_shape shape = place->shapes[i] = shape_of(place, i);
        place->reaches[i] =
            tn_pose_bounds(shape.offset, (tn_bounds){tn_negate(shape.half), shape.half});
    }
    if (kind == AS_BOXES) {
        load_boxes(place, metre);
    } else if (kind == AS_CHUNK) {
        load_chunk(place, metre);
    } else if (kind == AS_GLTF) {
        load_gltf(place, metre);
    } else if (kind != AS_SHAPES) {
        build_level(place);
    }
    return place;
}

void site_close(site *place)
{
    if (place->sim) {
        sim_close(place->sim);
    }
    level_destroy(place->built);
    fake_host_close(place->host);
    test_free(place);
}

static tn_filter filter_of(const site *place)
{
    return (tn_filter){.contents = TN_MASK_PLAYER, .group = is_posed(place), .pose = place->pose};
}

tn_trace_hit site_trace(const site *place, tn_hull hull, tn_vec3 start, tn_vec3 end)
{
    const tn_trace_request request = {sizeof request, hull, start, end, filter_of(place)};
    tn_trace_hit best = tn_trace_miss(end);
    if (place->world) {
        place->world->trace(place->world, &request, &best);
        return best;
    }
    const tn_bounds swept = tn_bounds_grow(
        tn_bounds_merge(tn_bounds_shift(hull.bounds, start), tn_bounds_shift(hull.bounds, end)),
        place->inch);
    for (uint32_t i = 0; i < place->block_count; i++) {
        const tn_shape shape = place->shapes[i];
        if (contents_of(&place->blocks[i]) & TN_MASK_PLAYER &&
            tn_bounds_overlap(swept, place->reaches[i])) {
            tn_trace_hit hit = shape_trace(&shape, shape.offset, &request, SKIN * place->inch);
            const bool lifted = best.fraction == 1 && !tn_vec_equal(hit.position, end);
            hit.flags |= best.flags;
            best = hit.fraction < best.fraction || lifted ? hit : best;
            best.flags = hit.flags;
        }
    }
    return best;
}

/* Deepest first. Returns the new count. */
static uint32_t contact_insert(tn_contact *contacts, uint32_t count, uint32_t capacity,
                               const tn_contact *contact)
{
    uint32_t place = count;
    for (; place > 0 && contacts[place - 1].depth < contact->depth; place--) {
        if (place < capacity) {
            contacts[place] = contacts[place - 1];
        }
    }
    if (place < capacity) {
        contacts[place] = *contact;
    }
    return count < capacity ? count + 1 : count;
}

uint32_t site_contacts(const site *place, tn_hull hull, tn_vec3 position, float margin,
                       tn_contact contacts[8])
{
    const tn_contact_request request = {sizeof request, hull, position, margin, filter_of(place)};
    if (place->world) {
        return place->world->contacts(place->world, &request, contacts, 8);
    }
    const float skin = SKIN * place->inch;
    uint32_t count = 0;
    for (uint32_t i = 0; i < place->block_count; i++) {
        const tn_shape shape = place->shapes[i];
        tn_contact contact;
        if (!(contents_of(&place->blocks[i]) & TN_MASK_PLAYER) ||
            !shape_contact(&shape, shape.offset, &request, skin, &contact)) {
            continue;
        }
        bool covered = false;
        for (uint32_t k = 0; k < count; k++) {
            covered |= shape_is_covered(&shape, shape.offset, &request, skin, &contacts[k]);
        }
        count = covered ? count : contact_insert(contacts, count, 8, &contact);
    }
    return count;
}

tn_hull site_hull(const site *place, int kind)
{
    const float radius = 16 * place->inch;
    const float height = (kind == 2 ? 32.0f : 72.0f) * place->inch;
    tn_hull hull = tn_hull_capsule(radius, height);
    hull.kind = kind == 1 ? TN_HULL_BOX : kind == 2 ? TN_HULL_SPHERE : TN_HULL_CAPSULE;
    return kind == 0 ? tn_hull_ray() : hull;
}

/* From the position to the part of the hull that is farthest against the normal. */
static dvec lowest_part(tn_hull hull, dvec normal)
{
    const dvec least = dvec_from(hull.bounds.min);
    const dvec most = dvec_from(hull.bounds.max);
    if (hull.kind == TN_HULL_BOX) {
        return (dvec){normal.x > 0   ? least.x
                      : normal.x < 0 ? most.x
                                     : 0,
                      normal.y > 0   ? least.y
                      : normal.y < 0 ? most.y
                                     : 0,
                      normal.z >= 0 ? least.z : most.z};
    }
    const dvec centre = {0, 0, normal.z >= 0 ? least.z + most.x : most.z - most.x};
    return dvec_add_scaled(centre, normal, -most.x);
}

tn_vec3 site_above(const site *place, tn_hull hull, float x, float y, float gap)
{
    const dvec point = site_direction(place, dvec_scale((dvec){x, y, gap}, place->inch));
    const dvec lowest = lowest_part(hull, site_direction(place, dvec_axis(2)));
    return dvec_round(dvec_sub(dvec_add(point, dvec_from(place->pose.position)), lowest));
}

double site_gap(const site *place, tn_hull hull, tn_vec3 position)
{
    const dvec normal = site_direction(place, dvec_axis(2));
    const dvec offset = dvec_sub(dvec_from(position), dvec_from(place->pose.position));
    return dvec_dot(normal, dvec_add(offset, lowest_part(hull, normal))) / place->inch;
}

tn_vec3 random_vector(uint64_t *seed, float reach)
{
    const float x = random_between(seed, -reach, reach);
    const float y = random_between(seed, -reach, reach);
    return tn_vec(x, y, random_between(seed, -reach, reach));
}

tn_quat random_rotation(uint64_t *seed)
{
    return tn_quat_from_angles(random_vector(seed, 180));
}

static int count_edges(const tn_convex *convex, uint32_t from, uint32_t to)
{
    int count = 0;
    for (uint32_t face = 0; face < convex->face_count; face++) {
        const uint32_t *loop = &convex->indices[convex->faces[face].first];
        for (uint32_t i = 0; i < convex->faces[face].count; i++) {
            count += loop[i] == from && loop[(i + 1) % convex->faces[face].count] == to;
        }
    }
    return count;
}

double assert_closed_and_convex(const tn_convex *convex, double tolerance)
{
    uint32_t half_edges = 0;
    double volume = 0;
    for (uint32_t face = 0; face < convex->face_count; face++) {
        const dplane plane = {dvec_from(convex->planes[face].normal), convex->planes[face].offset};
        const uint32_t *loop = &convex->indices[convex->faces[face].first];
        const uint32_t count = convex->faces[face].count;
        assert_above(count, 3);
        for (uint32_t i = 0; i < count; i++) {
            const dvec from = dvec_from(convex->vertices[loop[i]]);
            const dvec to = dvec_from(convex->vertices[loop[(i + 1) % count]]);
            const dvec first = dvec_from(convex->vertices[loop[0]]);
            assert_near(dplane_distance(plane, from), 0, tolerance);
            assert_int_equal(count_edges(convex, loop[(i + 1) % count], loop[i]), 1);
            volume += dvec_dot(dvec_area(first, from, to),
                               dvec_sub(first, dvec_from(convex->vertices[0]))) /
                      6;
        }
        for (uint32_t i = 0; i < convex->vertex_count; i++) {
            assert_below(dplane_distance(plane, dvec_from(convex->vertices[i])), tolerance);
        }
        half_edges += count;
    }
    assert_int_equal(convex->vertex_count + convex->face_count, half_edges / 2 + 2);
    return volume;
}
