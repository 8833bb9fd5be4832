/* What things do in a tick. Before the scene moves anything, they say where they are going. After
 * it has, they answer whoever touched them, and then the messages between them are delivered. */
#ifndef ENTITIES_RUN_H
#define ENTITIES_RUN_H

#include "../connection.h"

/* tick.c */
void plan_moves(entities *all, uint64_t tick);
/* Between the two, for an actor that has caught up one command. */
void react_to_late_step(entities *all, tn_id actor);
void react(entities *all, uint64_t tick);

/* bodies.c: things as the scene sees them. */
tn_status make_bodies(entities *all, thing *item, tn_error *error);
void remove_bodies(entities *all, thing *item);
thing *thing_behind(const entities *all, tn_id body); /* or NULL */
tn_pose pose_of(const entities *all, const thing *item);
/* Has a thing's shift make up the difference, so that this is its pose. */
void shift_to(const entities *all, thing *item, tn_pose pose);
/* Gives the bodies that it has the masks and flags of a level's own. */
void mark_as_of_level(entities *all, const thing *item);
/* The thing itself if it is moving, or else the ancestor that may be taking it along. */
thing *driver_of(const entities *all, thing *item);
/* Gives the body the velocity that takes it to its thing's pose in this tick. */
void steer_body(entities *all, thing *item);
/* What the scene refuses, as it does a dynamic body without a solver, stays as it is. */
void redefine_body(entities *all, const thing *item, const tn_body *body);
/* Has its body's surface run at the thing's present speed. */
void run_belt(entities *all, thing *item);
/* Has an actor pass through whatever lets actors pass. */
void let_pass(entities *all, tn_id actor);

/* attachments.c: SetParent and ClearParent. */
void change_parent(entities *all, thing *item, const message *sent);
bool descends_from(const entities *all, const thing *item, uint32_t ancestor);

/* prop_clips.c: walls that stop only props. */
void sift_props(entities *all, const thing *clip);
/* What a straight line meets first, other than `ignored` and such walls; or TN_ID_NONE. */
tn_id first_in_sight(const entities *all, tn_vec3 from, tn_vec3 to, uint32_t contents,
                     tn_id ignored);

/* explosions.c */
void explode(entities *all, thing *item, tn_id activator);

/* templates.c */
void spawn_members(entities *all, thing *maker);
void withhold(entities *all, thing *item);

/* easing.c: takes a door that gathers speed and loses it a tick nearer to its goal. */
void ease_along(thing *item, float top_speed, float dt);

/* props.c */
void tell_prop(entities *all, thing *item, input effect, tn_id activator);
void wake_prop(entities *all, thing *item);
void shoot_prop(entities *all, thing *item, tn_id actor);
void bump_prop(entities *all, thing *item, tn_id actor, float speed);
void answer_blows(entities *all, uint64_t tick);
void disturb_neighbours(const entities *all, const thing *item);
void watch_dozing_prop(entities *all, thing *item);

/* forces.c: motors, thrusters, torques and pulleys. */
void apply_force(entities *all, thing *item);
void tell_force(entities *all, thing *item, input effect, float amount);
void start_force(const entities *all, thing *item);
void set_motor_speed(thing *motor, float degrees);

/* values.c: counters, comparisons, branches and cases. */
void tell_value(entities *all, thing *item, const message *sent);
float within_range(const thing *counter, float value);

/* logic.c: those, and the other things of KIND_LOGIC. */
void tell_logic(entities *all, thing *item, const message *sent);
void let_pair_collide(entities *all, const thing *pair, bool collides);

/* additions.c: what AddOutput does to a thing. */
void set_key_of_thing(entities *all, thing *item, const message *sent);
void fire_additions(entities *all, const thing *item, output cause, tn_id activator, float value);
void forget_additions(entities *all, const thing *item);

/* restraints.c: what the level imposes on actors. */
void restrain(player *who, uint32_t restraints);
void settle_restraints(const entities *all, player *who);
void set_time_scale(entities *all, player *who, float scale);

/* joints.c */
tn_status make_joint(entities *all, thing *item, tn_error *error);
void remove_joint(entities *all, thing *item);
void break_joint(entities *all, thing *item);
void answer_broken_joints(entities *all);

/* filters.c: true too where `number` is NO_THING. */
bool passes_filter(const entities *all, uint32_t number, tn_id visitor);
/* The name that the level knows an actor or a prop by, or its class. */
span word_for(const entities *all, tn_id id, bool by_class);

/* doors.c: doors, lifts and buttons. */
void advance_door(entities *all, thing *item);
void finish_door_move(entities *all, thing *item);
void tell_door(entities *all, thing *item, input effect, tn_id activator, float amount);
/* For an actor that is in its field or against it. */
void approach_door(entities *all, thing *item, tn_id actor);
void block_door(entities *all, thing *item, tn_id obstacle);

/* machines.c: trains, rotators and swings. */
void advance_machine(entities *all, thing *item);
void tell_machine(const entities *all, thing *item, input effect, float amount);

/* trains.c */
void advance_train(entities *all, thing *train);
void obey_track_node(thing *train, const thing *node);
void face_path(const entities *all, thing *train);
void turn_train_back(const entities *all, thing *train);
void tell_corner(thing *corner, input effect);

/* signals.c */
void fire(entities *all, thing *item, output cause, tn_id activator);
void fire_value(entities *all, thing *item, output cause, tn_id activator, float value);
void send_along(entities *all, const thing *item, wire *link, tn_id activator, float value);
bool post(entities *all, message sent);
/* What a trigger, a relay or a timer does when its moment comes. */
void set_off(entities *all, thing *item, tn_id activator);
void cancel_messages_from(entities *all, const thing *item);
void announce_named(entities *all, const char *name, const thing *item, tn_id activator);
void deliver_messages(entities *all);
/* Whether it is due and does nothing but throw, move or rename the actor that set it off. */
bool only_moves_activator(const entities *all, const message *sent);
/* Delivers only such messages, from that place in the queue on. */
void deliver_moves(entities *all, uint32_t first);

/* inputs.c: what a thing does when it is told something. */
void tell(entities *all, thing *item, const message *sent);
void use_thing(entities *all, thing *item, tn_id activator);
void change_health(entities *all, thing *item, input effect, tn_id activator, float amount);
void kill_thing(entities *all, thing *item, tn_id activator);

/* actor_inputs.c: likewise for an actor. */
void tell_player(entities *all, player *who, const message *sent);
void scale_gravity(const entities *all, tn_id actor, float factor);

/* visits.c: who is in which sensor. */
void follow_visits(entities *all, tn_id visitor); /* or for TN_ID_NONE, everybody's */
bool is_visited(const entities *all, tn_id sensor);
bool faces_trigger(const entities *all, const thing *item, tn_id visitor); /* or need not */
void act_on(entities *all, const visit *stay);

/* prediction.c */
tn_predictor predictor_table(entities *all);

/* checkpoints.c: what a volume with a checkpoint_role does to a visitor. */
void visit_checkpoint(entities *all, thing *item, player *who, const visit *stay);
void forget_hops(entities *all, tn_id actor);

/* teleporters.c */
void teleport(entities *all, thing *item, tn_id visitor);
void teleport_to(entities *all, const thing *item, tn_id visitor, const thing *destination);
void put_down(const entities *all, tn_id id, tn_vec3 position, tn_vec3 velocity);
void turn_view(const entities *all, tn_id actor, float yaw, float pitch);

/* pushes.c: jump pads, catapults and boosts. */
void launch(entities *all, thing *item, tn_id visitor, bool is_new);
tn_vec3 blend_velocities(const thing *item, tn_vec3 own, tn_vec3 given);
tn_vec3 push_of(const entities *all, const thing *item);
void boost(player *who, tn_vec3 velocity);

/* lasting_pushes.c */
void push_on(entities *all, const thing *item, const message *sent);
/* The power whose curve is at `bias` halfway. */
float power_of_bias(float bias);

/* currents.c */
void carry_by_water(const entities *all, const player *who);
void catch_in_current(entities *all, const thing *item, tn_id visitor);
void carry_by_currents(const entities *all, const player *who);
void settle_pushes(const entities *all, player *who);

/* players.c: what actors touch, use and shoot. */
void enrol_players(entities *all);
player *player_of(const entities *all, tn_id id); /* or NULL */
void prepare_player(const entities *all, player *who);
void answer_player(entities *all, player *who);
/* A bit for each of Momentum's keys: forward, back, left, right, jump, duck, attack and aim. */
uint32_t keys_down(const entities *all, tn_id actor);

/* blocking.c */
void answer_crushing(entities *all, uint64_t tick);

/* health.c */
void hurt(entities *all, player *who, float damage, tn_id by, const char *cause);
void kill_player(entities *all, player *who, tn_id by, const char *cause);
void answer_surroundings(entities *all, player *who, const tn_mover_state *body);

/* One that comes from no connection. */
static inline message message_to(const entities *all, const thing *item, input effect,
                                 tn_id activator)
{
    return (message){activator, {NO_THING, NO_FIELD}, number_of(all, item), effect, 0, 0};
}

/* The prop or the actor that takes a thing along by way of its driver, or TN_ID_NONE. */
static inline tn_id leader_of(const thing *item, const thing *driver)
{
    return driver != item && driver->kind == KIND_PROP && !driver->now.bearer ? driver->now.body
                                                                              : driver->now.bearer;
}

/* The pose that something in space has within `outer`. */
static inline tn_pose pose_within(tn_pose outer, tn_pose pose)
{
    return (tn_pose){tn_pose_unapply(outer, pose.position),
                     tn_quat_multiply(tn_quat_invert(outer.rotation), pose.rotation)};
}

/* Raising an event may move the list, so these hand out copies. The first returns where this
 * tick's events begin, and the second is false past the last. */
static inline uint32_t first_event_of(const entities *all, uint64_t tick)
{
    uint32_t count = 0;
    const tn_event *list = all->events->list(all->events, &count);
    while (count > 0 && list[count - 1].tick == tick) {
        count--;
    }
    return count;
}

static inline bool event_at(const entities *all, uint32_t index, tn_event *event)
{
    uint32_t count = 0;
    const tn_event *list = all->events->list(all->events, &count);
    if (index < count) {
        *event = list[index];
    }
    return index < count;
}

#endif
