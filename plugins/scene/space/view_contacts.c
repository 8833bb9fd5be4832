/* Overlaps and contents over the worlds and the objects. */
#include "common/collision/shape_query.h"
#include "materials/surfaces.h"
#include "objects/slots.h"
#include "placement.h"
#include "search.h"

enum {
    MOST_CONTACTS_A_WORLD = 64,
    MOST_SHOVES = 8,
};

static void keep_contact(search *query, const tn_contact *contact)
{
    tn_contact *list = query->answer;
    uint32_t at = query->count;
    for (; at > 0 && (contact->depth > list[at - 1].depth ||
                      (contact->depth == list[at - 1].depth &&
                       id_precedes(contact->object, list[at - 1].object)));
         at--) {
        if (at < query->capacity) {
            list[at] = list[at - 1];
        }
    }
    if (at < query->capacity) {
        list[at] = *contact;
    }
    query->count += query->count < query->capacity;
}

/* Of one shape, as its world or the shape itself reports them. */
static uint32_t shape_contacts(const struct scene *scene, const object *item, const tn_shape *shape,
                               tn_pose pose, const tn_contact_request *request, tn_contact *found)
{
    const tn_contact_request part = {
        sizeof part, request->hull, request->position, request->margin,
        filter_for(item, shape, tn_pose_multiply(pose, shape->offset), &request->filter)};
    if (part.filter.contents == 0) {
        return 0;
    }
    if (shape->world) {
        return shape->world->contacts(shape->world, &part, found, MOST_CONTACTS_A_WORLD);
    }
    found[0] = (tn_contact){.material = ""};
    return shape_contact(shape, part.filter.pose, &part, scene->skin, found);
}

/* One object's turn in a search for contacts. */
typedef struct meeting {
    search *query;
    const object *item;
    tn_pose pose;
    void (*take)(search *query, const tn_contact *contact);
} meeting;

static bool meet_shape(void *context, uint32_t index)
{
    const meeting *met = context;
    const struct scene *scene = met->query->seen->scene;
    const object *item = met->item;
    const tn_shape *shape = &item->definition->body.shapes[index];
    tn_contact found[MOST_CONTACTS_A_WORLD];
    const uint32_t count =
        shape_contacts(scene, item, shape, met->pose, met->query->request, found);
    for (uint32_t k = 0; k < count; k++) {
        if (item->definition->body.flags & TN_BODY_ONE_WAY &&
            (found[k].depth > scene->skin || !holds_one_way(item, found[k].normal))) {
            continue;
        }
        found[k].object = item->id;
        found[k].material = material_at(&item->definition->body, index, found[k].material);
        found[k].contents = contents_reported(item, shape, found[k].contents);
        found[k].velocity =
            surface_velocity_at(scene, item, found[k].point, found[k].material, found[k].normal);
        met->take(met->query, &found[k]);
    }
    return true;
}

static tn_bounds bounds_of_request(const view *seen, const tn_contact_request *request)
{
    return tn_bounds_grow(tn_bounds_shift(request->hull.bounds, request->position),
                          tn_max(request->margin, 0) + search_margin(seen));
}

static void meet_object(search *query, const object *item, tn_pose pose,
                        void (*take)(search *query, const tn_contact *contact))
{
    meeting met = {query, item, pose, take};
    visit_shapes(item, met.pose, bounds_of_request(query->seen, query->request), meet_shape, &met);
}

static void examine_for_contacts(search *query, const object *item)
{
    meet_object(query, item, shown_pose(query->seen, item), keep_contact);
}

/* Again and again, because moving a body of several shapes changes its other overlaps. */
tn_vec3 way_clear(const view *seen, const object *item, const tn_contact_request *request)
{
    tn_vec3 by = {0, 0, 0};
    for (int round = 0; round < MOST_SHOVES; round++) {
        tn_contact deepest;
        search query = {seen, &request->filter, NULL, request, &deepest, 0, 1};
        meet_object(&query, item, (tn_pose){tn_add(item->pose.position, by), item->pose.rotation},
                    keep_contact);
        if (query.count == 0) {
            break;
        }
        by = tn_add_scaled(by, deepest.normal, -(deepest.depth + seen->scene->skin));
    }
    return by;
}

/* Whether getting out of one contact also frees the hull of an object that it met at a seam. */
static bool is_covered(const view *seen, const tn_contact_request *request, const tn_contact *seam,
                       const tn_contact *face)
{
    const object *item = find_object(&seen->scene->now, seam->object);
    const float same_direction = 0.9999f;
    bool covered = item && item->kind != TN_BODY_SENSOR && (face->contents & TN_MASK_PLAYER) &&
                   tn_dot(seam->normal, face->normal) < same_direction;
    for (uint32_t i = 0; covered && i < item->definition->body.shape_count; i++) {
        const tn_shape *shape = &item->definition->body.shapes[i];
        covered = !shape->world &&
                  shape_is_covered(shape, tn_pose_multiply(shown_pose(seen, item), shape->offset),
                                   request, seen->scene->skin, face);
    }
    return covered;
}

static uint32_t drop_seams(const view *seen, const tn_contact_request *request, tn_contact *list,
                           uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool covered = false;
        for (uint32_t deeper = 0; deeper < kept && !covered; deeper++) {
            covered = is_covered(seen, request, &list[i], &list[deeper]);
        }
        if (!covered) {
            list[kept++] = list[i];
        }
    }
    return kept;
}

uint32_t view_contacts(const tn_world *world, const tn_contact_request *request, tn_contact *list,
                       uint32_t capacity)
{
    const view *seen = world->self;
    search query = {seen, &request->filter, examine_for_contacts, request, list, 0, capacity};
    if (request->filter.group != 0) {
        return 0;
    }
    for (uint32_t i = 0; i < seen->scene->worlds.count; i++) {
        const placed_world *level = &seen->scene->levels.items[i].placed;
        if (i == 0) {
            query.count = placed_contacts(level, request, list, capacity);
            continue;
        }
        tn_contact found[MOST_CONTACTS_A_WORLD];
        const uint32_t count = placed_contacts(level, request, found, MOST_CONTACTS_A_WORLD);
        for (uint32_t k = 0; k < count; k++) {
            keep_contact(&query, &found[k]);
        }
    }
    for (uint32_t i = 0; i < query.count && seen->scene->has_belts; i++) {
        list[i].velocity = tn_add(
            list[i].velocity, belt_velocity(seen->scene, NULL, list[i].material, list[i].normal));
    }
    const tn_bounds box = tn_bounds_shift(request->hull.bounds, request->position);
    search_objects(&query, tn_bounds_grow(box, tn_max(request->margin, 0)), tn_vec(0, 0, 0));
    return drop_seams(seen, request, list, query.count);
}

static void keep_contents(search *query, const tn_contact *contact)
{
    *(uint32_t *)query->answer |= contact->depth >= 0 ? contact->contents : 0;
}

static void examine_for_contents(search *query, const object *item)
{
    meet_object(query, item, shown_pose(query->seen, item), keep_contents);
}

/* Out of line, so that the common case needs no stack frame. */
static __attribute__((noinline)) uint32_t merge_contents(const view *seen, tn_vec3 point,
                                                         uint32_t wanted)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < seen->scene->worlds.count; i++) {
        found |= placed_contents(&seen->scene->levels.items[i].placed, point, wanted);
    }
    /* The margin brings in surfaces, which count. */
    tn_contact_request request = tn_contacts_at(tn_hull_ray(), point, wanted);
    request.margin = seen->scene->skin;
    search query = {seen, &request.filter, examine_for_contents, &request, &found, 0, 0};
    search_objects(&query, (tn_bounds){point, point}, tn_vec(0, 0, 0));
    return found & wanted;
}

uint32_t view_contents(const tn_world *world, tn_vec3 point, uint32_t wanted)
{
    const view *seen = world->self;
    if (!level_answers_alone(seen, (quad_box){quad_from(point), quad_from(point)})) {
        return merge_contents(seen, point, wanted);
    }
    const tn_world *level = seen->scene->lone_world;
    return level->contents(level, point, wanted);
}
