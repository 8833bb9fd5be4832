#include "loads.h"

#include "objects/magnitudes.h"
#include "objects/mass.h"
#include "objects/slots.h"

/* No more than reaches the greatest speed and spin in a tick. */
static tn_load held_load(const struct scene *scene, const object *item, tn_load load)
{
    const tn_body *body = &item->definition->body;
    const float rate = 1 / scene->host->dt;
    const float inertia = tn_min(body->inertia.x, tn_min(body->inertia.y, body->inertia.z));
    return (tn_load){
        load.body,
        held_within(load.force, MOST_METRES_A_SECOND * scene->host->metre * rate * body->mass),
        held_within(load.torque, MOST_RADIANS_A_SECOND * rate * inertia),
        tn_clamp(load.mass, 0, MOST_LOAD * body->mass),
        tn_clamp(load.inertia, 0, MOST_LOAD * inertia)};
}

static void add_scaled_load(tn_load *sum, const tn_load *load, float share)
{
    sum->force = tn_add_scaled(sum->force, load->force, share);
    sum->torque = tn_add_scaled(sum->torque, load->torque, share);
    sum->mass += load->mass * share;
    sum->inertia += load->inertia * share;
}

static bool keep_load(struct scene *scene, tn_load load, bool is_steady)
{
    return ARRAY_PUSH(scene->host, &scene->now.loads,
                      (pending_load){load, 0, 1, is_steady, !scene->in_frame});
}

void add_force(const tn_bodies *bodies, tn_id id, tn_vec3 force, tn_vec3 torque)
{
    struct scene *scene = bodies->self;
    object *item = find_simulated(scene, id);
    if (!item || !tn_vec_finite(force) || !tn_vec_finite(torque)) {
        return;
    }
    item->flags = 0;
    const tn_load held = held_load(scene, item, (tn_load){id, force, torque, 0, 0});
    /* Without the memory to keep it for the frame, it at least acts for a tick. */
    if (scene->in_frame || !keep_load(scene, held, false)) {
        scene->solver->add_force(scene->solver, id, held.force, held.torque);
    } else {
        scene->solver->wake(scene->solver, id);
    }
}

tn_status add_load(const tn_bodies *bodies, const tn_load *load, tn_error *error)
{
    struct scene *scene = bodies->self;
    const object *item = load ? find_simulated(scene, load->body) : NULL;
    return !item || !tn_vec_finite(load->force) || !tn_vec_finite(load->torque) ||
                   !isfinite(load->mass) || !isfinite(load->inertia) ||
                   keep_load(scene, held_load(scene, item, *load), true)
               ? TN_OK
               : tn_fail_memory(error);
}

/* Moves every time on, and drops the loads that have none left. */
static void pass_time(population *all, float ticks)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->loads.count; i++) {
        pending_load load = all->loads.items[i];
        load.start = tn_max(load.start - ticks, 0);
        load.end -= ticks;
        all->loads.items[kept] = load;
        kept += load.end > load.start;
    }
    all->loads.count = kept;
}

void time_loads(population *all, float start, float end)
{
    for (uint32_t i = 0; i < all->loads.count; i++) {
        pending_load *load = &all->loads.items[i];
        *load =
            load->is_open ? (pending_load){load->load, start, end, load->is_steady, false} : *load;
    }
    pass_time(all, 0);
}

void age_loads(population *all)
{
    pass_time(all, 1);
}

static tn_load *step_load_of(struct scene *scene, tn_id id)
{
    uint32_t *place = &scene->step_load_of.items[tn_id_slot(id)];
    if (*place >= scene->step_loads.count || scene->step_loads.items[*place].body != id) {
        *place = scene->step_loads.count++;
        scene->step_loads.items[*place] = (tn_load){.body = id};
    }
    return &scene->step_loads.items[*place];
}

/* The force and the torque that move a free body as it would with the load. */
static void push_as_if_loaded(const struct scene *scene, const object *item, const tn_load *load)
{
    tn_body body = item->definition->body;
    const tn_vec3 pull = tn_scale(scene->now.gravity, body.mass * body.gravity_scale);
    const float own_share = body.mass / (body.mass + load->mass);
    body.inertia = tn_add(body.inertia, tn_vec(load->inertia, load->inertia, load->inertia));
    const tn_vec3 turning = mass_spin_in_world(&body, item->pose.rotation, load->torque);
    scene->solver->add_force(scene->solver, item->id,
                             tn_sub(tn_scale(tn_add(load->force, pull), own_share), pull),
                             tn_add_scaled(load->torque, turning, -load->inertia));
}

bool offer_loads(struct scene *scene, tn_step_request *request)
{
    const population *all = &scene->now;
    if (all->loads.count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(scene->host, &scene->step_loads, all->loads.count) ||
        !ARRAY_RESERVE(scene->host, &scene->step_load_of, all->objects.count)) {
        return false;
    }
    scene->step_loads.count = 0;
    for (uint32_t i = 0; i < all->loads.count; i++) {
        const pending_load *pending = &all->loads.items[i];
        const tn_load *load = &pending->load;
        const float share = tn_min(pending->end, 1) - pending->start;
        if (share <= 0 || !find_simulated(scene, load->body)) {
            continue;
        }
        if (pending->is_steady) {
            add_scaled_load(step_load_of(scene, load->body), load, share);
        } else {
            scene->solver->add_force(scene->solver, load->body, tn_scale(load->force, share),
                                     tn_scale(load->torque, share));
        }
    }
    for (uint32_t i = 0; i < scene->step_loads.count && !scene->solver_takes_loads; i++) {
        const object *item = find_object(all, scene->step_loads.items[i].body);
        if (!(item->flags & TN_OBJECT_ASLEEP)) {
            push_as_if_loaded(scene, item, &scene->step_loads.items[i]);
        }
    }
    request->loads = scene->step_loads.items;
    request->load_count = scene->solver_takes_loads ? scene->step_loads.count : 0;
    return true;
}
