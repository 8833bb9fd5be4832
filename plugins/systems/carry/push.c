/* Walking into a prop pushes it. The push follows what the player asks for and not their velocity,
 * which the prop has just stopped. */
#include "row.h"

enum {
    MOST_CONTACTS = 16
};

/* A wedged prop is pushed with no more than this acceleration, in m/s2. That turns it and slides it
 * along a wall, and more would press a light one into the solver's soft contacts. */
static const float WEDGED_ACCELERATION = 60;

static void push(const struct carry *carry, const holder *who, tn_id prop, tn_vec3 direction)
{
    const carry_settings *settings = carry->settings;
    const tn_body body = tn_body_definition(carry->bodies, prop);
    const tn_vec3 centre = tn_pose_apply(body.pose, body.centre);
    if (tn_dot(tn_sub(centre, who->state.mover.position), direction) <= 0) {
        return;
    }
    /* A force and not a kick, so that friction can hold a prop that is too heavy. */
    const float shortfall = settings->push_speed - tn_dot(body.velocity, direction);
    float force = tn_min(settings->push_force, body.mass * shortfall / carry->host->dt);
    const float gentle = body.mass * WEDGED_ACCELERATION * carry->host->metre;
    if (force > gentle && find_row(carry, who->id, prop, direction).is_wedged) {
        force = gentle;
    }
    if (force > 0) {
        carry->bodies->add_force(carry->bodies, prop, tn_scale(direction, force), tn_vec(0, 0, 0));
    }
}

static bool met_earlier(const tn_contact *contacts, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++) {
        if (contacts[i].object == contacts[index].object) {
            return true;
        }
    }
    return false;
}

void push_props(const struct carry *carry, const holder *who, tn_id held)
{
    const tn_command *command = &who->command;
    if (command->forward == 0 && command->side == 0) {
        return;
    }
    const tn_vec3 direction =
        tn_normalize(tn_add(tn_scale(tn_view_forward(command->yaw, 0), command->forward),
                            tn_scale(tn_view_right(command->yaw), command->side)));

    /* Pushing the prop underfoot would make it a vehicle. */
    const tn_mover_state *body = &who->state.mover;
    const tn_id spared[] = {held, body->ground};
    tn_contact_request request = tn_contacts_at(body->hull, body->position, TN_CONTENTS_PROP);
    request.margin = carry->settings->push_reach;
    request.filter.ignore = spared;
    request.filter.ignore_count = TN_COUNT(spared);

    const tn_world *view = carry->queries->view(carry->queries);
    tn_contact contacts[MOST_CONTACTS];
    const uint32_t count = view->contacts(view, &request, contacts, MOST_CONTACTS);
    for (uint32_t i = 0; i < count; i++) {
        if (!met_earlier(contacts, i) &&
            carry->bodies->collide(carry->bodies, who->id, contacts[i].object)) {
            push(carry, who, contacts[i].object, direction);
        }
    }
}
