/* How hard bodies strike and press, for a solver that offers TN_SOLVER_CONTACTS. */
#include <tenon/solver_contacts.h>

#include "yard.h"

#define MOST_CONTACTS 8u

typedef struct detail_list {
    uint32_t count;
    tn_touch_detail items[MOST_CONTACTS];
} detail_list;

static const tn_solver_contacts *table_of(const yard *in)
{
    const tn_solver_contacts *table = rig_table(in->on, TN_SOLVER_CONTACTS);
    require(table && TN_HAS(tn_solver_contacts, table, contacts) && table->impacts,
            "its table is incomplete");
    return table;
}

static bool describes(const tn_touch_detail *detail, const tn_touch *touch)
{
    return detail->a == touch->a && detail->b == touch->b && detail->part == touch->part;
}

/* Steps once, holds the impacts to the report, and gives the hardest, in metres, or zeros. */
static tn_touch_detail step_for_impact(yard *in)
{
    yard_step(in, 1);
    uint32_t count = 0, next = 0;
    const tn_touch_detail *impacts = table_of(in)->impacts(table_of(in), &count);
    for (uint32_t i = 0; i < in->changes.count; i++) {
        if (in->changes.items[i].change != TN_TOUCH_ENDED) {
            while (next < count && !describes(&impacts[next], &in->changes.items[i])) {
                next++;
            }
            require(next++ < count, "a touch that begins or turns has no impact, in its order");
        }
    }
    tn_touch_detail hardest = {0};
    for (uint32_t i = 0; i < count; i++) {
        hardest = impacts[i].speed > hardest.speed ? impacts[i] : hardest;
    }
    hardest.speed /= in->metre;
    hardest.impulse /= in->metre;
    return hardest;
}

static tn_touch_detail await_impact(yard *in)
{
    for (uint32_t tick = 0; tick < 120; tick++) {
        const tn_touch_detail found = step_for_impact(in);
        if (found.speed >= TN_LEAST_IMPACT_SPEED) {
            return found;
        }
    }
    end_check(OUTCOME_FAILED, "no impact is reported");
}

static void impacts_have_impulses(rig *on)
{
    yard *in = yard_in_space(on);
    /* From several distances, since much depends on where in a step the impact falls. */
    for (uint32_t i = 0; i < 8; i++) {
        design plan = ball_at(-1.3f - 0.011f * (float)i, 0, 0);
        plan.body.velocity.x = 4;
        plan.body.mass = 30;
        plan.body.bounciness = i % 2 ? 0.5f : 0;
        now_trying("30 kg at 4 m/s on 10 kg, with a bounciness of %g", plan.body.bounciness);
        prop *heavy = yard_add(in, plan), *light = yard_add(in, ball_at(0, 0, 0));
        const tn_touch_detail hit = await_impact(in);
        const float impulse = 7.5f * 4 * (1 + plan.body.bounciness);
        require_near("the speed in m/s", hit.speed, 4, 0.1f);
        require_near("the impulse in N s", hit.impulse, impulse, 0.05f * impulse);
        yard_remove(in, heavy);
        yard_remove(in, light);
    }
}

static void impacts_name_what_met(rig *on)
{
    yard *in = yard_on_ice(on);
    const struct {
        tn_vec3 position, velocity;
        const char *face, *material;
    } throws[] = {{{0, 0, 1}, {0, 0, -2}, "a piece's top", "ice"},
                  {{0.5f, ROOM_MESH_Y + 1, 1}, {0, 0, -2}, "a triangle", "ice"},
                  {{-ROOM_HALF - 1, 0, -0.4f}, {2, 0, 0}, "that piece's side", "plaster"}};
    in->step.gravity.z = 0;
    for (uint32_t i = 0; i < TN_COUNT(throws); i++) {
        now_trying("a ball that meets %s", throws[i].face);
        design plan = ball_at(0, 0, 0);
        plan.body.pose.position = throws[i].position;
        plan.body.velocity = throws[i].velocity;
        prop *ball = yard_add(in, plan);
        const tn_touch_detail hit = await_impact(in);
        require(hit.material && strcmp(hit.material, throws[i].material) == 0,
                "the material is %s and not %s", hit.material ? hit.material : "NULL",
                throws[i].material);
        yard_remove(in, ball);
    }
    now_trying("a ball that meets a fixed body's second shape");
    design steps = slab_at(TN_BODY_FIXED, 0, 0, 1);
    steps.body.shape_count = 2;
    steps.shapes[1] = steps.shapes[0];
    steps.shapes[1].offset.position.z = 1;
    (void)yard_add(in, steps);
    in->step.gravity.z = -GRAVITY;
    (void)yard_add(in, ball_at(0, 0, 3));
    const tn_touch_detail hit = await_impact(in);
    require(hit.shapes[0] == 0 && hit.shapes[1] == 1, "the shapes are %u and %u", hit.shapes[0],
            hit.shapes[1]);
}

static void standing_touches_are_hit(rig *on)
{
    yard *in = yard_on_ground(on);
    prop *crate = yard_add(in, crate_at(0, 0, 0.5f));
    design rolling = ball_at(-5, 3, 0.5f);
    rolling.body.velocity.x = 5;
    (void)yard_add(in, rolling);
    for (uint32_t tick = 0; tick < 60; tick++) {
        require(step_for_impact(in).speed < TN_LEAST_IMPACT_SPEED, "resting or rolling is a hit");
    }
    yard_set_velocity(in, crate, tn_vec(0, 0, -3), tn_vec(0, 0, 0));
    const tn_touch_detail hit = step_for_impact(in);
    require(hit.a == crate->id, "a crate that is slammed on its floor has no impact");
    require_near("the impulse in N s", hit.impulse, 30, 2);
}

static void keep_detail(void *context, const tn_touch_detail *detail)
{
    detail_list *list = context;
    require(list->count < MOST_CONTACTS, "it visits over %u contacts of a crate", MOST_CONTACTS);
    list->items[list->count++] = *detail;
}

/* In newtons, on the body. */
static tn_vec3 force_from(const yard *in, const prop *body, tn_id other)
{
    detail_list list = {0};
    table_of(in)->contacts(table_of(in), body->id, keep_detail, &list);
    tn_vec3 force = {0, 0, 0};
    for (const tn_touch_detail *each = list.items; each != list.items + list.count; each++) {
        require(each->a == body->id || each->b == body->id, "it visits another body's contact");
        if (each->a == other || each->b == other) {
            force =
                tn_add_scaled(force, each->force, (each->b == other ? 1.0f : -1.0f) / in->metre);
        }
    }
    return force;
}

static void contacts_have_forces(rig *on)
{
    yard *in = yard_on_ground(on);
    skip_unless(table_of(in)->contacts, "it tells no forces");
    in->step.sleep = 1;
    const prop *lower = yard_add(in, crate_at(0, 0, 0.5f)),
               *upper = yard_add(in, crate_at(0, 0, 1.5f));
    design plan = design_of(TN_BODY_DYNAMIC, tn_shape_box(1, 1, 0.2f), -8, 3, 0.1f);
    plan.body.velocity.x = 6;
    const prop *puck = yard_add(in, plan);
    yard_step(in, 25);
    require_vec_near("the force in N on what slides", force_from(in, puck, TN_ID_WORLD),
                     tn_vec(yard_drags(in) ? 0.0f : -50.0f, 0, 100), 5);
    for (int round = 0; round < 2; round++) {
        now_trying("a stack of two crates %s",
                   round ? "that has had time to fall asleep" : "that is awake");
        require_near("the floor's force in N", force_from(in, lower, TN_ID_WORLD).z, 200, 10);
        require_near("the upper's force on the lower", force_from(in, lower, upper->id).z, -100, 5);
        require_near("the lower's force on the upper", force_from(in, upper, lower->id).z, 100, 5);
        yard_step(in, 240);
    }
}

static const check checks[] = {
    {"an impact has the impulse that it took", .run = impacts_have_impulses},
    {"an impact names shapes and materials", .run = impacts_name_what_met},
    {"a standing touch reports a hit", .run = standing_touches_are_hit},
    {"a contact has its force", .run = contacts_have_forces},
};

const suite impact_suite = {"contacts", checks, TN_COUNT(checks), TN_SOLVER_CONTACTS};
