/* What Source's connections can do to an actor. Surf and bhop maps are built on these. */
#include "run.h"

#define MOST_GRAVITY_FACTOR 1000.0f

/* As in Source, 0 is the usual gravity. */
void scale_gravity(const entities *all, tn_id actor, float factor)
{
    tn_actor_state state = tn_actor_read(all->actors, actor);
    const float held = tn_clamp(factor, -MOST_GRAVITY_FACTOR, MOST_GRAVITY_FACTOR);
    if (state.gravity_scale != held) {
        state.gravity_scale = held;
        all->actors->set_state(all->actors, actor, &state);
    }
}

static void set_health(entities *all, player *who, float health)
{
    who->harm = all->settings->health - health;
    if (health <= 0) {
        kill_player(all, who, TN_ID_NONE, "hurt");
    }
}

static void set_key(entities *all, player *who, citation source)
{
    span value = parameter_of(all, source);
    const settable_key key = key_named(span_take_word(&value));
    const tn_vec3 numbers = numbers_in(value), native = tn_scale(numbers, all->host->inch);
    switch (key) {
    case KEY_BASE_VELOCITY:
        boost(who, native);
        break;
    case KEY_VELOCITY:
        tn_body_set_velocity(all->bodies, who->id, native);
        break;
    case KEY_ORIGIN:
        put_down(all, who->id, in_scene(all, native), tn_body_velocity(all->bodies, who->id));
        break;
    case KEY_GRAVITY:
        scale_gravity(all, who->id, numbers.x);
        break;
    case KEY_HEALTH:
        set_health(all, who, numbers.x);
        break;
    case KEY_NAME:
        who->name = source;
        break;
    case KEY_CLASS:
        who->class_name = source;
        break;
    default:
        break;
    }
}

void tell_player(entities *all, player *who, const message *sent)
{
    if (sent->effect == INPUT_SET_KEY) {
        set_key(all, who, sent->from);
    } else if (sent->effect == INPUT_SET_HEALTH) {
        set_health(all, who, sent->amount);
    }
}
