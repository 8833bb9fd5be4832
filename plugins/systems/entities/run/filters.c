/* Source's filters, which say whom a trigger takes. */
#include "run.h"

/* Ends filters that hold each other. */
enum {
    MOST_NESTED = 5
};

/* The value in the parameter "key value". */
static span value_of(const entities *all, citation source)
{
    span parameter = parameter_of(all, source);
    (void)span_take_word(&parameter);
    return span_take_word(&parameter);
}

/* Until the level gives an actor a name or a class, it has the scene's name, and is a "player". */
span word_for(const entities *all, tn_id id, bool by_class)
{
    const player *who = player_of(all, id);
    const thing *prop = who ? NULL : thing_behind(all, id);
    if (prop) {
        return span_of(by_class ? prop->class_name : prop->name ? prop->name : "");
    }
    if (who && (by_class ? who->class_name : who->name).thing != NO_THING) {
        return value_of(all, by_class ? who->class_name : who->name);
    }
    const tn_object object = tn_body_read(all->bodies, id);
    return span_of(!by_class ? object.name : who ? "player" : object.tag);
}

static bool is_beyond(const filter *sieve, float speed, float threshold)
{
    const float value = sieve->ignores_sign ? fabsf(speed) : speed;
    return !tn_is_set(threshold) || (sieve->below ? value < threshold : value > threshold);
}

/* Momentum's take only players. Before any checkpoint, a player's progress is -1. */
static bool suits_player(const entities *all, const thing *item, const player *who)
{
    const filter *sieve = &item->sieve;
    if (sieve->test == FILTER_PROGRESS) {
        return (who->checkpoint == NO_THING ? -1 : all->things.items[who->checkpoint].factor) >=
               item->factor;
    }
    tn_vec3 velocity = tn_body_velocity(all->bodies, who->id);
    if (sieve->test == FILTER_SPEEDS) {
        velocity.x = tn_length(tn_vec(velocity.x, velocity.y, 0));
    }
    return is_beyond(sieve, velocity.x, sieve->threshold.x) &&
           is_beyond(sieve, velocity.y, sieve->threshold.y) &&
           is_beyond(sieve, velocity.z, sieve->threshold.z);
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MOST_NESTED */
static bool passes(const entities *all, const thing *item, tn_id id, uint32_t depth)
{
    const filter *sieve = &item->sieve;
    const span pattern = span_of(sieve->pattern ? sieve->pattern : "");
    bool matches = sieve->test == FILTER_ALL;
    if (sieve->test == FILTER_HEAVIER) {
        matches = tn_body_definition(all->bodies, id).mass > item->mass;
    } else if (sieve->test == FILTER_NAME && span_is(pattern, "!player")) {
        matches = player_of(all, id) != NULL;
    } else if (sieve->test == FILTER_NAME || sieve->test == FILTER_CLASS) {
        matches = compare_to_pattern(word_for(all, id, sieve->test == FILTER_CLASS), pattern) == 0;
    } else if (sieve->test < FILTER_ALL) {
        const player *who = player_of(all, id);
        matches = who && suits_player(all, item, who);
    } else {
        for (uint32_t i = 0; i < MOST_SUBFILTERS && depth < MOST_NESTED; i++) {
            if (sieve->parts[i] != NO_THING) {
                const bool part = passes(all, &all->things.items[sieve->parts[i]], id, depth + 1);
                matches = sieve->test == FILTER_ALL ? matches && part : matches || part;
            }
        }
    }
    return matches != sieve->negated;
}

bool passes_filter(const entities *all, uint32_t number, tn_id visitor)
{
    return number == NO_THING || (all->things.items[number].now.flags & IS_KILLED) ||
           passes(all, &all->things.items[number], visitor, 0);
}
