/* Teleporters. */
#include "run.h"

#define DESTINATION_LIFT_INCHES 32.0f

void put_down(const entities *all, tn_id id, tn_vec3 position, tn_vec3 velocity)
{
    tn_body_set_position(all->bodies, id, position);
    tn_body_set_velocity(all->bodies, id, velocity);
}

void turn_view(const entities *all, tn_id actor, float yaw, float pitch)
{
    tn_command command = tn_actor_command(all->actors, actor);
    command.yaw = yaw;
    command.pitch = pitch;
    all->actors->set_command(all->actors, actor, &command);
}

/* Quake III picks among several at random; taking turns keeps a run repeatable. */
static const thing *next_destination(const entities *all, thing *item)
{
    const thing *things = all->things.items;
    const thing *chosen =
        &things[item->now.corner != NO_THING ? item->now.corner : item->destination];
    if (item->traits & TAKES_TURNS) {
        uint32_t turn = 0;
        for (; turn < item->now.count && chosen->namesake != NO_THING; turn++) {
            chosen = &things[chosen->namesake];
        }
        item->now.count = chosen->namesake == NO_THING ? 0 : turn + 1;
    }
    return chosen;
}

/* Mappers often set a destination on the floor, which in the Quake games puts the feet in it. */
static tn_vec3 above_the_floor(const entities *all, tn_id actor, tn_vec3 feet)
{
    const tn_world *view = all->queries->view_of(all->queries, actor);
    const uint32_t walls = TN_CONTENTS_SOLID | TN_CONTENTS_PLAYER_CLIP;
    const tn_hull hull = tn_actor_read(all->actors, actor).mover.hull;
    const tn_vec3 above = tn_add(feet, tn_vec(0, 0, DESTINATION_LIFT_INCHES * all->host->inch));
    if (tn_world_fits(view, hull, feet, walls)) {
        return feet;
    }
    const tn_trace_hit hit = tn_world_trace(view, hull, above, feet, walls);
    return hit.flags ? feet : hit.position;
}

/* An actor looks along the pose, and a prop takes it on. */
static tn_pose facing_pose(const entities *all, const tn_object *visitor)
{
    const tn_command view = tn_actor_command(all->actors, visitor->id);
    return visitor->kind != TN_BODY_ACTOR
               ? visitor->pose
               : (tn_pose){visitor->pose.position,
                           tn_quat_from_angles(tn_vec(0, -view.pitch, view.yaw))};
}

static void arrive(const entities *all, const tn_object *visitor, tn_pose pose, bool turns)
{
    if (visitor->kind == TN_BODY_ACTOR && turns) {
        const tn_vec3 way = tn_rotate(pose.rotation, tn_vec(1, 0, 0));
        turn_view(all, visitor->id, tn_atan2(way.y, way.x),
                  tn_atan2(way.z, tn_length(tn_vec(way.x, way.y, 0))));
    }
    all->bodies->place(all->bodies, visitor->id,
                       (tn_pose){pose.position, turns ? pose.rotation : visitor->pose.rotation});
}

/* With a landmark, the visitor stands to the destination as it stood to that. */
void teleport_to(entities *all, const thing *item, tn_id visitor, const thing *destination)
{
    const tn_object before = tn_body_read(all->bodies, visitor);
    if (!before.id || (destination->kind == KIND_PLACE && (destination->now.flags & IS_KILLED))) {
        return;
    }
    const tn_pose gate = pose_of(all, destination);
    const tn_vec3 forward = tn_rotate(gate.rotation, tn_vec(1, 0, 0));
    tn_pose arrival = {tn_add(gate.position, item->travel), gate.rotation};
    tn_vec3 velocity =
        blend_velocities(item, before.velocity,
                         item->blend == BLEND_REDIRECT ? forward : tn_scale(forward, item->speed));
    bool turns = !(item->traits & KEEPS_VIEW);
    if (item->landmark != NO_THING) {
        const tn_pose landmark = pose_of(all, &all->things.items[item->landmark]);
        arrival.position =
            tn_add(arrival.position, tn_sub(before.pose.position, landmark.position));
        turns = item->turns_with_landmark;
        if (turns) {
            arrival = tn_pose_multiply(gate, pose_within(landmark, facing_pose(all, &before)));
            velocity = tn_rotate(gate.rotation, tn_unrotate(landmark.rotation, velocity));
        }
    }
    if (before.kind == TN_BODY_ACTOR) {
        arrival.position = above_the_floor(all, visitor, arrival.position);
    }
    arrive(all, &before, arrival, turns);
    tn_body_set_velocity(all->bodies, visitor, velocity);

    tn_event event = tn_event_between(TN_EVENT_TELEPORTED, visitor, item->now.body);
    event.point = arrival.position;
    announce(all, event);
}

void teleport(entities *all, thing *item, tn_id visitor)
{
    teleport_to(all, item, visitor, next_destination(all, item));
}
