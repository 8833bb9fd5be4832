#include "camera.h"

#include "picture.h"

#define RANGE_METRES 22.0f
#define FLY_RANGES_A_SECOND 0.5f
#define FAST_FLYING 4.0f
#define CLEARANCE_METRES 0.25f /* from walls */
#define HEADING_LAG_SECONDS 0.2f
#define MUCH_FURTHER 1.3f
#define NEAR_SHARE 0.004f /* of the range */
#define LEAST_NEAR_METRES 0.0005f
#define OVERHEAD_PITCH (-78.0f)

/* How a chasing camera stands to each kind of subject. */
static const struct stance {
    float metres, sizes; /* its distance is so many metres and so many of the subject's radius */
    float pitch;
} stances[] = {[SUBJECT_ACTOR] = {3.6f, 0, -14},
               [SUBJECT_VEHICLE] = {2, 2, -16},
               [SUBJECT_BODY] = {12, 1, -30}};

/* Puts the eye behind the point along the view, but this side of any wall. */
static void back_away(viewpoint *view, const stage *on, tn_vec3 point, float distance)
{
    const tn_vec3 wanted = tn_add_scaled(point, tn_view_forward(view->yaw, view->pitch), -distance);
    const tn_trace_hit hit = tn_world_trace(on->queries->level(on->queries),
                                            tn_hull_sphere(CLEARANCE_METRES * on->host->metre),
                                            point, wanted, TN_CONTENTS_SOLID);
    view->eye = hit.flags & TN_TRACE_ALL_SOLID ? wanted : hit.position;
}

void camera_choose(camera *lens, const pilot *user, camera_mode wanted)
{
    lens->mode = user->kind == SUBJECT_NONE                             ? CAMERA_FREE
                 : wanted == CAMERA_EYES && user->kind != SUBJECT_ACTOR ? CAMERA_CHASE
                                                                        : wanted;
    lens->is_placed = false;
    lens->orbit_yaw = lens->orbit_pitch = 0;
}

/* Around all that can move; else a level's spawn point or the whole of it; else the origin. */
static tn_bounds bounds_of_interest(const stage *on)
{
    tn_bounds box = {0};
    bool is_empty = true;
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        const tn_object object = tn_body_read(on->bodies, id);
        if (object.kind != TN_BODY_FIXED && object.kind != TN_BODY_SENSOR) {
            box = is_empty ? object.bounds : tn_bounds_merge(box, object.bounds);
            is_empty = false;
        }
    }
    const tn_world *world = on->queries->world(on->queries, 0);
    if (!is_empty || !world) {
        return box;
    }
    const tn_geometry *level = world->geometry(world);
    if (level->spawn_count == 0) {
        return level->groups[0].bounds;
    }
    const tn_vec3 eye = tn_add(level->spawns[0].position, tn_vec(0, 0, on->host->metre));
    return (tn_bounds){eye, eye};
}

/* Looks down more steeply if that clears a wall, as around a pile in a bin. */
static void frame(viewpoint *view, const stage *on, tn_vec3 centre, float distance)
{
    static const float steeper[] = {-72, -88};
    back_away(view, on, centre, distance);
    for (uint32_t i = 0; i < TN_COUNT(steeper) && !tn_is_set(on->settings->pitch); i++) {
        viewpoint tried = *view;
        tried.pitch = steeper[i];
        back_away(&tried, on, centre, distance);
        if (tn_length(tn_sub(tried.eye, centre)) >
            MUCH_FURTHER * tn_length(tn_sub(view->eye, centre))) {
            *view = tried;
        }
    }
}

void camera_start(camera *lens, const stage *on, const pilot *user)
{
    lens->origin = on->origin->site(on->origin);
    const viewer_settings *settings = on->settings;
    const bool is_given = tn_is_set(settings->position.x);
    const tn_bounds box = bounds_of_interest(on);
    const float radius = tn_max(tn_length(tn_bounds_half(box)), 3 * on->host->metre);
    const tn_sincos half_view = tn_sin_cos(settings->field_of_view / 2);
    const float distance = 0.9f * radius / half_view.sin;
    lens->view = (viewpoint){.eye = settings->position,
                             .yaw = tn_set_or(settings->yaw, 65),
                             .pitch = tn_set_or(settings->pitch, -22),
                             .field_of_view = settings->field_of_view};
    if (!is_given) {
        frame(&lens->view, on, tn_bounds_centre(box), distance);
    }
    const float depth = tn_length(tn_sub(lens->view.eye, tn_bounds_centre(box))) + radius / 3;
    lens->view.range = tn_max(RANGE_METRES * on->host->metre, depth);
    camera_choose(lens, user, is_given ? CAMERA_FREE : (camera_mode)settings->camera);
}

static void fly(viewpoint *view, const intent *wanted, float seconds)
{
    view->yaw = tn_angle_wrap(view->yaw + wanted->turn);
    view->pitch = limit_pitch(view->pitch + wanted->tilt);
    tn_vec3 way = tn_scale(tn_view_forward(view->yaw, view->pitch), wanted->forward);
    way = tn_add_scaled(way, tn_view_right(view->yaw), wanted->side);
    way.z += wanted->up;
    const float haste = wanted->buttons & TN_BUTTON_WALK ? FAST_FLYING : 1;
    view->eye = tn_add_scaled(view->eye, way, haste * FLY_RANGES_A_SECOND * view->range * seconds);
}

void camera_listen(camera *lens, const stage *on, const pilot *user, const intent *wanted,
                   float seconds)
{
    if (lens->mode == CAMERA_FREE) {
        fly(&lens->view, wanted, seconds);
    } else if (user->kind != SUBJECT_ACTOR) {
        const float pitch = stances[user->kind].pitch;
        lens->orbit_yaw = tn_angle_wrap(lens->orbit_yaw + wanted->turn);
        lens->orbit_pitch = limit_pitch(pitch + lens->orbit_pitch + wanted->tilt) - pitch;
    }
    if (user->kind == SUBJECT_VEHICLE) {
        const float behind = tn_angle_wrap(heading_of(on, user->subject) - lens->heading);
        lens->heading += behind * seconds / (seconds + HEADING_LAG_SECONDS);
    }
}

/* A body among walls is watched from above, so that the camera need not dodge them. */
static void settle_behind(camera *lens, const stage *on, const pilot *user, tn_vec3 focus)
{
    if (user->kind == SUBJECT_VEHICLE) {
        lens->heading = heading_of(on, user->subject);
        return;
    }
    const struct stance *stance = &stances[SUBJECT_BODY];
    lens->heading = tn_set_or(on->settings->yaw, 75);
    const tn_vec3 back = tn_negate(tn_view_forward(lens->heading, stance->pitch));
    if (tn_raycast(on->queries, focus, back, stance->metres * on->host->metre, user->subject)
            .body) {
        lens->heading = tn_set_or(on->settings->yaw, 90);
        lens->orbit_pitch = OVERHEAD_PITCH - stance->pitch;
    }
}

/* The farther the near plane, the finer the depths in the distance. So it comes closer only as
 * something comes close to the eye: to a third of the gap, which keeps its corners clear too. */
static void fit_near_plane(viewpoint *view, const stage *on, tn_id unseen)
{
    const float least = LEAST_NEAR_METRES * on->host->metre;
    const tn_world *scene =
        unseen ? on->queries->view_of(on->queries, unseen) : on->queries->view(on->queries);
    tn_contact_request request = tn_contacts_at(tn_hull_sphere(least), view->eye, TN_MASK_SOLID);
    request.margin = 3 * NEAR_SHARE * view->range;
    tn_contact nearest = {.depth = -request.margin};
    (void)scene->contacts(scene, &request, &nearest, 1);
    /* From inside a solid it is the rest of the scene that is looked at. */
    view->near = tn_max((nearest.depth > least ? request.margin : -nearest.depth) / 3, least);
}

static void follow_subject(camera *lens, const stage *on, const pilot *user, float fraction)
{
    const tn_object subject = tn_body_read(on->bodies, user->subject);
    if (lens->mode == CAMERA_FREE || subject.id == TN_ID_NONE) {
        return;
    }
    viewpoint *view = &lens->view;
    const struct stance *stance = &stances[user->kind];
    const float metre = on->host->metre, radius = radius_of(on, user->subject);
    tn_vec3 focus = tn_lerp(subject.previous.position, subject.pose.position, fraction);
    if (user->kind == SUBJECT_ACTOR) {
        const tn_command look = pilot_view(user, on);
        focus.z += user->eye_before + (user->eye_now - user->eye_before) * fraction;
        view->yaw = look.yaw;
        view->pitch = limit_pitch(look.pitch + (lens->mode == CAMERA_CHASE ? stance->pitch : 0));
    } else {
        if (!lens->is_placed) {
            settle_behind(lens, on, user, focus);
        }
        view->yaw = lens->heading + lens->orbit_yaw;
        view->pitch = stance->pitch + lens->orbit_pitch;
    }
    lens->is_placed = true;
    view->eye = focus;
    view->range = RANGE_METRES * metre;
    if (lens->mode == CAMERA_CHASE) {
        const float distance = stance->metres * metre + stance->sizes * radius;
        back_away(view, on, focus, distance);
        view->range += user->kind == SUBJECT_ACTOR ? 0 : distance;
    }
}

void camera_place(camera *lens, const stage *on, const pilot *user, float fraction)
{
    const tn_site was = lens->origin, now = lens->origin = on->origin->site(on->origin);
    lens->view.eye = tn_add(lens->view.eye, tn_vec((float)(was.x - now.x), (float)(was.y - now.y),
                                                   (float)(was.z - now.z)));
    follow_subject(lens, on, user, fraction);
    fit_near_plane(&lens->view, on, lens->mode == CAMERA_EYES ? user->subject : TN_ID_NONE);
}
