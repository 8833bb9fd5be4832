#include "joint_section.h"

#include <stdlib.h>

#include "objects/slots.h"

#define LONGEST_NAME 300u /* of a body that copies count on from */

/* The last number among the parts of a name such as link.7 or crowd.7.head, or NULL. */
static const char *number_in(const char *name)
{
    const char *number = NULL;
    for (const char *dot = name; (dot = strchr(dot, '.')); dot++) {
        const size_t digits = strspn(dot + 1, "0123456789");
        const char next = dot[1 + digits];
        number = digits > 0 && digits < 10 && (!next || next == '.') ? dot + 1 : number;
    }
    return strlen(name) < LONGEST_NAME ? number : NULL;
}

/* The body that a key names, or the copy that is so many further on. */
static tn_status find_body(const joint_reader *reader, const char *key, const char *name,
                           long long further, tn_id *id)
{
    char later[LONGEST_NAME + 32];
    const char *number = number_in(name);
    if (number && further) {
        char *rest = NULL;
        const long long copy = strtoll(number, &rest, 10) + further;
        (void)snprintf(later, sizeof later, "%.*s%lld%s", (int)(number - name), name, copy, rest);
        name = later;
    }
    *id = strcmp(name, "world") == 0 ? TN_ID_WORLD : find_named(&reader->scene->now, name);
    return *id != TN_ID_NONE ? TN_OK
                             : blame_section(reader->section, key,
                                             tn_fail(reader->error, TN_BAD_INPUT,
                                                     "there is no body named \"%.200s\"", name),
                                             reader->error);
}

static tn_status find_bodies(const joint_reader *reader, long long further, tn_id ids[2])
{
    const tn_status status = find_body(reader, "a", reader->values->a, further, &ids[0]);
    return status == TN_OK ? find_body(reader, "b", reader->values->b, further, &ids[1]) : status;
}

static uint32_t count_along(const joint_values *values, uint32_t axis)
{
    return values->count[0] == TN_UNSET_INTEGER ? 1 : (uint32_t)values->count[axis];
}

static double count_of(const joint_values *values)
{
    return (double)count_along(values, 0) * count_along(values, 1) * count_along(values, 2);
}

tn_status count_joint_section(const tn_section *section, double *total, tn_error *error)
{
    return count_copies(section, count_of(section->values), NULL, total, error);
}

/* The first of a section's joints, from which the others differ only in their bodies and place. */
typedef struct first_joint {
    tn_joint joint;
    tn_pose frames[2]; /* in space */
} first_joint;

static tn_status parse_first(const joint_reader *reader, first_joint *first)
{
    const joint_values *values = reader->values;
    const tn_bodies *bodies = &reader->scene->bodies;
    tn_id ids[2];
    tn_quat rotation = tn_quat_identity();
    tn_status status = refuse_foreign_keys(reader);
    status = status == TN_OK ? find_bodies(reader, 0, ids) : status;
    status = status == TN_OK ? find_rotation(reader, &rotation) : status;
    if (status != TN_OK) {
        return status;
    }
    const bool has_ends = values->kind == TN_JOINT_KIND_DISTANCE;
    for (uint32_t side = 0; side < 2; side++) {
        const tn_vec3 given = side && has_ends ? values->anchor_b : values->anchor;
        const tn_id owner = ids[has_ends ? side : ids[1] != TN_ID_WORLD];
        if (!tn_is_set(given.x) && owner == TN_ID_WORLD && has_ends) {
            return refuse_key(reader, side ? "anchor_b" : "anchor",
                              "is missing: it is the end that the world holds");
        }
        first->frames[side] =
            (tn_pose){tn_is_set(given.x) ? given : tn_body_position(bodies, owner), rotation};
    }
    status =
        parse_joint(reader, tn_length(tn_sub(first->frames[1].position, first->frames[0].position)),
                    &first->joint);
    memcpy(first->joint.bodies, ids, sizeof ids);
    return status;
}

static tn_status add_copy(const joint_reader *reader, const first_joint *first, uint32_t index,
                          const char *name)
{
    const joint_values *values = reader->values;
    const tn_bodies *bodies = &reader->scene->bodies;
    const uint32_t columns = count_along(values, 0), rows = count_along(values, 1);
    const uint32_t cell[] = {index % columns, index / columns % rows, index / columns / rows};
    long long further = values->step[0] == TN_UNSET_INTEGER ? index : 0;
    for (uint32_t axis = 0; axis < 3 && values->step[0] != TN_UNSET_INTEGER; axis++) {
        further += (long long)cell[axis] * values->step[axis];
    }
    tn_id ids[2];
    const tn_status status = find_bodies(reader, further, ids);
    if (status != TN_OK) {
        return status;
    }
    const uint32_t numbered = number_in(values->b) != NULL;
    const tn_vec3 spacing = values->spacing;
    const tn_vec3 offset = tn_is_set(spacing.x)
                               ? tn_vec((float)cell[0] * spacing.x, (float)cell[1] * spacing.y,
                                        (float)cell[2] * spacing.z)
                               : tn_sub(tn_body_position(bodies, ids[numbered]),
                                        tn_body_position(bodies, first->joint.bodies[numbered]));
    tn_joint joint = first->joint, other = joint;
    tn_joint_attach(
        &joint, bodies, ids[0], ids[1],
        (tn_pose){tn_add(first->frames[0].position, offset), first->frames[0].rotation});
    tn_joint_attach(
        &other, bodies, ids[0], ids[1],
        (tn_pose){tn_add(first->frames[1].position, offset), first->frames[1].rotation});
    joint.frames[1] = other.frames[1];
    const tn_joints *joints = &reader->scene->joints;
    return blame_section(reader->section, "",
                         joints->add(joints, &joint, name, NULL, reader->error), reader->error);
}

static tn_status add_joint_section(struct scene *scene, const tn_section *section, tn_error *error)
{
    const joint_reader reader = {scene, section, section->values, error};
    const joint_values *values = section->values;
    first_joint first = {0};
    tn_status status = parse_first(&reader, &first);
    if (status == TN_OK && count_of(values) > 1 && !number_in(values->a) && !number_in(values->b)) {
        status =
            refuse_key(&reader, "count", "needs a numbered body to count on from, such as link.0");
    }
    if (status != TN_OK) {
        return status;
    }
    const copy_names names = names_for(scene->host, section, values->count[0] != TN_UNSET_INTEGER);
    status = names.text ? TN_OK : tn_fail_memory(error);
    for (uint32_t i = 0; i < count_of(values) && status == TN_OK; i++) {
        status = add_copy(&reader, &first, i, name_of_copy(&names, i));
    }
    scene->host->release(scene->host, names.text);
    return status;
}

tn_status take_joint_section(struct scene *scene, const tn_section *section, tn_error *error)
{
    tn_error unused;
    const joint_reader reader = {scene, section, section->values, &unused};
    tn_id ids[2];
    if (!has_key(&reader, "b") || find_bodies(&reader, 0, ids) == TN_OK) {
        return add_joint_section(scene, section, error);
    }
    return ARRAY_PUSH(scene->host, &scene->waiting_joints, *section) ? TN_OK
                                                                     : tn_fail_memory(error);
}

tn_status add_waiting_joints(struct scene *scene, tn_error *error)
{
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < scene->waiting_joints.count && status == TN_OK; i++) {
        status = add_joint_section(scene, &scene->waiting_joints.items[i], error);
    }
    return status;
}
