#include "shape_section.h"

#include <stdlib.h>

#include "common/math/convex_hull.h"
#include "common/shape/bounds.h"
#include "section_rules.h"

enum {
    UP_Y,
    UP_Z
};
const char *const up_axes[] = {[UP_Y] = "y", [UP_Z] = "z", NULL};

enum {
    MOST_PARTS = 1000000
};

static const char *const shape_keys[] = {"box",   "sphere", "capsule", "cylinder",
                                         "model", "hull",   "mesh",    NULL};

/* clang-format off */
const tn_setting shape_settings[SHAPE_SETTING_COUNT] = {
    {KEY(body, TEXT, NONE), .help = "the name of the [body] that it is a part of"},
    SHAPE_KEYS("a box of these full sizes"),
    {KEY(position, NUMBER, LENGTH), .components = 3, .fallback = "0 0 0",
     .help = "within the body: of its centre, or of its OBJ file's origin"},
    {KEY(rotation, NUMBER, ANGLE), .components = 3, .fallback = "0 0 0",
     .help = "within the body: about x, then y, then z"},
    {KEY(density, NUMBER, DENSITY), .least = "0.001", .most = "1e9",
     .help = "in place of the body's"},
    {KEY(material, TEXT, NONE), .help = "in place of the body's"},
    {KEY(count, INTEGER, NONE), .components = 3, .least = "1", .most = "1000000",
     .help = "repeats it on a grid from its position"},
    {KEY(spacing, NUMBER, LENGTH), .components = 3,
     .help = "of that grid; by default the copies touch"},
};
/* clang-format on */

double grid_count(const body_values *values)
{
    const int32_t *count = values->count;
    return count[0] == TN_UNSET_INTEGER ? 1 : (double)count[0] * count[1] * count[2];
}

tn_vec3 grid_offset(const body_values *values, uint32_t place, tn_vec3 usual_spacing)
{
    const bool is_grid = values->count[0] != TN_UNSET_INTEGER;
    const uint32_t across = is_grid ? (uint32_t)values->count[0] : 1;
    const uint32_t deep = is_grid ? (uint32_t)values->count[1] : 1;
    const uint32_t x = place % across, y = place / across % deep, z = place / across / deep;
    const tn_vec3 spacing = tn_is_set(values->spacing.x) ? values->spacing : usual_spacing;
    return tn_vec((float)x * spacing.x, (float)y * spacing.y, (float)z * spacing.z);
}

tn_vec3 size_of_shapes(const tn_shape *shapes, uint32_t count, tn_quat rotation)
{
    tn_bounds all = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < count; i++) {
        const tn_pose offset = {tn_sub(shapes[i].offset.position, shapes[0].offset.position),
                                shapes[i].offset.rotation};
        const tn_bounds bounds =
            shape_bounds(&shapes[i], tn_pose_multiply((tn_pose){{0, 0, 0}, rotation}, offset));
        all = i == 0 ? bounds : tn_bounds_merge(all, bounds);
    }
    return tn_scale(tn_bounds_half(all), 2);
}

/* NULL where the section has none. */
static const char *shape_key(const tn_section *section)
{
    const char *const *key = shape_keys;
    while (*key && !tn_section_entry(section, *key)) {
        key++;
    }
    return *key;
}

static const char *owner_of(const tn_section *part)
{
    return ((const body_values *)part->values)->body;
}

static int compare_parts(const void *first, const void *second)
{
    const tn_section *a = *(const tn_section *const *)first,
                     *b = *(const tn_section *const *)second;
    const int order = strcmp(owner_of(a), owner_of(b));
    return order != 0 ? order : (a > b) - (a < b);
}

/* Where that body's parts begin and end. */
static uint32_t parts_of(const part_sections *parts, const char *body, uint32_t *end)
{
    uint32_t low = 0;
    for (uint32_t high = parts->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(owner_of(parts->items[middle]), body) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (*end = low; *end < parts->count && strcmp(owner_of(parts->items[*end]), body) == 0;) {
        ++*end;
    }
    return low;
}

static tn_status check_part(const tn_section *part, double *total, tn_error *error)
{
    tn_status status = TN_OK;
    *total += grid_count(part->values);
    if (!owner_of(part) || !owner_of(part)[0]) {
        status = tn_fail(error, TN_BAD_INPUT, "say whose part it is, with \"body = NAME\"");
    } else if (!shape_key(part)) {
        status = tn_fail(error, TN_BAD_INPUT,
                         "it needs one of box, sphere, capsule, cylinder, model, hull and mesh");
    } else if (*total > MOST_PARTS) {
        status = tn_fail(error, TN_BAD_INPUT, "that makes %.0f parts, and an ini makes at most %d",
                         *total, MOST_PARTS);
    }
    return blame_section(part, "", status, error);
}

static tn_status refuse_stray_parts(const tn_create_request *request,
                                    const tn_section_kind *body_kind, const part_sections *parts,
                                    tn_error *error)
{
    bool *owned = request->host->allocate(request->host, parts->count);
    if (!owned) {
        return tn_fail_memory(error);
    }
    for (const tn_section *body = request->sections;
         body != request->sections + request->section_count; body++) {
        uint32_t end = 0;
        for (uint32_t i = body->kind == body_kind ? parts_of(parts, body->name, &end) : 0;
             i < end;) {
            owned[i++] = true;
        }
    }
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < parts->count && status == TN_OK; i++) {
        if (!owned[i]) {
            const tn_section *part = parts->items[i];
            status = tn_fail(error, TN_BAD_INPUT, "there is no [body %.100s]", owner_of(part));
            status = blame_section(part, "body", status, error);
        }
    }
    request->host->release(request->host, owned);
    return status;
}

tn_status find_parts(const tn_create_request *request, const tn_section_kind *shape_kind,
                     const tn_section_kind *body_kind, part_sections *parts, tn_error *error)
{
    double total = 0;
    for (uint32_t i = 0; i < request->section_count; i++) {
        const tn_section *section = &request->sections[i];
        if (section->kind != shape_kind) {
            continue;
        }
        if (check_part(section, &total, error) != TN_OK) {
            return TN_BAD_INPUT;
        }
        if (!ARRAY_PUSH(request->host, parts, section)) {
            return tn_fail_memory(error);
        }
    }
    if (parts->count == 0) {
        return TN_OK;
    }
    qsort(parts->items, parts->count, sizeof(const tn_section *), compare_parts);
    return refuse_stray_parts(request, body_kind, parts, error);
}

static tn_shape box_around(const obj_model *model, float inch)
{
    tn_bounds bounds = {model->vertices[0], model->vertices[0]};
    for (uint32_t i = 1; i < model->vertex_count; i++) {
        bounds = tn_bounds_merge(bounds, (tn_bounds){model->vertices[i], model->vertices[i]});
    }
    /* A flat model, such as a sign, still gets a box that can be simulated. */
    tn_shape shape = tn_shape_of_kind(TN_SHAPE_BOX);
    shape.half = tn_vec_max(tn_bounds_half(bounds), tn_vec(inch / 2, inch / 2, inch / 2));
    shape.offset.position = tn_bounds_centre(bounds);
    return shape;
}

static tn_status shape_from_file(const struct scene *scene, const body_values *values,
                                 shape_file *file, tn_shape *shape, tn_error *error)
{
    const tn_host *host = scene->host;
    const char *path = values->hull ? values->hull : values->mesh ? values->mesh : values->model;
    obj_model *model = &file->model;
    tn_status status =
        values->mesh ? obj_read(host, path, model, error)
                     : obj_read_vertices(host, path, &model->vertices, &model->vertex_count, error);
    if (status != TN_OK) {
        *model = (obj_model){0};
        return status;
    }
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        const tn_vec3 p = tn_scale(model->vertices[i], values->scale);
        model->vertices[i] = values->up == UP_Y ? tn_vec(p.x, -p.z, p.y) : p;
    }
    if (values->hull) {
        status =
            polytope_from_points(host, model->vertices, model->vertex_count, &file->convex, error);
        *shape = tn_shape_convex(file->convex);
    } else if (!values->mesh) {
        *shape = box_around(model, host->inch);
    } else if ((file->convex = host->allocate(host, sizeof *file->convex))) {
        *file->convex = tn_triangles(model->vertices, model->vertex_count, model->indices,
                                     model->triangle_count);
        *shape = tn_shape_mesh(file->convex);
        status = shape_check(shape, &scene->shapes.rules, error);
    } else {
        status = tn_fail_memory(error);
    }
    tn_error_locate(status == TN_OK ? NULL : error, (tn_place){.file = path});
    return status;
}

static tn_shape plain_shape(const body_values *values, float metre)
{
    if (tn_is_set(values->sphere)) {
        return tn_shape_sphere(values->sphere);
    }
    if (tn_is_set(values->capsule[0])) {
        return tn_shape_capsule(values->capsule[0], values->capsule[1]);
    }
    if (tn_is_set(values->cylinder[0])) {
        return tn_shape_cylinder(values->cylinder[0], values->cylinder[1]);
    }
    return tn_is_set(values->box.x) ? tn_shape_box(values->box.x, values->box.y, values->box.z)
                                    : tn_shape_box(metre, metre, metre);
}

static tn_status read_shape(const struct scene *scene, const tn_section *section, shape_list *list,
                            tn_shape *shape, tn_error *error)
{
    if (refuse_rival_keys(section, shape_keys, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    const body_values *values = section->values;
    *shape = plain_shape(values, scene->host->metre);
    tn_status status = TN_OK;
    if (values->hull || values->model || values->mesh) {
        status = ARRAY_PUSH(scene->host, &list->files, (shape_file){0})
                     ? shape_from_file(scene, values, &list->files.items[list->files.count - 1],
                                       shape, error)
                     : tn_fail_memory(error);
    }
    const char *key = shape_key(section);
    return blame_section(section, key ? key : "", status, error);
}

static bool list_shape(const tn_host *host, shape_list *list, tn_shape shape, const char *name)
{
    return ARRAY_PUSH(host, &list->materials, name) && ARRAY_PUSH(host, &list->shapes, shape);
}

static tn_status add_part(const struct scene *scene, const tn_section *part, shape_list *list,
                          tn_error *error)
{
    const body_values *values = part->values;
    tn_shape shape;
    tn_status status = read_shape(scene, part, list, &shape, error);
    if (status != TN_OK) {
        return status;
    }
    shape.offset = tn_pose_multiply(
        (tn_pose){values->position, tn_quat_from_angles(values->rotation)}, shape.offset);
    shape.density = tn_set_or(values->density, 0);
    const tn_vec3 size = size_of_shapes(&shape, 1, tn_quat_identity());
    for (uint32_t i = 0; i < grid_count(values) && status == TN_OK; i++) {
        tn_shape copy = shape;
        copy.offset.position = tn_add(shape.offset.position, grid_offset(values, i, size));
        status = list_shape(scene->host, list, copy, values->material)
                     ? shape_check(&copy, &scene->shapes.rules, error)
                     : tn_fail_memory(error);
    }
    return blame_section(part, "", status, error);
}

tn_status gather_shapes(const struct scene *scene, const tn_section *body,
                        const part_sections *parts, shape_list *list, tn_error *error)
{
    uint32_t end = 0;
    const uint32_t first = parts_of(parts, body->name, &end);
    tn_status status = TN_OK;
    if (first == end || shape_key(body)) {
        tn_shape shape;
        status = read_shape(scene, body, list, &shape, error);
        if (status == TN_OK && !list_shape(scene->host, list, shape, NULL)) {
            status = tn_fail_memory(error);
        }
    }
    for (uint32_t i = first; i < end && status == TN_OK; i++) {
        status = add_part(scene, parts->items[i], list, error);
    }
    return status;
}

void release_shapes(const tn_host *host, shape_list *list)
{
    for (uint32_t i = 0; i < list->files.count; i++) {
        obj_release(host, &list->files.items[i].model);
        host->release(host, list->files.items[i].convex);
    }
    ARRAY_RELEASE(host, &list->files);
    ARRAY_RELEASE(host, &list->shapes);
    ARRAY_RELEASE(host, &list->materials);
}
