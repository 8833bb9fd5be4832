/* Reading what has no motion of its own: walls, conveyors, scenery, and props that the solver
 * moves. */
#include "load.h"

#define THINNEST_HALF_INCHES 0.5f /* so that a flat model, such as a sign, can be simulated */
#define CONVEYOR_SPEED 100.0f
#define HEAVIEST_BRUSHES 50000.0f /* kilograms, as in Source */
#define SPEED_A_HEALTH 100.0f     /* in/s at which a touch breaks what has a health of 1 */

static void read_source_wall(loader *load, thing *item)
{
    enum {
        STARTS_HIDDEN = 1
    };
    enum {
        NEVER_SOLID = 1,
        ALWAYS_SOLID = 2
    };
    const float solidity = key_number(load, item, "solidity", 0);
    const bool toggles = is_class(item, "func_wall_toggle");
    const bool hidden =
        toggles ? key_flag(load, item, STARTS_HIDDEN) : key_is_on(load, item, "startdisabled");
    item->has_shape = solidity != NEVER_SOLID;
    item->traits |= solidity == ALWAYS_SOLID ? STAYS_SOLID : trait_if(toggles, TOGGLES);
    item->now.flags |= trait_if(hidden && solidity != ALWAYS_SOLID, IS_OFF);
    if (is_class(item, "func_wall*")) {
        item->rest.rotation = tn_quat_identity();
    }
}

void read_wall(loader *load, thing *item)
{
    enum {
        APPEARS = 1,
        TOGGLE = 2,
        START_ON = 4
    };
    item->kind = KIND_WALL;
    if (in_source(load) || is_class(item, "func_wall_toggle")) {
        read_source_wall(load, item);
    } else if (load->game == TN_GAME_QUAKE2 && key_flag(load, item, APPEARS | TOGGLE | START_ON)) {
        item->traits |= trait_if(key_flag(load, item, TOGGLE | START_ON), TOGGLES);
        item->now.flags |= trait_if(!key_flag(load, item, START_ON), IS_OFF);
    }
}

void read_prop_clip(loader *load, thing *item)
{
    (void)load;
    item->kind = KIND_WALL;
    item->traits |= PASSES_ACTORS;
    item->manners |= STOPS_ONLY_PROPS;
}

static void read_explosive(loader *load, thing *item)
{
    enum {
        APPEARS = 1
    };
    const bool appears = key_flag(load, item, APPEARS);
    item->traits |= trait_if(appears || !item->name, ON_SHOT);
    item->now.flags |= trait_if(appears, IS_OFF);
    if (load->game == TN_GAME_QUAKE2 && load->mode != MODE_SINGLE) {
        skip_thing(load, item, "as not in this mode");
    }
}

/* There are no weapons, so one shot breaks whatever shots can break. A `speed` breaks it by a bump,
 * and a `wait` by being stood on. */
void read_breakable(loader *load, thing *item)
{
    enum {
        ONLY_BY_TRIGGER = 1,
        BY_TOUCH = 2,
        BY_PRESSURE = 4
    };
    item->kind = KIND_WALL;
    item->traits |= BREAKS;
    item->rest.rotation = tn_quat_identity();
    item->wait = FOREVER;
    item->health = key_number(load, item, "health", 1);
    if (!in_source(load)) {
        read_explosive(load, item);
    } else if (!key_flag(load, item, ONLY_BY_TRIGGER)) {
        item->traits |= trait_if(item->health != 0, ON_SHOT) |
                        trait_if(key_flag(load, item, BY_TOUCH | BY_PRESSURE), ON_TOUCH);
        item->speed =
            key_flag(load, item, BY_TOUCH) ? item->health * SPEED_A_HEALTH * load->unit : INFINITY;
        if (key_flag(load, item, BY_PRESSURE)) {
            item->wait = tn_max(key_number(load, item, "pressuredelay", 0), 0);
        }
    }
}

/* In Quake II it is the brushes' flags that carry, and the entity only switches their look. */
void read_conveyor(loader *load, thing *item)
{
    enum {
        NO_PUSH = 1,
        NOT_SOLID = 2
    };
    item->kind = KIND_WALL;
    if (load->game == TN_GAME_QUAKE2) {
        return;
    }
    item->rest.rotation = tn_quat_identity();
    item->has_shape = !key_flag(load, item, NOT_SOLID);
    if (!key_flag(load, item, NO_PUSH)) {
        item->kind = KIND_CONVEYOR;
        item->travel = key_direction(load, item, "movedir");
        item->now.speed = key_nonzero(load, item, "speed", CONVEYOR_SPEED) * load->unit;
    }
}

static void take_box_around(const loader *load, thing *item, tn_vec3 centre, tn_vec3 half)
{
    const float thinnest = THINNEST_HALF_INCHES * load->unit;
    item->has_shape = true;
    item->shape = tn_shape_of_kind(TN_SHAPE_BOX);
    item->shape.half = tn_vec_max(half, tn_vec(thinnest, thinnest, thinnest));
    item->shape.offset.position = centre;
}

bool take_model(loader *load, thing *item)
{
    const char *name = key_text(item, "model");
    model *found = name ? find_model(load, item, name) : NULL;
    if (!found) {
        skip_thing(load, item, "for want of a model");
        return false;
    }
    const float size =
        fabsf(key_nonzero(load, item, "modelscale", key_nonzero(load, item, "uniformscale", 1)));
    const float scale = size * load->unit;
    take_box_around(load, item, tn_scale(tn_bounds_centre(found->bounds), scale),
                    tn_scale(tn_bounds_half(found->bounds), scale));
    take_model_parts(load, item, found, size);
    item->bounds =
        tn_pose_bounds(item->rest, tn_bounds_around(item->shape.offset.position, item->shape.half));
    item->manners |= SHATTERS;
    item->mass = found->mass * fabsf(key_nonzero(load, item, "massscale", 1));
    return true;
}

/* Without a collision model it is solid only if it asks for a box, which stays upright. */
void read_scenery(loader *load, thing *item)
{
    enum {
        NOT_SOLID = 0,
        BY_BOX = 2,
        BY_PIECES = 6
    };
    enum {
        STARTS_PASSABLE = 256
    };
    const float solidity = key_number(load, item, "solid", BY_PIECES);
    item->kind = KIND_WALL;
    if (solidity != NOT_SOLID && !take_model(load, item)) {
        return;
    }
    if (solidity == BY_PIECES && is_class(item, "prop_dynamic*") &&
        find_model(load, item, key_text(item, "model"))->is_jointed) {
        warn_about(load, item, "it is left out, since an animation places the solids of \"%.128s\"",
                   key_text(item, "model"));
        item->part_count = 0;
    }
    if (solidity == BY_BOX) {
        item->part_count = 0;
        item->rest.rotation = tn_quat_identity();
        take_box_around(load, item, tn_sub(tn_bounds_centre(item->bounds), item->rest.position),
                        tn_bounds_half(item->bounds));
    } else if (item->part_count == 0) {
        skip_thing(load, item, "as not solid");
    }
    item->traits |= STAYS_SOLID;
    item->now.flags |= trait_if(key_flag(load, item, STARTS_PASSABLE), IS_OFF);
}

/* "overridescript" is keys and values, with commas between. */
static void read_mass_override(thing *item)
{
    const char *script = key_text(item, "overridescript");
    for (const char *at = script; at; at = strchr(at + 1, ',')) {
        const char *key = at + (*at == ',');
        if (span_begins(span_of(key), "mass,")) {
            const char *value = key + strlen("mass,");
            const float mass = numbers_in((span){value, (uint32_t)strcspn(value, ",")}).x;
            item->mass = mass > 0 ? mass : item->mass;
        }
    }
}

/* A class's spawn flags for each. */
typedef struct prop_flags {
    uint32_t asleep, anchored, debris, unheld, unbumped;
} prop_flags;

static void read_prop_manners(loader *load, thing *item, prop_flags flags)
{
    item->health = key_number(load, item, "health", 0);
    item->release = tn_max(key_number(load, item, "forcetoenablemotion", 0), 0) * load->unit;
    item->manners |= trait_if(key_is_on(load, item, "damagetoenablemotion"), FREED_BY_SHOT) |
                     trait_if(!key_flag(load, item, flags.unbumped), FREED_BY_BUMP);
    load->all->releases |= item->release > 0;
    const bool anchored = key_flag(load, item, flags.anchored) || (item->manners & FREED_BY_SHOT) ||
                          item->release > 0;
    item->kind = KIND_PROP;
    item->traits |= trait_if(anchored, ANCHORED) |
                    trait_if(key_flag(load, item, flags.debris), PASSES_ACTORS) |
                    trait_if(key_flag(load, item, flags.unheld), NO_PICKUP);
    item->now.flags |= trait_if(!anchored && key_flag(load, item, flags.asleep), IS_DOZING);
    read_mass_override(item);
}

void read_prop(loader *load, thing *item)
{
    enum {
        ASLEEP = 1,
        DEBRIS = 4,
        MOTION_DISABLED = 8,
        PREVENTS_PICKUP = 512,
        IGNORES_BUMPS = 1024
    };
    if (take_model(load, item)) {
        read_prop_manners(
            load, item,
            (prop_flags){ASLEEP, MOTION_DISABLED, DEBRIS, PREVENTS_PICKUP, IGNORES_BUMPS});
    }
}

/* Source goes by a material's surface property, which is in a file that does not come with a map.
 * The densities are its own, in kilograms a cubic metre. */
static float density_of_texture(const char *name)
{
    static const struct {
        const char *word;
        float density;
    } known[] = {{"wood", 700},   {"crate", 700},  {"plastic", 500},  {"metal", 2700},
                 {"glass", 2700}, {"brick", 2400}, {"concrete", 2400}};
    for (uint32_t i = 0; i < TN_COUNT(known); i++) {
        if (span_has(span_of(name), known[i].word)) {
            return known[i].density;
        }
    }
    return 2000;
}

/* As pyramids from one corner to the triangles of each face. */
static float volume_of(const tn_convex *convex)
{
    const tn_vec3 apex = convex->vertices[0];
    float sixfold = 0;
    for (uint32_t i = 0; i < convex->face_count; i++) {
        const uint32_t *corners = convex->indices + convex->faces[i].first;
        const tn_vec3 first = tn_sub(convex->vertices[corners[0]], apex);
        for (uint32_t j = 2; j < convex->faces[i].count; j++) {
            sixfold += tn_dot(first, tn_cross(tn_sub(convex->vertices[corners[j - 1]], apex),
                                              tn_sub(convex->vertices[corners[j]], apex)));
        }
    }
    return sixfold / 6;
}

static float mass_of_brushes(const loader *load, const tn_group *group)
{
    const float metre = load->all->host->metre;
    float mass = 0;
    for (uint32_t i = 0; i < group->piece_count; i++) {
        const tn_piece *piece = &group->pieces[i];
        mass += density_of_texture(load->level->materials[piece->materials[0]]) *
                volume_of(&piece->convex) / (metre * metre * metre);
    }
    return tn_min(mass, HEAVIEST_BRUSHES);
}

void read_physics_box(loader *load, thing *item)
{
    enum {
        ONLY_BY_TRIGGER = 1,
        ASLEEP = 0x1000,
        IGNORES_USE = 0x2000,
        DEBRIS = 0x4000,
        MOTION_DISABLED = 0x8000,
        NEVER_PICKED_UP = 0x200000,
        IGNORES_BUMPS = 0x800000
    };
    const uint32_t group = item->record->group;
    take_group_parts(load, item, group, 1, tn_negate(item->rest.position));
    if (item->part_count == 0) {
        item->kind = KIND_WALL;
        return;
    }
    take_box_around(load, item, tn_sub(tn_bounds_centre(item->bounds), item->rest.position),
                    tn_bounds_half(item->bounds));
    item->mass = mass_of_brushes(load, &load->level->groups[group]) *
                 fabsf(key_nonzero(load, item, "massscale", 1));
    read_prop_manners(load, item,
                      (prop_flags){ASLEEP, MOTION_DISABLED, DEBRIS, IGNORES_USE | NEVER_PICKED_UP,
                                   IGNORES_BUMPS});
    item->traits |=
        BREAKS | trait_if(key_is_on(load, item, "health") && !key_flag(load, item, ONLY_BY_TRIGGER),
                          ON_SHOT);
}
