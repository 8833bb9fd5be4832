/* The hull, standing and ducked. */
#include "player.h"

static float height_of(const source_settings *settings, bool ducked)
{
    return ducked ? tn_min(settings->duck_height, settings->hull_height) : settings->hull_height;
}

static tn_hull hull_of(const source_settings *settings, bool ducked)
{
    const float half = settings->hull_width / 2;
    return tn_hull_box(tn_vec(-half, -half, 0), tn_vec(half, half, height_of(settings, ducked)));
}

void set_hull(const source_settings *settings, bool ducked, tn_mover_state *state)
{
    state->hull = hull_of(settings, ducked);
    state->eye_height = ducked ? settings->duck_eye_height : settings->eye_height;
}

/* The head comes down, except in the air, where it stays and the feet come up. */
void apply_duck(player *p)
{
    const source_settings *settings = p->settings;
    const bool ducks = pressing(p, TN_BUTTON_DUCK);
    if (ducks == (p->memory.ducked != 0)) {
        return;
    }
    tn_vec3 position = p->state->position;
    if (settings->crouch_jump && !on_ground(p) && !p->on_ladder && !is_under(p, TN_MOVER_SLIDES) &&
        p->state->water_level < TN_WATER_WAIST) {
        const float tuck =
            settings->tuck_share * (height_of(settings, false) - height_of(settings, true));
        position.z += ducks ? tuck : -tuck;
    }
    if (ducks ||
        tn_world_fits(p->walker.world, hull_of(settings, false), position, p->walker.contents)) {
        p->memory.ducked = ducks;
        p->state->position = position;
        set_hull(settings, ducks, p->state);
        p->walker.hull = p->state->hull;
    }
}
