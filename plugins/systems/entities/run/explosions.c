/* Source's env_physexplosion. Unlike tn_bodies.explode, it gives a prop the same impulse whatever
 * its size, and reaches through walls unless it is told not to. */
#include "run.h"

#define INCHES_A_DAMAGE 2.5f    /* of distance, for each point less */
#define IMPULSE_A_DAMAGE 300.0f /* kg in/s */
#define MOST_IMPULSE 30000.0f
#define SPEED_A_DAMAGE 2.0f /* in/s, of a player who is thrown */
#define FADING_SHARE 0.25f  /* of the radius, over which that fades */

static bool is_in_reach(const entities *all, const thing *item, tn_vec3 origin,
                        const tn_object *victim)
{
    const char *only = tn_entity_value(item->record, "targetentityname");
    const float reach =
        item->figures[0] > 0 ? item->figures[0] : item->damage * INCHES_A_DAMAGE * all->host->inch;
    const tn_vec3 nearest = tn_vec_min(tn_vec_max(origin, victim->bounds.min), victim->bounds.max);
    const bool is_near = tn_length(tn_sub(nearest, origin)) <= reach;
    if (!only || !*only) {
        return is_near;
    }
    return compare_to_pattern(word_for(all, victim->id, false), span_of(only)) == 0 ||
           (is_near && compare_to_pattern(word_for(all, victim->id, true), span_of(only)) == 0);
}

static bool is_shielded(const entities *all, const thing *item, tn_vec3 origin, tn_vec3 spot,
                        tn_id victim)
{
    const tn_vec3 from = tn_add(origin, tn_limit(tn_sub(spot, origin), item->figures[1]));
    return (item->manners & NEEDS_SIGHT) &&
           first_in_sight(all, from, spot, TN_CONTENTS_SOLID, victim);
}

static void throw_player(entities *all, thing *item, player *who, tn_vec3 way)
{
    const float radius = item->figures[0];
    const float share =
        radius > 0 ? tn_clamp((radius - tn_length(way)) / (FADING_SHARE * radius), 0, 1) : 1;
    const float speed = share * item->damage * SPEED_A_DAMAGE * all->host->inch;
    const tn_vec3 push = tn_scale(tn_normalize(way), speed);
    boost(who, who->is_boosted ? tn_add(who->boost, push) : push);
    fire(all, item, OUTPUT_FIRED, TN_ID_NONE);
}

static void harm_thing(entities *all, thing *victim, float damage, tn_id activator)
{
    shoot_prop(all, victim, activator);
    fire(all, victim, OUTPUT_SHOT, activator);
    if ((victim->traits & BREAKS) && (victim->traits & ON_SHOT)) {
        change_health(all, victim, INPUT_SUBTRACT, activator, damage);
    }
}

static void blast(entities *all, thing *item, tn_vec3 origin, const tn_object *victim,
                  tn_id activator)
{
    const float inch = all->host->inch;
    player *who = player_of(all, victim->id);
    const tn_actor_state actor = tn_actor_read(all->actors, victim->id);
    const tn_vec3 spot = who ? tn_actor_eye(&actor) : tn_bounds_centre(victim->bounds);
    const tn_vec3 source =
        tn_vec(origin.x, origin.y, item->manners & THROWS_LEVEL ? spot.z : origin.z);
    const tn_vec3 way = tn_sub(spot, source);
    if ((item->figures[0] > 0 && tn_length(way) > item->figures[0]) ||
        is_shielded(all, item, origin, spot, victim->id)) {
        return;
    }
    const float damage = tn_max(item->damage - tn_length(way) / (INCHES_A_DAMAGE * inch), 1);
    thing *struck = thing_behind(all, victim->id);
    if (who && (item->manners & THROWS_ACTORS)) {
        throw_player(all, item, who, tn_sub(spot, origin));
    } else if (who && !(item->manners & HARMLESS)) {
        hurt(all, who, damage, TN_ID_NONE, "explosion");
    } else if (struck && !(item->manners & HARMLESS)) {
        harm_thing(all, struck, damage, activator);
    } else if (struck) {
        wake_prop(all, struck);
    }
    const float impulse = tn_min(damage * IMPULSE_A_DAMAGE, MOST_IMPULSE) * inch;
    all->bodies->add_impulse(all->bodies, victim->id, tn_scale(tn_normalize(way), impulse), source);
}

void explode(entities *all, thing *item, tn_id activator)
{
    const tn_vec3 origin = pose_of(all, item).position;
    for (tn_id id = TN_ID_NONE; (id = all->bodies->next(all->bodies, id));) {
        const tn_object victim = tn_body_read(all->bodies, id);
        const thing *known = thing_behind(all, id);
        const bool feels = victim.kind == TN_BODY_DYNAMIC || victim.kind == TN_BODY_ACTOR ||
                           (known && (known->kind == KIND_PROP || (known->traits & BREAKS)));
        if (feels && is_in_reach(all, item, origin, &victim)) {
            blast(all, item, origin, &victim, activator);
        }
    }
}
