/* Trains, and the corners of their paths. */
#include "run.h"

/* These bound the work on a path whose corners all lie in one spot. */
enum {
    MOST_CORNERS_A_TICK = 8,
    MOST_CORNERS_AHEAD = 64,
};

/* Of a unit direction: with less of it level, a track is upright and gives no heading. */
#define LEAST_LEVEL_SHARE 1e-3f

/* NO_THING at the end of the line. */
static uint32_t corner_after(const entities *all, const thing *train, uint32_t number)
{
    const thing *corner = &all->things.items[number];
    if (train->now.flags & IS_REVERSED) {
        return corner->previous;
    }
    return (corner->now.flags & IS_REVERSED) && corner->branch != NO_THING ? corner->branch
                                                                           : corner->destination;
}

void obey_track_node(thing *train, const thing *node)
{
    train->now.flags &= node->traits & UNMANS ? ~(uint32_t)IS_MANNED : ~0u;
    if ((train->traits & ON_TRACK) && !(train->now.flags & IS_MANNED) && node->speed > 0) {
        train->now.speed = node->speed;
        train->now.flags &= ~(uint32_t)IS_OFF;
    }
}

/* Past the end of the line, the track is taken to go straight on. */
static tn_vec3 point_ahead(const entities *all, const thing *train)
{
    tn_vec3 point = train->now.position, way = tn_vec(0, 0, 0);
    float left = train->look_ahead;
    uint32_t next = train->now.corner;
    for (int i = 0; i < MOST_CORNERS_AHEAD && next != NO_THING && left > 0; i++) {
        const thing *corner = &all->things.items[next];
        const tn_vec3 leg = tn_sub(corner->rest.position, point);
        if (tn_length(leg) > 0) {
            if (corner->traits & JUMPS) {
                break;
            }
            way = tn_normalize(leg);
            point = tn_add(point, tn_limit(leg, left));
            left -= tn_length(leg);
        }
        next = corner_after(all, train, next);
    }
    return tn_add_scaled(point, way, tn_max(left, 0));
}

void face_path(const entities *all, thing *train)
{
    if (!(train->traits & FACES_PATH)) {
        return;
    }
    const tn_vec3 ahead = tn_normalize(tn_sub(point_ahead(all, train), train->now.position));
    const tn_vec3 way = train->now.flags & IS_REVERSED ? tn_negate(ahead) : ahead;
    const float level = tn_length(tn_vec(way.x, way.y, 0));
    if (level > LEAST_LEVEL_SHARE) {
        train->now.yaw = tn_atan2(way.y, way.x);
        train->now.pitch = train->traits & STAYS_LEVEL ? 0 : tn_atan2(way.z, level);
    }
}

/* A train's count is 0 while it is at the corner that it started from or stopped at. */
static void leave_corner(entities *all, thing *train)
{
    const float speed = all->things.items[train->now.corner].speed;
    const uint32_t next = corner_after(all, train, train->now.corner);
    if (next == NO_THING || (all->things.items[next].now.flags & IS_OFF)) {
        train->now.flags |= IS_OFF;
        return;
    }
    if (!(train->traits & ON_TRACK) && (speed > 0 || !(train->traits & KEEPS_SPEED))) {
        train->now.speed = speed > 0 ? speed : train->speed;
    }
    train->now.corner = next;
    train->now.count = 1;
    if (all->things.items[next].traits & JUMPS) {
        train->now.position = all->things.items[next].rest.position;
        face_path(all, train);
        all->bodies->place(all->bodies, train->now.body, pose_of(all, train));
    }
}

static void reach_corner(entities *all, thing *train)
{
    thing *corner = &all->things.items[train->now.corner];
    tn_event event = tn_event_between(TN_EVENT_ARRIVED, train->now.body, TN_ID_NONE);
    event.detail = "corner";
    event.text = corner->name;
    announce(all, event);
    fire(all, corner, OUTPUT_FIRED, train->now.body);
    train->now.position = corner->rest.position;
    train->now.count = 0;
    obey_track_node(train, corner);
    train->now.timer = ticks_in(all, corner->wait);
    train->now.flags |= corner->wait < 0 ? IS_OFF : 0;
}

/* What is left of the tick at a corner goes into the next leg, so a lap takes its true time. */
static void follow_path(entities *all, thing *train)
{
    condition *now = &train->now;
    float time = all->host->dt;
    for (int leg = 0; leg < MOST_CORNERS_A_TICK && now->timer == 0; leg++) {
        if (now->count == 0 && !(now->flags & IS_OFF)) {
            leave_corner(all, train);
        }
        if (now->flags & IS_OFF) {
            return;
        }
        now->flags |= IS_DRIVEN;
        const tn_vec3 way = tn_sub(all->things.items[now->corner].rest.position, now->position);
        const float distance = tn_length(way);
        if (distance > now->speed * time) {
            now->position = tn_add_scaled(now->position, way, now->speed * time / distance);
            return;
        }
        time = distance > 0 ? time - distance / now->speed : time;
        reach_corner(all, train);
    }
}

void advance_train(entities *all, thing *train)
{
    follow_path(all, train);
    face_path(all, train);
}

/* For one whose direction has just changed. */
void turn_train_back(const entities *all, thing *train)
{
    const uint32_t behind =
        train->now.count ? corner_after(all, train, train->now.corner) : NO_THING;
    train->now.corner = behind == NO_THING ? train->now.corner : behind;
}

void tell_corner(thing *corner, input effect)
{
    const bool of_branch = effect == INPUT_OPEN || effect == INPUT_CLOSE || effect == INPUT_REVERSE;
    const uint32_t flag = of_branch ? IS_REVERSED : IS_OFF;
    if (effect == INPUT_OPEN || effect == INPUT_DISABLE) {
        corner->now.flags |= flag;
    } else if (effect == INPUT_CLOSE || effect == INPUT_ENABLE) {
        corner->now.flags &= ~flag;
    } else if (effect == INPUT_REVERSE || effect == INPUT_TOGGLE) {
        corner->now.flags ^= flag;
    }
}
