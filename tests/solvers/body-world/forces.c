/* The impulses of impacts, and the forces in contacts. */
#include "field.h"

/* The sum of the forces on a body from one other, in newtons. */
static tn_vec3 force_from(const field *in, tn_id id, tn_id other)
{
    tn_body_contact contacts[8];
    const uint32_t count = in->on.bodies->contacts(in->on.bodies, id, contacts, TN_COUNT(contacts));
    tn_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        sum = contacts[i].other == other ? tn_add(sum, contacts[i].force) : sum;
    }
    return metric(in, sum);
}

static tn_id add_crate(field *in, float x, float z, float mass)
{
    const tn_id id = field_cube(in, x, 0, z);
    field_set(in, id, mass, mass);
    return id;
}

/* Runs until such an event, and returns its impulse in newton seconds. */
static float impulse_of_next(field *in, const char *name, tn_id id)
{
    for (int tick = 0; tick < ticks_in(in, 2); tick++) {
        run_ticks(in, 1);
        const tn_event *event = tn_event_find(in->on.events, name, id);
        tn_impact impact;
        if (event && in->on.events->impact(in->on.events, event, &impact)) {
            return impact.impulse / in->metre;
        }
    }
    fail_msg("there was no %s", name);
    return 0;
}

FIELD_TEST(a_plate_bears_all_of_a_stack_and_of_a_pyramid, RATES)
{
    const tn_id plate = field_box(in, TN_BODY_FIXED, tn_vec(0, 0, -0.5f), tn_vec(4, 4, 1));
    const tn_id top = add_crate(in, 0, 2.5f, 100);
    const tn_id middle = add_crate(in, 0, 1.5f, 1);
    const tn_id left = add_crate(in, -0.6f, 0.5f, 10);
    const tn_id right = add_crate(in, 0.6f, 0.5f, 10);
    run_for(in, 0.5f);
    assert_vec_near(force_from(in, top, middle), tn_vec(0, 0, 981), 0.1);
    assert_vec_near(force_from(in, middle, top), tn_vec(0, 0, -981), 0.1);
    assert_vec_near(tn_add(force_from(in, plate, left), force_from(in, plate, right)),
                    tn_vec(0, 0, -121 * 9.81f), 0.1);
    in->on.bodies->remove(in->on.bodies, left);
    assert_int_equal(in->on.bodies->contacts(in->on.bodies, plate, NULL, 0), 1);
}

FIELD_TEST(a_push_is_balanced_by_the_ground_drag, RATES | GROUNDS)
{
    field_floor(in);
    field_build(in);
    const tn_id crate = add_crate(in, 0, 0.5f, 4);
    for (int tick = 0; tick < ticks_in(in, 2); tick++) {
        tn_body_push(in->on.bodies, crate, native(in, 30, 0, 0));
        run_ticks(in, 1);
    }
    assert_vec_near(force_from(in, crate, tn_body_read(in->on.bodies, crate).ground),
                    tn_vec(-30, 0, 4 * 9.81f), 0.05);
}

FIELD_TEST(an_impacts_impulse_goes_by_the_reduced_mass, RATES)
{
    set_gravity(in, 0);
    const tn_id heavy = add_crate(in, 0, 0, 10);
    const tn_id light = add_crate(in, 3, 0, 1);
    field_set(in, light, bounciness, 0.5f);
    set_velocity(in, heavy, 5, 0, 0);
    assert_near(impulse_of_next(in, TN_EVENT_COLLISION_STARTED, heavy), 10.0 / 11 * 5 * 1.5, 1e-3);
}

FIELD_TEST(a_kick_against_a_touched_wall_is_one_impact_and_pushing_on_is_none, RATES | GROUNDS)
{
    field_floor(in);
    field_block(in, tn_vec(2, -5, 0), tn_vec(3, 5, 3));
    field_build(in);
    const tn_id crate = add_crate(in, 1.4f, 0.5f, 2);
    field_set(in, crate, ground_drag, 0);
    set_velocity(in, crate, 1, 0, 0);
    run_for(in, 1);
    forget_events(in);
    set_velocity(in, crate, 4, 0, 0);
    assert_near(impulse_of_next(in, TN_EVENT_IMPACT, crate), 2 * 4, 1e-3);
    for (int tick = 0; tick < 50; tick++) {
        set_velocity(in, crate, 4, 0, 0);
        run_ticks(in, 1);
    }
    assert_int_equal(in->on.log_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        field_test(a_plate_bears_all_of_a_stack_and_of_a_pyramid),
        field_test(a_push_is_balanced_by_the_ground_drag),
        field_test(an_impacts_impulse_goes_by_the_reduced_mass),
        field_test(a_kick_against_a_touched_wall_is_one_impact_and_pushing_on_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
