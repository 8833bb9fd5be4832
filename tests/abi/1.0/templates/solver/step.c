/* One step: forces, contacts by Catto's sequential impulses, and then the move. */
#include "solver.h"

/* The share of an overlap that one step removes. */
#define RECOVERY 0.4f

static void accelerate(body *moving, const tn_step_request *request)
{
    tn_body *now = &moving->given;
    const float dt = request->dt;
    if (moving->inverse_mass == 0) {
        /* Only a kinematic body has a target other than its pose. */
        now->velocity = tn_scale(tn_sub(moving->target.position, now->pose.position), 1 / dt);
        return;
    }
    now->velocity = tn_add_scaled(now->velocity, request->gravity, now->gravity_scale * dt);
    now->velocity = tn_add_scaled(now->velocity, moving->force, moving->inverse_mass * dt);
    now->velocity = tn_scale(now->velocity, 1 / (1 + now->damping * dt));
    now->velocity = tn_limit(now->velocity, tn_set_or(now->max_speed, INFINITY));
    moving->force = tn_vec(0, 0, 0);
}

/* The totals are what is limited, so a later pass can take back what an earlier one overdid. */
static void solve(contact *meeting)
{
    tn_vec3 *a = &meeting->a->given.velocity;
    tn_vec3 *b = &meeting->b->given.velocity;
    const tn_vec3 normal = meeting->touch.normal;
    const float mass = 1 / (meeting->a->inverse_mass + meeting->b->inverse_mass);
    const float parting = tn_dot(tn_sub(*a, *b), normal);
    const tn_vec3 sliding = tn_add_scaled(tn_sub(*a, *b), normal, -parting);

    const float push = tn_max(meeting->push + mass * (meeting->least_speed - parting), 0);
    const tn_vec3 grip =
        tn_limit(tn_add_scaled(meeting->grip, sliding, -mass), meeting->friction * push);
    const tn_vec3 impulse =
        tn_add_scaled(tn_sub(grip, meeting->grip), normal, push - meeting->push);
    meeting->push = push;
    meeting->grip = grip;
    *a = tn_add_scaled(*a, impulse, meeting->a->inverse_mass);
    *b = tn_add_scaled(*b, impulse, -meeting->b->inverse_mass);
}

/* By position alone, so that an overlap never turns into speed. */
static void separate(const contact *meeting, float slop)
{
    const float share = RECOVERY * tn_max(meeting->depth - slop, 0) /
                        (meeting->a->inverse_mass + meeting->b->inverse_mass);
    tn_vec3 *a = &meeting->a->given.pose.position;
    tn_vec3 *b = &meeting->b->given.pose.position;
    *a = tn_add_scaled(*a, meeting->touch.normal, share * meeting->a->inverse_mass);
    *b = tn_add_scaled(*b, meeting->touch.normal, -share * meeting->b->inverse_mass);
}

static void move(solver *self, body *moving, float dt)
{
    tn_body *now = &moving->given;
    if (moving->inverse_mass == 0) {
        now->pose = moving->target;
        return;
    }
    now->pose.position = tn_add_scaled(now->pose.position, now->velocity, dt);
    ((tn_motion *)self->motions.items)[self->motions.count++] =
        (tn_motion){.id = moving->id, .pose = now->pose, .velocity = now->velocity};
}

tn_status solver_step(const tn_solver *table, const tn_step_request *request,
                      tn_step_report *report, tn_error *error)
{
    solver *self = table->self;
    body *bodies = self->bodies.items;
    self->level.given.friction = request->world_friction;
    for (uint32_t i = 0; i < self->bodies.count; i++) {
        accelerate(&bodies[i], request);
    }
    if (find_contacts(self, request->dt, error) != TN_OK) {
        return TN_NO_MEMORY;
    }
    const uint32_t touches = self->touching.count + self->contacts.count;
    if (list_reserve(self, &self->motions, self->bodies.count, sizeof(tn_motion), error) != TN_OK ||
        list_reserve(self, &self->touching, touches, sizeof(tn_touch), error) != TN_OK ||
        list_reserve(self, &self->changes, touches, sizeof(tn_touch), error) != TN_OK) {
        return TN_NO_MEMORY;
    }

    contact *contacts = self->contacts.items;
    for (int32_t pass = 0; pass < self->tuning->iterations; pass++) {
        for (uint32_t i = 0; i < self->contacts.count; i++) {
            solve(&contacts[i]);
        }
    }
    for (uint32_t i = 0; i < self->contacts.count; i++) {
        separate(&contacts[i], SLOP_METRES * self->host->metre);
    }
    self->motions.count = 0;
    for (uint32_t i = 0; i < self->bodies.count; i++) {
        move(self, &bodies[i], request->dt);
    }
    report_touches(self);
    *report = (tn_step_report){self->motions.items, self->changes.items, self->motions.count,
                               self->changes.count};
    return TN_OK;
}
