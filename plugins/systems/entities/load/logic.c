/* Reading what has no place in space: relays, counters, timers and filters. */
#include "load.h"

#define QUAKE2_TIMER_DELAY 1.0f /* seconds */

bool is_for_an_absent_team(loader *load, const thing *item)
{
    enum {
        RED_ONLY = 1,
        BLUE_ONLY = 2
    };
    return load->game == TN_GAME_QUAKE3 && key_flag(load, item, RED_ONLY | BLUE_ONLY) &&
           load->mode != MODE_TEAM && load->mode != MODE_CTF;
}

void make_bodiless(loader *load, thing *item, thing_kind kind)
{
    item->kind = kind;
    item->has_shape = false;
    item->now.flags |= trait_if(key_is_on(load, item, "startdisabled"), IS_OFF);
}

void read_relay(loader *load, thing *item)
{
    enum {
        ONCE_IN_SOURCE = 1,
        RANDOM_IN_QUAKE3 = 4
    };
    make_bodiless(load, item, KIND_RELAY);
    if (is_class(item, "target_delay")) {
        item->traits |= RESTARTS;
        return;
    }
    item->traits |= trait_if(in_source(load) && key_flag(load, item, ONCE_IN_SOURCE), ONCE) |
                    trait_if(load->game == TN_GAME_QUAKE3 && key_flag(load, item, RANDOM_IN_QUAKE3),
                             TAKES_TURNS);
    item->now.flags |= trait_if(is_for_an_absent_team(load, item), IS_SPENT);
}

/* Nobody carries keys, so everybody is taken to have them. */
void read_key_lock(loader *load, thing *item)
{
    make_bodiless(load, item, KIND_RELAY);
    item->traits |= ONCE;
}

void read_counter(loader *load, thing *item)
{
    make_bodiless(load, item, KIND_RELAY);
    item->traits |= ONCE;
    item->uses_needed = (uint32_t)tn_max(key_nonzero(load, item, "count", 2), 1);
}

/* Quake II's waits only as long as its "delay" falls short. */
void read_starter(loader *load, thing *item)
{
    const float own = load->game == TN_GAME_QUAKE2 ? key_number(load, item, "delay", 0) : 0;
    make_bodiless(load, item, KIND_TIMER);
    item->traits |= ONCE;
    item->now.timer = ticks_in(load->all, load->rules->start_delay - own);
}

/* One that is meant to be random keeps to its average. */
void read_timer(loader *load, thing *item)
{
    enum {
        START_ON = 1,
        OSCILLATES = 1
    };
    make_bodiless(load, item, KIND_TIMER);
    item->traits |= TOGGLES;
    if (in_source(load)) {
        const float bounds = key_number(load, item, "lowerrandombound", 0) +
                             key_number(load, item, "upperrandombound", 0);
        item->wait = key_is_on(load, item, "userandomtime")
                         ? bounds / 2
                         : key_number(load, item, "refiretime", 1);
        item->traits |= trait_if(key_flag(load, item, OSCILLATES), TAKES_TURNS);
        item->now.timer = ticks_in(load->all, item->wait);
        return;
    }
    item->wait = key_nonzero(load, item, "wait", 1);
    item->fires_at_once = true;
    item->now.flags |= trait_if(!key_flag(load, item, START_ON), IS_OFF);
    if (load->game == TN_GAME_QUAKE2) {
        const float pause =
            key_number(load, item, "pausetime", 0) + key_number(load, item, "delay", 0);
        item->now.timer = ticks_in(load->all, QUAKE2_TIMER_DELAY + pause + item->wait);
    }
}

static void read_velocity_filter(loader *load, thing *item)
{
    filter *sieve = &item->sieve;
    tn_vec3 limits = key_point(load, item, "velocityvector");
    tn_vec3 axes = key_vector(load, item, "velocityaxes");
    sieve->test = key_is_on(load, item, "mode") ? FILTER_VELOCITY : FILTER_SPEEDS;
    sieve->below = key_number(load, item, "above", 1) == 0;
    sieve->ignores_sign = sieve->test == FILTER_SPEEDS || key_is_on(load, item, "ignoresign");
    if (sieve->test == FILTER_SPEEDS) {
        limits = tn_scale(tn_vec(key_number(load, item, "horizontalvelocity", 1000), 0,
                                 key_number(load, item, "verticalvelocity", 500)),
                          load->unit);
        axes = tn_vec(key_is_on(load, item, "enablehorizontal"), 0,
                      key_is_on(load, item, "enablevertical"));
    }
    sieve->threshold =
        tn_vec(axes.x != 0 ? limits.x : tn_unset(), axes.y != 0 ? limits.y : tn_unset(),
               axes.z != 0 ? limits.z : tn_unset());
}

/* Hammer may write the words of a choice in place of its number. */
void read_filter(loader *load, thing *item)
{
    const char *negated = key_text(item, "negated");
    filter *sieve = &item->sieve;
    make_bodiless(load, item, KIND_FILTER);
    sieve->negated = negated && numbers_in(span_of(negated)).x != 0;
    if (is_class(item, "filter_multi")) {
        sieve->test = key_is_on(load, item, "filtertype") ? FILTER_ANY : FILTER_ALL;
    } else if (is_class(item, "filter_momentum_velocity")) {
        read_velocity_filter(load, item);
    } else if (is_class(item, "filter_momentum_progress")) {
        sieve->test = FILTER_PROGRESS;
        item->factor = key_number(load, item, "progress_check", 0);
    } else if (is_class(item, "filter_activator_mass_greater")) {
        sieve->test = FILTER_HEAVIER;
        item->mass = key_number(load, item, "filtermass", 0);
    } else {
        sieve->test = is_class(item, "filter_activator_name") ? FILTER_NAME : FILTER_CLASS;
        sieve->pattern = key_text(item, sieve->test == FILTER_NAME ? "filtername" : "filterclass");
    }
}

/* One that needs teams or weapons is taken to admit everybody. */
static uint32_t key_filter(const loader *load, const thing *item, const char *key)
{
    const uint32_t found = key_thing(load, item, key);
    return found != NO_THING && load->all->things.items[found].kind == KIND_FILTER ? found
                                                                                   : NO_THING;
}

void link_filter(loader *load, thing *item)
{
    static const char *const keys[MOST_SUBFILTERS] = {"filter01", "filter02", "filter03",
                                                      "filter04", "filter05"};
    if ((is_volume(item) && item->kind != KIND_GRAVITY) || (item->manners & STOPS_ONLY_PROPS)) {
        item->filter = key_filter(load, item, "filtername");
    }
    for (uint32_t i = 0; item->kind == KIND_FILTER && i < MOST_SUBFILTERS; i++) {
        item->sieve.parts[i] = key_filter(load, item, keys[i]);
    }
}
