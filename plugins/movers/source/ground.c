/* Finding the ground, landing on it and leaving it. */
#include "player.h"

/* What the caller has done to the state since the last tick. A teleport takes the ground away, and
 * goes further than any platform carries in a tick. */
void notice_kick_and_teleport(player *p)
{
    const tn_mover_state *state = p->state;
    memory *known = &p->memory;
    if (state->velocity.z > tn_max(known->rise, 0) + TN_LEAVING_INCHES_A_SECOND * p->walker.inch) {
        known->jumping = true;
        known->jumped_from = state->position.z;
    }
    if (p->settings->teleport_skid > 0 && known->ground_known && !on_ground(p) &&
        tn_length(tn_sub(state->position, known->looked_from)) > p->settings->hull_width) {
        known->skid = p->settings->teleport_skid;
    }
}

float ground_grip(const player *p)
{
    return p->memory.skid > 0 ? 0 : tn_move_grip(p->request);
}

/* Climbing, swimming and a weak jump start too slowly to get out of the ground probe's reach in one
 * tick. */
static bool is_lifting_off(const player *p)
{
    if (p->on_ladder) {
        return wish_to_climb(p).direction.z > 0;
    }
    if (p->state->water_level >= TN_WATER_WAIST) {
        const bool can_jump = p->state->water_level == TN_WATER_WAIST && wants_jump(p);
        return !can_jump && (p->command.up > 0 || pressing(p, TN_BUTTON_JUMP));
    }
    const float reach = p->settings->ground_probe + 2 * TN_SKIN_INCHES * p->walker.inch;
    return p->memory.jumping && p->state->velocity.z > 0 &&
           fabsf(p->state->position.z - p->memory.jumped_from) < reach;
}

static bool is_rising(const player *p)
{
    return p->state->velocity.z > p->settings->lift_off_speed;
}

/* The last tick ended by looking for ground. That stands unless the player has been moved or
 * thrown since, or stands on something that can move. */
bool ground_is_known(const player *p)
{
    return p->memory.ground_known && tn_vec_equal(p->memory.looked_from, p->state->position) &&
           (!on_ground(p) || (p->state->ground == TN_ID_WORLD && !is_rising(p))) &&
           !is_lifting_off(p) && !is_under(p, TN_MOVER_SLIDES);
}

static void report_landing(player *p)
{
    const source_settings *settings = p->settings;
    const float excess = p->fall_speed - settings->safe_fall_speed;
    const float range = settings->fatal_fall_speed - settings->safe_fall_speed;
    p->result->flags |= TN_MOVE_LANDED;
    p->result->landing_speed = p->fall_speed;
    if (excess > 0) {
        p->result->fall_damage = range > 0 ? 100 * excess / range : 100;
    }
}

void settle_on(player *p, const tn_ground *ground)
{
    tn_mover_state *state = p->state;
    if (!may_stand(p)) {
        return;
    }
    if (!on_ground(p)) {
        /* Whether a fall ends in the probe or in a collision depends on where in the tick it comes,
         * and only the collision turns the velocity. */
        if (p->settings->slope_fix) {
            state->velocity = tn_clip_to_planes(state->velocity, &ground->normal, 1);
            if (is_rising(p)) {
                return;
            }
        }
        const bool placed_here = !p->memory.ground_known && p->fall_speed == 0;
        if (!placed_here && !p->on_ladder && state->water_level < TN_WATER_WAIST) {
            report_landing(p);
            delay_hop(p);
        }
    }
    tn_stand_on(ground, state);
    p->memory.jumping = false;
    state->velocity.z = 0;
}

void categorize_position(player *p)
{
    if (is_rising(p) || is_lifting_off(p) || !may_stand(p)) {
        tn_leave_ground(p->state);
        return;
    }
    const tn_ground ground =
        tn_find_ground(&p->walker, p->state->position, p->settings->ground_probe);
    /* A gully holds whoever would otherwise hang in it, and lets a surfer pass. */
    const bool surfing = ground.kind == TN_GROUND_GULLY && !on_ground(p) &&
                         tn_length(p->state->velocity) > p->settings->stop_speed;
    if (tn_ground_holds(&ground) && !surfing) {
        settle_on(p, &ground);
    } else {
        tn_leave_ground(p->state);
    }
}
