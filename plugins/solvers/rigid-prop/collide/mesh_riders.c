#include "narrow.h"

#include "../solve/locks.h"
#include "probes.h"

static frame frame_in_mesh(const rigid_body *body, const rigid_body *mesh)
{
    const frame own = body_frame(body, mesh->centre), around = body_frame(mesh, mesh->centre);
    return frame_within(&around, &own);
}

bool rides_mesh(const rigid_store *store, uint32_t body, uint32_t mesh)
{
    const rigid_body *own = &store->bodies.items[body], *other = &store->bodies.items[mesh];
    if (!other->is_moving_mesh || own->is_moving_mesh || !bits_have(&store->awake, body)) {
        return false;
    }
    return bits_have(&store->awake, mesh) ? other->outline.reach > own->outline.reach
                                          : bits_have(&store->driven, mesh) && !other->is_one_way;
}

bool note_mesh_riders(rigid_solver *rigid)
{
    const rigid_store *store = &rigid->store;
    rigid->mesh_riders.count = 0;
    for (uint32_t i = 0; i < rigid->active.count && store->counts.moving_meshes > 0; i++) {
        const body_pair *pair = &store->pairs.items[rigid->active.items[i]];
        for (uint32_t side = 0; side < 2 && !(pair->flags & PAIR_DEAD); side++) {
            const uint32_t body = pair->key.bodies[side], mesh = pair->key.bodies[!side];
            if (rides_mesh(store, body, mesh) &&
                !ARRAY_PUSH(rigid->host, &rigid->mesh_riders,
                            (mesh_rider){body, mesh,
                                         frame_in_mesh(&store->bodies.items[body],
                                                       &store->bodies.items[mesh])})) {
                return false;
            }
        }
    }
    return true;
}

/* In the mesh's axes: what takes back the middle that has gone furthest too far. */
static tn_vec3 way_back(const part_set *parts, const frame *start, const frame *end,
                        const part_set *mesh, bool two_sided)
{
    const frame unmoved = {matrix_diagonal(1), {0, 0, 0}};
    tn_vec3 back = {0, 0, 0};
    for (uint32_t i = 0; i < parts->parts.count; i++) {
        const convex_solid solid = part_solid(&parts->parts.items[i], &unmoved);
        const tn_vec3 core = solid_core(&solid);
        const probe ball = {frame_apply(start, core), frame_apply(end, core),
                            solid_thickness(&solid)};
        const tn_vec3 own =
            tn_scale(tn_sub(ball.start, ball.end), 1 - cast_probe(mesh, &ball, two_sided));
        back = length_squared(own) > length_squared(back) ? own : back;
    }
    return back;
}

void stop_mesh_riders(rigid_solver *rigid)
{
    const rigid_store *store = &rigid->store;
    for (uint32_t i = 0; i < rigid->mesh_riders.count; i++) {
        const mesh_rider *rider = &rigid->mesh_riders.items[i];
        const rigid_body *body = &store->bodies.items[rider->body];
        rigid_body mesh = store->bodies.items[rider->mesh];
        const bool is_dynamic = mesh.kind == TN_BODY_DYNAMIC;
        if (!is_dynamic) {
            mesh.centre = mesh.target.position;
            mesh.rotation = mesh.target.rotation;
        }
        const frame end = frame_in_mesh(body, &mesh);
        const tn_vec3 back = way_back(parts_of(store, body), &rider->start, &end,
                                      parts_of(store, &mesh), is_dynamic);
        if (length_squared(back) > 0) {
            const tn_vec3 shift = unlocked_linear(body->locks, tn_rotate(mesh.rotation, back));
            displace_prop(rigid, rider->body, stop_at_fixed(rigid, rider->body, shift));
        }
    }
}
