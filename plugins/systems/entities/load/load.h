/* Translating a level's entities into things. Keys, flags and defaults are those of id Software's
 * and Valve's games, as their editors' entity definitions give them. */
#ifndef ENTITIES_LOAD_H
#define ENTITIES_LOAD_H

#include "../connection.h"
#include "common/io/phy.h"

/* Reads every world of the scene and makes the bodies. A failure is left in `all->status`. */
void load_levels(entities *all);

/* games.c: the figures in which the games differ, in inches and seconds. */
typedef struct game_rules {
    const char *name;
    float padding; /* by which the game takes a brush model to be larger, each side */
    float door_speed, door_wait, door_lip;
    float button_wait;
    float lift_speed, lift_wait, lift_inset;
    float trigger_wait;
    float hurt_interval;
    float arrival_height; /* of the feet above a teleporter's destination */
    float arrival_speed;
    float start_delay; /* of what fires once by itself */
    burn lava, slime;
} game_rules;

const game_rules *rules_of(uint32_t game);

typedef struct skipped {
    const char *reason;
    span what;
    uint32_t count;
} skipped;

typedef struct model {
    const char *name;
    span stem; /* the name without its extension */
    bool found;
    bool is_jointed;
    tn_bounds bounds; /* in inches */
    float mass;       /* or unset */
    /* Its convex pieces, if it has any, are a group of the level or are from a file. */
    uint32_t group;
    phy_model file;
    /* As the last prop had them. */
    const tn_shape *parts;
    uint32_t part_count;
    float parts_scale;
} model;

typedef struct named_thing {
    const char *name;
    uint32_t number;
} named_thing;

/* Once sorted, by name and then by number. */
typedef ARRAY(named_thing) name_list;

typedef struct name_range {
    uint32_t first, end;
} name_range;

typedef struct loader {
    entities *all;
    const tn_world *world;
    const tn_geometry *level;
    uint32_t game;
    const game_rules *rules;
    uint32_t mode;
    float unit;          /* native length a unit of the file */
    uint32_t first, end; /* this level's things */
    bool is_on_a_copy;   /* of which all has been reported for the original */
    uint32_t warnings;
    name_list names, classes;
    ARRAY(skipped) skips;
    ARRAY(model) models;
    bool has_asked_for_models;
} loader;

/* keys.c: an entity's fields, in any letter case. A number that is not one is warned about. */
const char *key_text(const thing *item, const char *key); /* NULL when missing or empty */
/* Of "Case01" to "Case16" and the like; `index` counts from 0. */
const char *key_numbered(const thing *item, const char *stem, uint32_t index);
float key_number(loader *load, const thing *item, const char *key, float fallback);
/* The Quake games cannot tell a zero from a missing key. */
float key_nonzero(loader *load, const thing *item, const char *key, float fallback);
bool key_is_on(loader *load, const thing *item, const char *key);
tn_vec3 key_point(loader *load, const thing *item, const char *key); /* in native length */
tn_vec3 key_vector(loader *load, const thing *item, const char *key);
bool key_flag(loader *load, const thing *item, uint32_t spawn_flag);
tn_quat key_rotation(loader *load, const thing *item);
/* From `source_key` in Source, and from the angles elsewhere. */
tn_vec3 key_direction(loader *load, const thing *item, const char *source_key);

/* names.c; see compare_to_pattern. */
void sort_names(name_list *names);
/* Fills loader.names and loader.classes, and links namesakes. */
void index_names(loader *load);
name_range find_names(const name_list *names, span pattern);
/* The first of this level's things with the name that the key holds, or NO_THING. For a copy of
 * a template's member, one of the same copy comes first. */
uint32_t key_thing(const loader *load, const thing *item, const char *key);

static inline uint32_t trait_if(bool wanted, uint32_t traits)
{
    return wanted ? traits : 0;
}

static inline bool is_class(const thing *item, const char *pattern)
{
    return name_matches(item->class_name, span_of(pattern));
}

static inline bool in_source(const loader *load)
{
    return load->game == TN_GAME_SOURCE;
}

/* If only as a plain wall or a plain sensor. */
static inline bool ran_in_format_1(const thing *item)
{
    const bool had_brushes = item->record->group && !is_class(item, "func_water*") &&
                             !(item->manners & STOPS_ONLY_PROPS);
    return !item->copy && (item->format_1 != FORMAT_1_OTHER || had_brushes);
}

/* copies.c: appends the further copies of all templates' members, as things that are yet unread. */
void copy_members(loader *load);

/* load.c: `all->things` must have room. */
thing *add_thing(loader *load, const tn_entity *record);

/* spawns.c: once all things have their bodies. */
void dig_out(const entities *all, tn_id actor);

/* report.c */
TN_PRINTF(3, 4) void warn_about(loader *load, const thing *item, const char *format, ...);
void count_skipped(loader *load, span what, const char *reason);
void skip_thing(loader *load, thing *item, const char *reason);
void report_level(const loader *load);

/* classes.c: gives a thing its kind and all that needs no other thing. */
void read_class(loader *load, thing *item);
/* Makes the thing's origin its body's, so that it turns about it. */
void hinge_at_origin(loader *load, thing *item);

typedef void class_reader(loader *load, thing *item);

/* doors.c */
class_reader read_door, read_rotating_door, read_prop_door, read_secret_door, read_slider;
class_reader read_lift, read_button, read_rotating_button, read_water;

/* machines.c */
class_reader read_train, read_track_train, read_corner, read_rotator, read_bobber, read_pendulum;
void put_on_path(loader *load, thing *train);
void link_corner(loader *load, thing *corner);

/* props.c */
class_reader read_wall, read_breakable, read_conveyor, read_prop, read_scenery, read_physics_box;
class_reader read_prop_clip;
/* Gives the thing its model's shape; skips the thing and returns false when there is none. */
bool take_model(loader *load, thing *item);

/* models.c */
void list_packed_models(loader *load);
/* NULL when it cannot be read, which is reported once. */
model *find_model(loader *load, const thing *item, const char *name);

/* parts.c: gives a thing the solid pieces of a group or of a file as its own, scaled. */
void take_group_parts(loader *load, thing *item, uint32_t index, float scale, tn_vec3 offset);
void take_model_parts(loader *load, thing *item, model *source, float scale);
/* Memory that lasts as long as the system does, or NULL. */
void *keep_block(entities *all, uint64_t size);

/* triggers.c */
class_reader read_sensor, read_trigger, read_single_trigger, read_pickup, read_teleporter;
class_reader read_teleporter_pad, read_point_teleporter, read_relative_teleporter, read_push;
class_reader read_gravity, read_hazard, read_killer;
void read_volume(loader *load, thing *item, thing_kind kind);

/* momentum.c */
class_reader read_teleport_modes, read_momentum_teleporter, read_checkpoint_trigger;
class_reader read_momentum_push, read_speed_setter, read_catapult, read_speed_reverser;
class_reader read_slide_trigger, read_movement_limit, read_key_watcher, read_zone;

/* logic.c */
class_reader read_relay, read_key_lock, read_counter, read_starter, read_timer, read_filter;
/* In Quake III, flags keep a trigger or a relay for the red or the blue team. */
bool is_for_an_absent_team(loader *load, const thing *item);
void make_bodiless(loader *load, thing *item, thing_kind kind);
void link_filter(loader *load, thing *item);

/* values.c: Source's logic_ and math_ entities, and their kin. */
class_reader read_value_counter, read_remap, read_compare, read_branch, read_listener, read_case;
class_reader read_proxy, read_instance, read_template, read_speed_modifier, read_collision_pair;
class_reader read_place, read_explosion;
void link_logic(loader *load, thing *item);
/* Once all have their bodies. */
void start_logic(loader *load, thing *item);

/* forces.c */
class_reader read_motor, read_thruster, read_torque, read_upright, read_pulley;
void link_force(loader *load, thing *item);

/* joints.c */
class_reader read_weld, read_ball_socket, read_hinge, read_slide_joint, read_rope, read_spring;
class_reader read_ragdoll_joint;
void link_joint(loader *load, thing *item);
void take_joint_plan(loader *load, thing *item, joint_plan planned);
/* A breaking limit, from pounds; `arm` is 1 for a force. */
float key_limit(loader *load, const thing *item, const char *key, float arm);
/* The solid thing that the key names, itself or by an anchor on it; or NO_THING. */
uint32_t key_body(const loader *load, const thing *item, const char *key);

/* teams.c: joins doors into teams and gives those that open by themselves a field. */
void form_teams(loader *load);

/* wiring.c: all that a thing says about others. */
void link_parents(loader *load);
void connect_thing(loader *load, thing *item);
/* False once there is no room for more. */
bool add_wire(loader *load, thing *from, wire link);
/* One to each running thing that matches. Returns whether there was any. */
bool add_wires(loader *load, thing *from, const name_list *among, span pattern, wire link);

/* outputs.c: Source's connections. */
void add_connections(loader *load, thing *item);

#endif
