/* Version 1 has no marks, and a level's objects have numbers in their names, which pass to others
 * when anything is put before them. So after an edit to the level they are known again by their
 * class and their place, and are given the marks that they would have had. */
#include "objects/slots.h"
#include "patch.h"

#define SAME_PLACE_INCHES 0.5f

/* What has moved freely goes by its number if those have not shifted, and otherwise by its order.
 */
enum round {
    BY_NAME_AND_PLACE,
    BY_PLACE,
    BY_LINE,
    BY_NAME,
    BY_ORDER,
    ROUNDS
};

typedef struct search {
    const struct scene *scene;
    bool has_shifted;
} search;

static bool is_plugins(const struct scene *scene, uint32_t slot)
{
    return strcmp(maker_of(scene, slot), "scene") != 0;
}

/* NULL unless it is a plugin's, with a number in its name. */
static const object *numbered_model(const struct scene *scene, uint32_t slot)
{
    const object *model = &scene->outset->first.objects.items[slot];
    return model->definition && model->name && is_numbered(model->name) && is_plugins(scene, slot)
               ? model
               : NULL;
}

/* Of its tag, and of its name up to the number. */
static uint64_t class_of(const object *item)
{
    const char *tag = item->definition->body.tag;
    return hash_words(hash_words(HASH_START, tag, strlen(tag)), item->name,
                      strcspn(item->name, "."));
}

/* Of the stored objects on side 0, or of today's. NULL for one that takes no part. */
static const object *object_on(const struct scene *scene, uint32_t side, uint32_t index)
{
    return side ? numbered_model(scene, index)
                : find_object(&scene->staged, scene->patch->objects.marks[0].items[index].id);
}

/* A door that has moved is still in line with where it began. Returns the nearest such on the other
 * side that is yet to be paired, or UNPAIRED. */
static uint32_t nearest_in_line(const struct scene *scene, uint32_t side, uint32_t index)
{
    const pairing *pairs = &scene->patch->objects.pairs;
    const object *item = object_on(scene, side, index);
    const float slack = SAME_PLACE_INCHES * scene->host->inch;
    uint32_t nearest = UNPAIRED;
    float least = INFINITY;
    for (uint32_t i = 0; item && i < pairs->partners[!side].count; i++) {
        const object *other =
            pairs->partners[!side].items[i] == UNPAIRED ? object_on(scene, !side, i) : NULL;
        if (!other || item->kind == TN_BODY_DYNAMIC || class_of(other) != class_of(item)) {
            continue;
        }
        const tn_vec3 way = tn_vec_abs(tn_sub(other->pose.position, item->pose.position));
        if ((way.x > slack) + (way.y > slack) + (way.z > slack) <= 1 && tn_length(way) < least) {
            least = tn_length(way);
            nearest = i;
        }
    }
    return nearest;
}

static uint64_t key_of_object(const void *context, uint32_t round, uint32_t side, uint32_t index)
{
    const search *how = context;
    const struct scene *scene = how->scene;
    const object *item = object_on(scene, side, index);
    if (!item || (round == BY_NAME && how->has_shifted)) {
        return 0;
    }
    if (round == BY_LINE) {
        const uint32_t other = nearest_in_line(scene, side, index);
        return other == UNPAIRED
                   ? 0
                   : (side ? other + 1ull : index + 1ull) << 32 | (side ? index : other);
    }
    uint64_t key = class_of(item);
    if (round == BY_NAME_AND_PLACE || round == BY_NAME) {
        key = hash_words(key, item->name, strlen(item->name));
    }
    const float at[] = {item->pose.position.x, item->pose.position.y, item->pose.position.z};
    for (uint32_t axis = 0; round <= BY_PLACE && axis < 3; axis++) {
        /* Whole inches, with their borders away from where a level's grid has anything. */
        const float inches = floorf(at[axis] / scene->host->inch + 0.37f);
        key = hash_words(key, &inches, sizeof inches);
    }
    return key;
}

static bool has_models_of_its_class(const struct scene *scene, const object *item)
{
    for (uint32_t slot = 0; slot < scene->outset->first.objects.count; slot++) {
        const object *model = numbered_model(scene, slot);
        if (model && class_of(model) == class_of(item)) {
            return true;
        }
    }
    return false;
}

/* In place of the stand-in that it was read with. */
static tn_status take_shapes(struct scene *scene, object *item, const object *model,
                             tn_error *error)
{
    tn_body body = design_as_given(scene, item->definition);
    body.pose = item->pose;
    body.velocity = item->velocity;
    body.spin = item->spin;
    definition *made = NULL;
    model->definition->collider->shared.users++;
    const tn_status status =
        definition_make_with(scene, &body, model->definition->collider, &made, error);
    if (status == TN_OK) {
        definition_release(scene->host, swap_definition(&scene->staged, item, made));
    }
    return status;
}

/* Where a plugin gave it any, that is its number. */
static void take_user_data(object *item, const object *model)
{
    item->user_data = model->user_data ? model->user_data : item->user_data;
}

static tn_status adopt_pairs(struct scene *scene, tn_error *error)
{
    const lineage *family = &scene->patch->objects;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < family->marks[0].count && status == TN_OK; i++) {
        object *item = find_object(&scene->staged, family->marks[0].items[i].id);
        slot_note *note = &scene->patch->slots.items[tn_id_slot(item->id)];
        const uint32_t partner = family->pairs.partners[0].items[i];
        if (partner != UNPAIRED) {
            const object *model = &scene->outset->first.objects.items[partner];
            status = note->traits & SLOT_GOES ? take_shapes(scene, item, model, error) : TN_OK;
            take_user_data(item, model);
            *note = (slot_note){.mark = i + 1};
        } else if ((note->traits & SLOT_GOES) && item->kind == TN_BODY_DYNAMIC) {
            status = fail_lost_brushes(error);
        } else if (item->kind == TN_BODY_SENSOR && has_models_of_its_class(scene, item)) {
            note->traits |= SLOT_GOES;
        }
    }
    return status;
}

tn_status mark_objects_of_version_1(struct scene *scene, tn_error *error)
{
    lineage *family = &scene->patch->objects;
    const population *first = &scene->outset->first;
    search how = {scene, false};
    for (uint32_t slot = 0; slot < scene->staged.objects.count; slot++) {
        object *item = &scene->staged.objects.items[slot];
        if (!item->definition || item->actor || !item->name) {
            continue;
        }
        if (!is_numbered(item->name)) {
            const object *model = find_object(first, find_named(first, item->name));
            if (model && class_of(model) == class_of(item) &&
                is_plugins(scene, tn_id_slot(model->id))) {
                take_user_data(item, model);
            }
            continue;
        }
        if (!ARRAY_PUSH(scene->host, &family->marks[0], (first_mark){.id = item->id})) {
            return tn_fail_memory(error);
        }
        how.has_shifted = how.has_shifted ||
                          (!find_named(first, item->name) && has_models_of_its_class(scene, item));
    }
    const uint32_t counts[] = {family->marks[0].count, first->objects.count};
    return pair_up(scene->host, &family->pairs, counts, ROUNDS, key_of_object, &how)
               ? adopt_pairs(scene, error)
               : tn_fail_memory(error);
}
