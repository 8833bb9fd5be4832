/* Which reader each class of entity gets. */
#include "load.h"

/* The world has dealt with it, or it is only a place for others to point at. */
static void read_nothing(loader *load, thing *item)
{
    (void)load;
    (void)item;
}

static void read_unsimulated(loader *load, thing *item)
{
    skip_thing(load, item, "as not simulated");
}

static void read_unknown_solid(loader *load, thing *item)
{
    read_wall(load, item);
    count_skipped(load, span_of(item->class_name), "the behaviour of these, which are plain walls");
}

enum {
    ANYHOW = 0,
    WITH_BRUSHES = 1 << 0,
    SINCE_FORMAT_2 = 1 << 1, /* snapshots of format 1 know it as something else, or not at all */
};

/* The first match counts. */
static const struct {
    const char *pattern;
    class_reader *read;
    uint32_t flags;
} classes[] = {
    {"func_door", read_door, WITH_BRUSHES},
    {"func_door_rotating", read_rotating_door, WITH_BRUSHES},
    {"func_door_secret", read_secret_door, WITH_BRUSHES},
    {"prop_door_rotating", read_prop_door, ANYHOW},
    {"func_movelinear", read_slider, WITH_BRUSHES},
    {"func_water", read_water, WITH_BRUSHES | SINCE_FORMAT_2},
    {"func_water_analog", read_slider, WITH_BRUSHES | SINCE_FORMAT_2},
    {"func_plat", read_lift, WITH_BRUSHES},
    {"func_button", read_button, WITH_BRUSHES},
    {"func_rot_button", read_rotating_button, WITH_BRUSHES},

    {"func_train", read_train, WITH_BRUSHES},
    {"func_tracktrain", read_track_train, WITH_BRUSHES},
    {"path_corner", read_corner, ANYHOW},
    {"path_track", read_corner, ANYHOW},
    {"func_rotating", read_rotator, WITH_BRUSHES},
    {"func_bobbing", read_bobber, WITH_BRUSHES},
    {"func_pendulum", read_pendulum, WITH_BRUSHES},

    {"func_wall*", read_wall, WITH_BRUSHES},
    {"func_static", read_wall, WITH_BRUSHES},
    {"func_brush", read_wall, WITH_BRUSHES},
    {"func_lod", read_wall, WITH_BRUSHES},
    {"func_bossgate", read_wall, WITH_BRUSHES},
    {"func_clip_vphysics", read_prop_clip, WITH_BRUSHES | SINCE_FORMAT_2},
    {"func_breakable*", read_breakable, WITH_BRUSHES},
    {"func_explosive", read_breakable, WITH_BRUSHES},
    {"func_conveyor", read_conveyor, WITH_BRUSHES | SINCE_FORMAT_2},
    {"func_physbox*", read_physics_box, WITH_BRUSHES | SINCE_FORMAT_2},
    {"prop_physics*", read_prop, ANYHOW},
    {"prop_static", read_scenery, SINCE_FORMAT_2},
    {"prop_dynamic", read_scenery, SINCE_FORMAT_2},
    {"prop_dynamic_override", read_scenery, SINCE_FORMAT_2},

    {"phys_constraint", read_weld, SINCE_FORMAT_2},
    {"phys_ballsocket", read_ball_socket, SINCE_FORMAT_2},
    {"phys_hinge", read_hinge, SINCE_FORMAT_2},
    {"phys_slideconstraint", read_slide_joint, SINCE_FORMAT_2},
    {"phys_lengthconstraint", read_rope, SINCE_FORMAT_2},
    {"phys_ragdollconstraint", read_ragdoll_joint, SINCE_FORMAT_2},
    {"phys_spring", read_spring, SINCE_FORMAT_2},
    {"phys_pulleyconstraint", read_pulley, SINCE_FORMAT_2},
    {"phys_motor", read_motor, SINCE_FORMAT_2},
    {"phys_thruster", read_thruster, SINCE_FORMAT_2},
    {"phys_torque", read_torque, SINCE_FORMAT_2},
    {"phys_keepupright", read_upright, SINCE_FORMAT_2},
    {"env_physexplosion", read_explosion, SINCE_FORMAT_2},

    {"trigger_multiple", read_trigger, WITH_BRUSHES},
    {"trigger_once", read_single_trigger, WITH_BRUSHES},
    {"trigger_secret", read_single_trigger, WITH_BRUSHES},
    {"trigger_teleport", read_teleporter, WITH_BRUSHES},
    {"misc_teleporter", read_teleporter_pad, ANYHOW},
    {"target_teleporter", read_point_teleporter, ANYHOW},
    {"point_teleport", read_point_teleporter, ANYHOW},
    {"trigger_teleport_relative", read_relative_teleporter, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_gravity", read_gravity, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_push", read_push, WITH_BRUSHES},
    {"target_push", read_push, ANYHOW},
    {"trigger_hurt", read_hazard, WITH_BRUSHES},
    {"target_kill", read_killer, ANYHOW},
    {"item_*", read_pickup, ANYHOW},
    {"weapon_*", read_pickup, ANYHOW},
    {"key_*", read_pickup, ANYHOW},

    {"trigger_momentum_teleport", read_momentum_teleporter, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_teleport_progress", read_checkpoint_trigger, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_progress", read_checkpoint_trigger, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_multihop", read_checkpoint_trigger, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_onehop", read_checkpoint_trigger, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_resetonehop", read_checkpoint_trigger, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_push", read_momentum_push, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_setspeed", read_speed_setter, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_catapult", read_catapult, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_catapult", read_catapult, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_reversespeed", read_speed_reverser, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_slide", read_slide_trigger, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_limitmovement", read_movement_limit, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_userinput", read_key_watcher, WITH_BRUSHES | SINCE_FORMAT_2},
    {"trigger_momentum_timer_*", read_zone, WITH_BRUSHES | SINCE_FORMAT_2},

    {"trigger_relay", read_relay, ANYHOW},
    {"target_relay", read_relay, ANYHOW},
    {"target_delay", read_relay, ANYHOW},
    {"logic_relay", read_relay, ANYHOW},
    {"trigger_key", read_key_lock, SINCE_FORMAT_2},
    {"trigger_counter", read_counter, ANYHOW},
    {"trigger_always", read_starter, ANYHOW},
    {"logic_auto", read_starter, ANYHOW},
    {"func_timer", read_timer, ANYHOW},
    {"logic_timer", read_timer, ANYHOW},
    {"filter_activator_name", read_filter, SINCE_FORMAT_2},
    {"filter_activator_class", read_filter, SINCE_FORMAT_2},
    {"filter_activator_mass_greater", read_filter, SINCE_FORMAT_2},
    {"filter_multi", read_filter, SINCE_FORMAT_2},
    {"filter_momentum_progress", read_filter, SINCE_FORMAT_2},
    {"filter_momentum_velocity", read_filter, SINCE_FORMAT_2},
    {"math_counter", read_value_counter, SINCE_FORMAT_2},
    {"math_remap", read_remap, SINCE_FORMAT_2},
    {"logic_compare", read_compare, SINCE_FORMAT_2},
    {"logic_branch", read_branch, SINCE_FORMAT_2},
    {"logic_branch_listener", read_listener, SINCE_FORMAT_2},
    {"logic_case", read_case, SINCE_FORMAT_2},
    {"logic_collision_pair", read_collision_pair, SINCE_FORMAT_2},
    {"point_template", read_template, SINCE_FORMAT_2},
    {"player_speedmod", read_speed_modifier, SINCE_FORMAT_2},
    {"func_instance_io_proxy", read_proxy, SINCE_FORMAT_2},
    {"func_instance", read_instance, SINCE_FORMAT_2},
    {"info_teleport_destination", read_place, SINCE_FORMAT_2},
    {"info_target", read_place, SINCE_FORMAT_2},
    {"info_landmark", read_place, SINCE_FORMAT_2},

    /* These stop only one team, or only a player who has finished an episode. */
    {"func_respawnroomvisualizer", read_unsimulated, ANYHOW},
    {"func_episodegate", read_unsimulated, ANYHOW},
    {"func_killbox", read_unsimulated, ANYHOW},

    {"worldspawn", read_nothing, ANYHOW},
    {"func_group", read_nothing, ANYHOW},
    {"func_detail*", read_nothing, ANYHOW},
    {"func_ladder", read_nothing, ANYHOW},
    {"func_simpleladder", read_nothing, ANYHOW},
    {"func_useableladder", read_nothing, ANYHOW},
    {"info_player_*", read_nothing, ANYHOW},
    {"team_ctf_redplayer", read_nothing, ANYHOW},
    {"team_ctf_blueplayer", read_nothing, ANYHOW},
    {"team_ctf_redspawn", read_nothing, ANYHOW},
    {"team_ctf_bluespawn", read_nothing, ANYHOW},
    {"misc_teleporter_dest", read_nothing, ANYHOW},
    {"target_position", read_nothing, ANYHOW},
    {"info_constraint_anchor", read_nothing, ANYHOW},
    {"info_notnull", read_nothing, ANYHOW},
    {"func_instance_*", read_nothing, ANYHOW},
    {TN_COLLISION_MODEL_CLASS, read_nothing, ANYHOW},
};

/* A compiler makes brushes with the trigger texture solid, and leaves the rest to their class. */
static uint32_t contents_of_group(const tn_geometry *level, uint32_t index)
{
    const tn_group *group = &level->groups[index];
    uint32_t contents = 0;
    for (uint32_t i = 0; i < group->piece_count; i++) {
        const tn_piece *piece = &group->pieces[i];
        const bool unseen = span_ends(span_of(level->materials[piece->materials[0]]), "trigger");
        contents |= unseen ? TN_CONTENTS_TRIGGER : piece->contents;
    }
    for (uint32_t i = 0; i < group->mesh_count; i++) {
        contents |= group->meshes[i].contents;
    }
    return contents;
}

static void set_pivot(thing *item, tn_vec3 pivot)
{
    item->rest.position = pivot;
    item->shape.offset.position = tn_negate(pivot);
}

void hinge_at_origin(loader *load, thing *item)
{
    if (key_text(item, "origin")) {
        set_pivot(item, key_point(load, item, "origin"));
    }
}

/* Only Source turns brushes by their angles; in the Quake games those give a direction. */
static void take_brushes(loader *load, thing *item)
{
    item->has_shape = true;
    item->shape = tn_shape_group(load->world, item->record->group);
    item->bounds = load->level->groups[item->record->group].bounds;
    set_pivot(item, tn_bounds_centre(item->bounds));
    if (in_source(load)) {
        hinge_at_origin(load, item);
    } else {
        item->rest.rotation = tn_quat_identity();
    }
}

/* "gametype" lists the only modes that have it. OpenArena adds "!gametype". */
static bool is_left_out_of_quake3(loader *load, const thing *item)
{
    static const char *const words[] = {[MODE_SINGLE] = "single",
                                        [MODE_DEATHMATCH] = "ffa",
                                        [MODE_TEAM] = "team",
                                        [MODE_CTF] = "ctf",
                                        [MODE_TOURNAMENT] = "tournament"};
    const bool has_teams = load->mode == MODE_TEAM || load->mode == MODE_CTF;
    const char *only = key_text(item, "gametype"), *never = key_text(item, "!gametype");
    return key_is_on(load, item, has_teams ? "notteam" : "notfree") ||
           (load->mode == MODE_SINGLE && key_is_on(load, item, "notsingle")) ||
           key_is_on(load, item, "notq3a") || (only && !strstr(only, words[load->mode])) ||
           (never && strstr(never, words[load->mode]));
}

static bool is_left_out_of_mode(loader *load, const thing *item)
{
    enum {
        NOT_IN_NORMAL_SKILL = 512,
        NOT_IN_DEATHMATCH = 2048
    };
    if (load->game == TN_GAME_QUAKE3) {
        return is_left_out_of_quake3(load, item);
    }
    return !in_source(load) &&
           key_flag(load, item,
                    load->mode == MODE_SINGLE ? NOT_IN_NORMAL_SKILL : NOT_IN_DEATHMATCH);
}

static class_reader *choose_reader(const loader *load, thing *item)
{
    for (uint32_t i = 0; i < TN_COUNT(classes); i++) {
        if (is_class(item, classes[i].pattern)) {
            item->format_1 = classes[i].flags & SINCE_FORMAT_2 ? FORMAT_1_OTHER : FORMAT_1_SAME;
            return (classes[i].flags & WITH_BRUSHES) && !item->has_shape ? NULL : classes[i].read;
        }
    }
    const uint32_t contents =
        item->has_shape ? contents_of_group(load->level, item->record->group) : 0;
    return contents & TN_MASK_PLAYER        ? read_unknown_solid
           : contents & TN_CONTENTS_TRIGGER ? read_sensor
                                            : read_unsimulated;
}

void read_class(loader *load, thing *item)
{
    if (is_left_out_of_mode(load, item)) {
        skip_thing(load, item, "as not in this mode");
        return;
    }
    item->name = key_text(item, "targetname");
    item->rest.position = key_point(load, item, "origin");
    item->rest.rotation = key_rotation(load, item);
    if (item->record->group) {
        take_brushes(load, item);
    }
    class_reader *read = choose_reader(load, item);
    if (read) {
        read(load, item);
    } else {
        skip_thing(load, item, "for want of brushes that collide");
    }
}
