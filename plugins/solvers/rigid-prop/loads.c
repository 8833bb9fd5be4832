/* A load makes its body heavier for one step, so that contacts and joints bear it as they would a
 * body of that mass. That is an implicit step for whatever the load stands for. */
#include "rigid.h"
#include "solve/effort.h"

static rigid_body *body_under(const rigid_solver *rigid, uint32_t load)
{
    return &rigid->store.bodies.items[body_index(rigid->request.loads[load].body)];
}

static float factor_with(float factor, float inertia)
{
    return factor / sqrtf(1 + inertia * factor * factor);
}

/* Its contacts may have been made before the load came, when their masses were even. */
static void weigh_contacts_anew(rigid_solver *rigid, uint32_t index)
{
    const rigid_store *store = &rigid->store;
    FOR_EACH_END (end, store, index) {
        const body_pair *pair = &store->pairs.items[end / 2];
        const rigid_body *a = &store->bodies.items[pair->key.bodies[0]];
        const rigid_body *b = &store->bodies.items[pair->key.bodies[1]];
        if (b->kind != TN_BODY_DYNAMIC) {
            continue;
        }
        FOR_EACH_MANIFOLD (place, store, pair) {
            store->contacts.items[place].imbalance = imbalance_of(a->inverse_mass, b->inverse_mass);
        }
    }
}

bool put_on_loads(rigid_solver *rigid)
{
    if (!ARRAY_RESERVE(rigid->host, &rigid->unloaded, rigid->request.load_count)) {
        return false;
    }
    for (uint32_t i = 0; i < rigid->request.load_count; i++) {
        const tn_load *load = &rigid->request.loads[i];
        rigid_body *body = body_under(rigid, i);
        const tn_vec3 factor = body->inertia_factor;
        const float own_share = 1 / (1 + load->mass * body->inverse_mass);
        rigid->unloaded.items[i] = (unloaded_body){body->force, body->torque, factor,
                                                   body->inverse_mass, body->gravity_scale};
        body->force = tn_add(body->force, load->force);
        body->torque = tn_add(body->torque, load->torque);
        body->inertia_factor =
            tn_vec(factor_with(factor.x, load->inertia), factor_with(factor.y, load->inertia),
                   factor_with(factor.z, load->inertia));
        body->inverse_mass *= own_share;
        body->gravity_scale *= own_share;
    }
    for (uint32_t i = 0; i < rigid->request.load_count; i++) {
        if (rigid->request.loads[i].mass * rigid->unloaded.items[i].inverse_mass > 1) {
            weigh_contacts_anew(rigid, body_index(rigid->request.loads[i].body));
        }
    }
    return true;
}

/* What a load holds up is not adrift. */
void let_loads_rest(rigid_solver *rigid)
{
    for (uint32_t i = 0; i < rigid->request.load_count; i++) {
        const uint32_t index = body_index(rigid->request.loads[i].body);
        if (bits_have(&rigid->store.awake, index)) {
            float *speed = &rigid->plan.nodes.items[rigid->plan.node_of.items[index]].sleep_speed;
            *speed = *speed > 0 ? tn_max(*speed, rigid->tuning.creep_speed) : 0;
        }
    }
}

void take_off_loads(rigid_solver *rigid, bool has_stepped)
{
    for (uint32_t i = 0; i < rigid->request.load_count; i++) {
        const unloaded_body *own = &rigid->unloaded.items[i];
        rigid_body *body = body_under(rigid, i);
        body->force = has_stepped ? tn_vec(0, 0, 0) : own->force;
        body->torque = has_stepped ? tn_vec(0, 0, 0) : own->torque;
        body->inertia_factor = own->inertia_factor;
        body->inverse_mass = own->inverse_mass;
        body->gravity_scale = own->gravity_scale;
    }
}
