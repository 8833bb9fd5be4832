/* Height fields, places far from the origin, and an origin that moves. */
#include <tenon/origin.h>

#include "yard.h"

#define FAR_METRES 100000.0f

/* A plateau 2 m over the floor, of two cells. The eastern one is a hole. */
static void height_fields_hold(rig *on)
{
    static const uint16_t samples[] = {1000, 1000, 1000, 1000, 1000, 1000};
    static const uint8_t cells[] = {0, 1};
    static const tn_cell_kind kinds[] = {{TN_CONTENTS_SOLID, 0}, {0, 0}};
    static const tn_sample_range range = {1000, 1000};
    yard *in = yard_in_space(on);
    const double metre = in->metre;
    in->field = (tn_height_field){.samples = samples,
                                  .cells = cells,
                                  .kinds = kinds,
                                  .ranges = &range,
                                  .columns = 3,
                                  .rows = 2,
                                  .kind_count = TN_COUNT(kinds),
                                  .spacing = {4 * metre, 4 * metre, metre / 1000},
                                  .origin = {-4 * metre, -2 * metre, metre},
                                  .rotation = tn_quat_identity()};
    in->level.geometry.height_fields = &in->field;
    in->level.geometry.height_field_count = 1;
    room_relist(&in->level);
    (void)yard_on_ground(on);
    const prop *held = yard_add(in, crate_at(-2, 0, 2.6f));
    const prop *dropped = yard_add(in, crate_at(2, 0, 2.6f));
    yard_step(in, 150);
    now_trying("a crate over a solid cell");
    require_at_rest(held, tn_vec(-2, 0, 2.5f));
    now_trying("a crate over a hole");
    require_at_rest(dropped, tn_vec(2, 0, 0.5f));
}

static void bodies_work_far_out(rig *on)
{
    yard *in = yard_in_space(on);
    in->step.gravity.z = -GRAVITY;
    (void)yard_add(in, slab_at(TN_BODY_FIXED, FAR_METRES, 0, 0));
    const prop *crate = yard_add(in, crate_at(FAR_METRES, 0, 0.6f));
    design plan = ball_at(FAR_METRES, 0, 5);
    plan.body.gravity_scale = 0;
    plan.body.velocity.x = 0.1f;
    const prop *drifter = yard_add(in, plan);
    yard_step(in, 120);
    now_trying("a crate on a fixed body, 100 km out");
    require_at_rest(crate, tn_vec(FAR_METRES, 0, 0.5f));
    now_trying("a ball that drifts there by less than a float's step a tick");
    require_near("its travel in metres", drifter->position.x - FAR_METRES, 0.2f, SLOP);
}

static const check checks[] = {
    {"a height field holds things, but for its holes", height_fields_hold, TN_CAN_HEIGHT_FIELDS,
     NULL},
    {"bodies work far from the origin", bodies_work_far_out, TN_CAN_FAR, NULL},
};

const suite landscape_suite = SUITE("solver", checks);

static void shifts_move_everything(rig *on)
{
    const tn_solver_origin *table = rig_table(on, TN_SOLVER_ORIGIN);
    require(table && TN_HAS(tn_solver_origin, table, place_world) && table->shift &&
                table->place_world,
            "its table is incomplete");
    yard *in = yard_on_ground(on);
    table->place_world(table, &in->level.world, &(tn_site){0, 0, 0});
    (void)yard_add(in, slab_at(TN_BODY_FIXED, 0, 5, 1));
    const prop *on_floor = yard_add(in, crate_at(0, 0, 0.5f));
    const prop *on_slab = yard_add(in, crate_at(0, 5, 1.5f));
    yard_step(in, 60);

    const tn_vec3 to = {100, -50, 3}, native = tn_scale(to, in->metre);
    table->shift(table, native);
    table->place_world(table, &in->level.world, &(tn_site){-native.x, -native.y, -native.z});
    const prop *newcomer = yard_add(in, crate_at(3 - to.x, -to.y, 0.6f - to.z));
    yard_step(in, 60);
    now_trying("a crate on a fixed body");
    require_at_rest(on_slab, tn_sub(tn_vec(0, 5, 1.5f), to));
    now_trying("a crate on the level");
    require_at_rest(on_floor, tn_sub(tn_vec(0, 0, 0.5f), to));
    require(yard_touching(in, on_floor->id, TN_ID_WORLD), "its touch has ended");
    now_trying("a crate that is put on the level afterwards");
    require_at_rest(newcomer, tn_sub(tn_vec(3, 0, 0.5f), to));
}

static const check origin_checks[] = {
    {"a shift moves bodies and worlds alike", .run = shifts_move_everything},
};

const suite origin_suite = {"origin", origin_checks, TN_COUNT(origin_checks), TN_SOLVER_ORIGIN};
