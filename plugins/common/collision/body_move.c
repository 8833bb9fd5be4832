#include "body_move.h"

#include <float.h>

#include "common/math/planes.h"
#include "common/shape/bounds.h"
#include "probe.h"

static const float LONGEST_MOVE_METRES = 10000;
/* A move that gets this near its end has arrived, and was not blocked. */
static const float ARRIVED_SKINS = 0.25f;
/* A surface that takes less than this share of a move is being passed, not met. */
static const float PASSING_SHARE = 1e-4f;
/* A level move treats a surface that leans less than this as upright, or rounding at a wall's
 * bottom edge would work it under the wall. */
static const float UPRIGHT_SINE = 0.02f;
/* A loose body that goes less than this share of a shove is jammed. */
static const float JAMMED_SHARE = 0.25f;
/* Traces put up with this much rounding in their ends. */
static const float HARMLESS_ROUNDING_SKINS = 0.4f;
/* Far out, a sweep must go this far to have got anywhere, as rounding and getting free do less. */
static const float PROGRESS_BLURS = 4;
/* A body is left in a surface by up to this, which is half of what the scene calls an overlap. */
static const float TOUCHING_SKINS = 1.0f / 32;
/* The farthest that it is moved to undo a graze. */
static const float GRAZE_REACH_SKINS = 8;

enum {
    MOST_RELAXATIONS = 256,
    MOST_SWEEPS = 1000,
    MOST_PIECES = 200,
    MOST_OVERLAPS = 4,
};

typedef struct walker {
    const scene_tables *scene;
    tn_id id;
    float skin;
    tn_hull whole;
    tn_hull hull; /* less a skin, so that it stops where the body just touches */
    tn_vec3 position;
    tn_vec3 direction;
    uint32_t contents; /* that stop it */
    bool shoves;
    bool keeps_height;
    tn_id jammed;
    /* What it has met since it last got anywhere. */
    plane_set planes;
    tn_id owners[MOST_PLANES];
    bool doubted;
    tn_walk_result result;
} walker;

scene_tables scene_tables_of(const tn_host *host)
{
    return (scene_tables){host, tn_host_table(host, TN_BODIES), tn_host_table(host, TN_QUERIES),
                          tn_host_table(host, TN_EVENTS)};
}

static walker walker_for(const scene_tables *scene, tn_id id)
{
    const tn_body body = tn_body_definition(scene->bodies, id);
    const tn_vec3 position = body.pose.position;
    const float skin = TN_SKIN_INCHES * scene->host->inch;
    tn_hull hull = tn_hull_ray();
    if (body.shape_count == 1) {
        const tn_pose turned = {{0, 0, 0}, body.pose.rotation};
        const tn_pose pose = tn_pose_multiply(turned, body.shapes->offset);
        hull = shape_hull(body.shapes, pose.rotation);
        hull.bounds = tn_bounds_shift(hull.bounds, pose.position);
    } else {
        hull.bounds = tn_bounds_shift(tn_body_read(scene->bodies, id).bounds, tn_negate(position));
    }
    return (walker){.scene = scene,
                    .id = id,
                    .skin = skin,
                    .whole = hull,
                    .hull = hull_less_skin(hull, skin),
                    .position = position,
                    .contents = TN_MASK_SOLID,
                    .result = {.freedom = 1}};
}

static const tn_world *view_for(const walker *self)
{
    return self->scene->queries->view_of(self->scene->queries, self->id);
}

static tn_trace_hit trace(const walker *self, tn_vec3 move)
{
    return tn_world_trace(view_for(self), self->hull, self->position, tn_add(self->position, move),
                          self->contents);
}

static void go_to(walker *self, tn_vec3 position)
{
    const tn_bodies *bodies = self->scene->bodies;
    if (!tn_vec_equal(position, self->position) &&
        bodies->travel(bodies, self->id, position, NULL) != TN_OK) {
        self->result.status = TN_NO_MEMORY;
    }
    self->position = position;
}

/* The shortest level move that takes the hull clear of some bounds. */
static tn_vec3 way_out_sideways(const walker *self, tn_bounds obstacle)
{
    const tn_bounds hull =
        tn_bounds_grow(tn_bounds_shift(self->hull.bounds, self->position), self->skin);
    const tn_vec3 up = tn_sub(obstacle.max, hull.min);
    const tn_vec3 down = tn_sub(obstacle.min, hull.max);
    const float x = up.x < -down.x ? up.x : down.x;
    const float y = up.y < -down.y ? up.y : down.y;
    return fabsf(x) <= fabsf(y) ? tn_vec(x, 0, 0) : tn_vec(0, y, 0);
}

/* Kilometres out, rounding a position can take it through the skin, by less than this. Nearer home
 * this is 0. */
static float blur_of(const walker *self)
{
    const tn_vec3 size = tn_vec_abs(self->position);
    const float spacing = FLT_EPSILON * tn_max(size.x, tn_max(size.y, size.z));
    return spacing > HARMLESS_ROUNDING_SKINS * self->skin ? spacing : 0;
}

/* Returns whether it ends free. */
static bool get_free(walker *self)
{
    for (int i = 0;; i++) {
        const tn_contact_request request =
            tn_contacts_at(self->hull, self->position, self->contents);
        const tn_world *view = view_for(self);
        tn_contact deepest;
        const bool is_free = !view->contacts(view, &request, &deepest, 1);
        if (is_free || i == MOST_OVERLAPS) {
            return is_free;
        }
        tn_vec3 out = tn_scale(deepest.normal, deepest.depth + self->skin + blur_of(self));
        /* A top-down game's walker may have its centre level with the foot of the walls. The
         * shortest way out of one is then underneath, where it would pass them all. */
        if (self->direction.z == 0 && deepest.object != TN_ID_WORLD &&
            -out.z > tn_bounds_half(self->hull.bounds).z) {
            out = way_out_sideways(self, tn_body_read(self->scene->bodies, deepest.object).bounds);
        }
        go_to(self, tn_add(self->position, out));
    }
}

/* Far out, a sweep's end can be rounded into a wall, which the next would then pass through. */
static void end_sweep_at(walker *self, tn_vec3 position)
{
    const tn_vec3 start = self->position;
    go_to(self, position);
    if (blur_of(self) > 0 && !get_free(self)) {
        go_to(self, start);
    }
}

static void note_hit(tn_walk_result *result, tn_id id)
{
    for (uint32_t i = 0; i < result->hit_count; i++) {
        if (result->hits[i] == id) {
            return;
        }
    }
    if (result->hit_count < TN_WALK_MOST_HITS) {
        result->hits[result->hit_count++] = id;
    }
}

/* Enters the planes in the result, now that they have proved real, and lets go of them. */
static void leave_planes(walker *self)
{
    tn_walk_result *result = &self->result;
    for (uint32_t i = 0; i < self->planes.count; i++) {
        const tn_vec3 normal = self->planes.normals[i];
        note_hit(result, self->owners[i]);
        if (tn_dot(normal, self->direction) <
            tn_min(tn_dot(result->normal, self->direction), -PASSING_SHARE)) {
            result->blocked = 1;
            result->normal = normal;
            result->obstacle = self->owners[i];
        }
    }
    if (result->blocked) {
        const float left = tn_dot(planes_allow(&self->planes, self->direction), self->direction);
        result->freedom = tn_clamp(left, 0, result->freedom);
    }
    self->planes.count = 0;
    self->doubted = false;
}

/* At the seam of two flush bodies, the first plane may be the second one's hidden side. So the next
 * is tried alone, and the first comes back only if it is met again. */
static void lean_on(walker *self, tn_vec3 normal, tn_id owner)
{
    if (self->planes.count == 1 && !self->doubted) {
        self->doubted = true;
        self->planes.count = 0;
    }
    self->owners[self->planes.count] = owner;
    planes_add(&self->planes, normal);
}

static tn_vec3 felt_normal(const walker *self, tn_vec3 normal)
{
    const bool upright = self->direction.z == 0 && fabsf(normal.z) < UPRIGHT_SINE;
    return self->keeps_height || upright ? tn_normalize(tn_vec(normal.x, normal.y, 0)) : normal;
}

static void walk(walker *self, tn_vec3 delta);

/* A level move shoves level. Along the normal it would lift a large ball at every step, and each
 * drop would be heard. */
static tn_vec3 shove_direction(const walker *self, tn_vec3 normal)
{
    const tn_vec3 level = tn_vec(-normal.x, -normal.y, 0);
    return self->direction.z == 0 && tn_length(level) > UPRIGHT_SINE ? tn_normalize(level)
                                                                     : tn_negate(normal);
}

/* A shoved body shoves no other. */
static void shove(walker *self, tn_id id, tn_vec3 direction, float distance)
{
    walker loose = walker_for(self->scene, id);
    const tn_vec3 start = loose.position;
    walk(&loose, tn_scale(direction, distance));
    if (tn_dot(tn_sub(loose.position, start), direction) < JAMMED_SHARE * distance) {
        self->jammed = id;
    }
    note_hit(&self->result, id);
    self->result.status = loose.result.status == TN_OK ? self->result.status : TN_NO_MEMORY;
}

/* Far from the origin that is millimetres, and would add up over the pieces of a move. */
static tn_vec3 lost_to_rounding(const walker *self, tn_vec3 move)
{
    const tn_vec3 lost = tn_sub(move, tn_sub(tn_add(self->position, move), self->position));
    return tn_length(lost) > ARRIVED_SKINS * self->skin ? lost : tn_vec(0, 0, 0);
}

/* Far out, a slide along a slanted surface aims a little off it, or its end would be rounded in. */
static tn_vec3 aimed_clear(const walker *self, tn_vec3 move)
{
    const float blur = blur_of(self);
    for (uint32_t i = 0; i < self->planes.count && blur > 0; i++) {
        const tn_vec3 normal = self->planes.normals[i];
        move = is_axial(dvec_from(normal)) ? move : tn_add_scaled(move, normal, blur);
    }
    return move;
}

/* In the open it goes in one sweep. Along a surface it goes a piece at a time, and so rounds a
 * corner and takes up its own direction again. */
static void walk(walker *self, tn_vec3 delta)
{
    const tn_vec3 half = tn_bounds_half(self->hull.bounds);
    float left = tn_length(delta);
    const float piece = tn_max(tn_min(half.x, tn_min(half.y, half.z)), left / MOST_PIECES);
    const float arrived = tn_min(ARRIVED_SKINS * self->skin, left / 2);
    self->direction = tn_normalize(delta);
    get_free(self);

    tn_vec3 owed = {0, 0, 0};
    for (int i = 0; i < MOST_SWEEPS && left > arrived && self->planes.count < MOST_PLANES; i++) {
        const float length = self->planes.count ? tn_min(left, piece) : left;
        const tn_vec3 move =
            planes_allow(&self->planes, i ? tn_add_scaled(owed, self->direction, length) : delta);
        if (tn_length(move) < PASSING_SHARE * length) {
            break;
        }
        const tn_trace_hit hit = trace(self, aimed_clear(self, move));
        const bool buried = hit.flags & TN_TRACE_ALL_SOLID;
        owed = lost_to_rounding(self, tn_scale(move, hit.fraction));
        end_sweep_at(self, hit.position);
        left -= length * hit.fraction;
        if (hit.fraction == 1 ||
            hit.fraction * tn_length(move) > self->skin + PROGRESS_BLURS * blur_of(self)) {
            leave_planes(self);
        }
        if (hit.fraction == 1 || left <= arrived) {
            continue;
        }
        const tn_vec3 normal = buried ? tn_negate(self->direction) : felt_normal(self, hit.normal);
        if (self->shoves && (hit.contents & TN_CONTENTS_PROP) && hit.object != self->jammed) {
            const tn_vec3 away = shove_direction(self, normal);
            const float into = tn_dot(move, normal) * (1 - hit.fraction) / tn_dot(away, normal);
            shove(self, hit.object, away, tn_clamp(into, arrived, piece));
        } else {
            lean_on(self, normal, hit.object);
        }
    }
    leave_planes(self);
}

/* The shortest move that takes a hull out of all these contacts, by Gauss-Seidel sweeps. None in a
 * gap that is too tight for it. */
static tn_vec3 way_clear_of(const walker *self, const tn_contact *contacts, uint32_t count)
{
    tn_vec3 way = {0, 0, 0};
    for (int sweep = 0; sweep < MOST_RELAXATIONS; sweep++) {
        bool is_clear = true;
        for (uint32_t i = 0; i < count; i++) {
            const float depth = contacts[i].depth - tn_dot(way, contacts[i].normal);
            if (depth > TOUCHING_SKINS * self->skin) {
                way = tn_add_scaled(way, felt_normal(self, contacts[i].normal), depth);
                is_clear = false;
            }
        }
        if (is_clear) {
            return tn_length(way) <= GRAZE_REACH_SKINS * self->skin ? way : tn_vec(0, 0, 0);
        }
    }
    return tn_vec(0, 0, 0);
}

/* The hull that is swept is a skin thinner than the body, so the body itself can end in a corner
 * that it grazed, or with an edge in a slanted wall. */
static void undo_grazes(walker *self)
{
    tn_contact_request request = tn_contacts_at(self->whole, self->position, self->contents);
    request.margin = GRAZE_REACH_SKINS * self->skin;
    const tn_world *view = view_for(self);
    tn_contact contacts[MOST_PLANES];
    const uint32_t count = view->contacts(view, &request, contacts, MOST_PLANES);
    go_to(self, tn_add(self->position, way_clear_of(self, contacts, count)));
}

tn_walk_result body_move(const scene_tables *scene, tn_id id, tn_vec3 delta, bool is_car)
{
    const tn_object object = tn_body_read(scene->bodies, id);
    const float length = tn_length(delta);
    if ((object.kind != TN_BODY_KINEMATIC && object.kind != TN_BODY_DYNAMIC) || !isnormal(length)) {
        return (tn_walk_result){0};
    }
    walker self = walker_for(scene, id);
    self.shoves = true;
    self.keeps_height = is_car;
    self.contents &= is_car ? ~TN_CONTENTS_PROP : TN_MASK_ALL;
    walk(&self, tn_limit(delta, LONGEST_MOVE_METRES * scene->host->metre));
    /* The solver parts a dynamic body from what it touches, and a car is spared the query. */
    if (object.kind == TN_BODY_KINEMATIC && !is_car) {
        undo_grazes(&self);
    }
    self.result.moved = tn_sub(tn_body_position(scene->bodies, id), object.pose.position);
    return self.result;
}

tn_trace_hit body_feel(const scene_tables *scene, tn_id id, tn_vec3 delta)
{
    const walker self = walker_for(scene, id);
    return trace(&self, delta);
}
