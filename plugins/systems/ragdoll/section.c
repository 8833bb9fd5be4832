/* The ini's [ragdoll NAME]. */
#include <tenon/nearest.h>

#include "ragdoll.h"

#define MOST_PEOPLE 30000 /* with their joints, within the scene's million for an ini */
#define USUAL_ROOM 1.1f   /* of a person's size */

typedef struct ragdoll_values {
    tn_vec3 position, rotation, velocity, spacing;
    float height, mass;
    int32_t count[3];
    uint32_t at_start;
} ragdoll_values;

#define KEY(field, kind, measure) TN_FIELD(ragdoll_values, field, kind, measure)

/* clang-format off */
static const tn_setting settings[] = {
    {KEY(position, NUMBER, LENGTH), .components = 3, .fallback = "0 0 0", .help = "of the feet"},
    {KEY(rotation, NUMBER, ANGLE), .components = 3, .fallback = "0 0 0",
     .help = "about x, then y, then z, at the feet; with none it stands and faces +x"},
    {KEY(velocity, NUMBER, SPEED), .components = 3, .fallback = "0 0 0", .help = "at the start"},
    {KEY(height, NUMBER, LENGTH), .fallback = "1.8 m", .least = "10 cm", .most = "100 m",
     .help = "to the top of the head"},
    {KEY(mass, NUMBER, MASS), .fallback = "75", .least = "0.001", .most = "1e9",
     .help = "of all its parts"},
    {KEY(count, INTEGER, NONE), .components = 3, .least = "1", .most = "30000",
     .help = "repeats it on a grid from its position, x fastest, as NAME.0, NAME.1..."},
    {KEY(spacing, NUMBER, LENGTH), .components = 3,
     .help = "of that grid; by default the copies are just clear of each other"},
    {KEY(at_start, SWITCH, NONE), .fallback = "on", .help = "when off, it waits for \"spawn NAME\""},
};
/* clang-format on */

const tn_section_kind ragdoll_section = {
    .name = "ragdoll",
    .help = "a limp person, as the bodies NAME.pelvis, NAME.head..., or a grid of them",
    .settings = settings,
    .setting_count = TN_COUNT(settings),
    .values_size = sizeof(ragdoll_values),
    .flags = TN_SECTION_NAMED};

static bool is_grid(const ragdoll_values *values)
{
    return values->count[0] != TN_UNSET_INTEGER;
}

static uint32_t count_along(const ragdoll_values *values, uint32_t axis)
{
    return is_grid(values) ? (uint32_t)values->count[axis] : 1;
}

static uint64_t copy_count(const ragdoll_values *values)
{
    return (uint64_t)count_along(values, 0) * count_along(values, 1) * count_along(values, 2);
}

static tn_vec3 usual_spacing(const tn_host *host, const tn_ragdoll *ragdoll)
{
    tn_bone bones[TN_PERSON_BONES];
    write_person(host, bones);
    tn_bounds whole = bone_bounds(&bones[0], ragdoll->pose.rotation);
    for (uint32_t i = 1; i < TN_PERSON_BONES; i++) {
        whole = tn_bounds_merge(whole, bone_bounds(&bones[i], ragdoll->pose.rotation));
    }
    const float top = bone_bounds(&bones[TN_PERSON_HEAD], tn_quat_identity()).max.z;
    return tn_scale(tn_bounds_half(whole), 2 * USUAL_ROOM * ragdoll->height / top);
}

/* Room for a name that is too long, so that it is refused and not cut. */
typedef struct copy_name {
    char text[2 * TN_RAGDOLL_NAME_BYTES];
} copy_name;

static copy_name name_of_copy(const tn_section *section, uint32_t number, const char *suffix)
{
    copy_name name;
    if (is_grid(section->values)) {
        (void)snprintf(name.text, sizeof name.text, "%.80s.%u%s", section->name, number, suffix);
    } else {
        (void)snprintf(name.text, sizeof name.text, "%.80s%s", section->name, suffix);
    }
    return name;
}

static tn_status add_people(const roster *all, const tn_section *section, tn_error *error)
{
    const ragdoll_values *values = section->values;
    tn_ragdoll ragdoll = tn_ragdoll_default();
    ragdoll.pose.rotation = tn_quat_from_angles(values->rotation);
    ragdoll.velocity = values->velocity;
    ragdoll.height = values->height;
    ragdoll.mass = values->mass;
    const tn_vec3 spacing =
        tn_is_set(values->spacing.x) ? values->spacing : usual_spacing(all->host, &ragdoll);
    const uint32_t across = count_along(values, 0), deep = count_along(values, 1);
    for (uint32_t i = 0; i < copy_count(values); i++) {
        const uint32_t x = i % across, y = i / across % deep, z = i / across / deep;
        const tn_vec3 offset = {(float)x * spacing.x, (float)y * spacing.y, (float)z * spacing.z};
        const copy_name name = name_of_copy(section, i, "");
        ragdoll.pose.position = tn_add(values->position, offset);
        tn_error cause;
        const tn_status status =
            add_ragdoll(&all->table, &ragdoll, name.text, NULL, 0, NULL, &cause);
        if (status != TN_OK) {
            return tn_fail(error, status, "[ragdoll %.100s]: %.900s", section->name, cause.message);
        }
    }
    return TN_OK;
}

/* By name, so that what is left of one that has lost its pelvis goes too. */
static void remove_people(const roster *all, const tn_section *section)
{
    tn_bone bones[TN_PERSON_BONES];
    write_person(all->host, bones);
    for (uint32_t i = 0; i < copy_count(section->values); i++) {
        for (uint32_t bone = 0; bone < TN_PERSON_BONES; bone++) {
            char suffix[1 + TN_BONE_NAME_BYTES];
            (void)snprintf(suffix, sizeof suffix, ".%.31s", bones[bone].name);
            const copy_name name = name_of_copy(section, i, suffix);
            const tn_id body = all->bodies->find(all->bodies, name.text);
            despawn_ragdoll(&all->table, body);
            if (strcmp(tn_body_tag(all->bodies, body), TN_RAGDOLL_TAG) == 0) {
                all->bodies->remove(all->bodies, body);
            }
        }
    }
}

tn_status spawn_section(const tn_ragdolls *ragdolls, const char *name, tn_error *error)
{
    const roster *all = ragdolls->self;
    name = name ? name : "";
    for (uint32_t i = 0; i < all->sections.count; i++) {
        const tn_section *section = &all->sections.items[i];
        if (strcmp(section->name, name) == 0) {
            remove_people(all, section);
            const tn_status status = add_people(all, section, error);
            if (status != TN_OK) {
                remove_people(all, section);
            }
            return status;
        }
    }
    tn_nearest nearest = tn_nearest_to(name);
    for (uint32_t i = 0; i < all->sections.count; i++) {
        tn_nearest_consider(&nearest, all->sections.items[i].name);
    }
    return tn_fail(error, TN_BAD_INPUT, "there is no [ragdoll %.100s]%s", name, nearest.hint);
}

tn_status read_sections(roster *all, const tn_create_request *request, tn_error *error)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < request->section_count; i++) {
        const tn_section *section = &request->sections[i];
        total += copy_count(section->values);
        if (total > MOST_PEOPLE) {
            return tn_fail_at(
                error, tn_section_place(section, "count"),
                "[ragdoll %.100s]: that makes %.0f people, and an ini makes at most %d",
                section->name, (double)total, MOST_PEOPLE);
        }
        if (!ARRAY_PUSH(all->host, &all->sections, *section)) {
            return tn_fail_memory(error);
        }
    }
    for (uint32_t i = 0; i < request->section_count; i++) {
        const tn_section *section = &request->sections[i];
        const ragdoll_values *values = section->values;
        /* Those that wait are made too, so that a fault shows at load and has its line. */
        const tn_status status = add_people(all, section, error);
        if (status != TN_OK) {
            tn_error_locate(error, section->place);
            return status;
        }
        if (!values->at_start) {
            remove_people(all, section);
        }
    }
    return TN_OK;
}
