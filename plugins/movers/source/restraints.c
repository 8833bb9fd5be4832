/* Limited movement and slides, as Momentum Mod's triggers impose them. */
#include "player.h"

#define HOP_DELAY_SECONDS 0.225f /* 15 ticks of that game */

void apply_restraints(player *p)
{
    if (!is_under(p, TN_MOVER_RESTRAINTS)) {
        p->memory.hop_delay = 0;
        return;
    }
    tn_command *command = &p->command;
    p->memory.hop_delay = is_under(p, TN_MOVER_NO_HOP) ? tn_max(p->memory.hop_delay - p->dt, 0) : 0;
    if (is_under(p, command->forward > 0 ? TN_MOVER_NO_FORWARD : TN_MOVER_NO_BACK)) {
        command->forward = 0;
    }
    if (is_under(p, command->side > 0 ? TN_MOVER_NO_RIGHT : TN_MOVER_NO_LEFT)) {
        command->side = 0;
    }
    if (is_under(p, TN_MOVER_NO_JUMP) || p->memory.hop_delay > 0) {
        command->buttons &= ~TN_BUTTON_JUMP;
    }
    command->buttons &= is_under(p, TN_MOVER_NO_DUCK) ? ~TN_BUTTON_DUCK : ~0u;
    command->buttons &= is_under(p, TN_MOVER_NO_WALK) ? ~TN_BUTTON_WALK : ~0u;
    if (is_under(p, TN_MOVER_WEIGHTLESS)) {
        p->gravity = tn_vec(0, 0, 0);
    }
}

/* A slider has ground only for the moment that a jump needs. */
bool may_stand(const player *p)
{
    return !is_under(p, TN_MOVER_SLIDES) || (is_under(p, TN_MOVER_SLIDE_JUMP) && wants_jump(p));
}

void delay_hop(player *p)
{
    if (is_under(p, TN_MOVER_NO_HOP)) {
        p->memory.hop_delay = HOP_DELAY_SECONDS;
        p->command.buttons &= ~TN_BUTTON_JUMP;
    }
}

void cling_to_floor(player *p)
{
    if (!is_under(p, TN_MOVER_CLINGS)) {
        return;
    }
    tn_mover_state *state = p->state;
    const float reach = p->settings->hull_height + tn_length(state->velocity) * p->dt;
    const tn_trace_hit below = tn_sweep(&p->walker, state->position, tn_vec(0, 0, -reach));
    if (below.fraction < 1 && below.normal.z > 0) {
        state->position = below.position;
        state->velocity =
            tn_add_scaled(state->velocity, below.normal, -tn_dot(state->velocity, below.normal));
    }
}
