#include "entity.h"

#include "ladder.h"
#include "planes.h"

#define QUAKE_ORIGIN_HEIGHT 24.0 /* inches above the feet */
#define LADDER_MARGIN 1.0        /* inches that give a line some volume */

typedef struct destination {
    brush_role role;
    uint32_t group;
    dvec shift;
} destination;

void entity_read_field(importer *import, tokenizer *tokens)
{
    const token key = token_next(tokens);
    const token value = token_next(tokens);
    if (key.kind != TOKEN_QUOTED) {
        token_unexpected(tokens, key, "a key in quotes");
    } else if (value.kind != TOKEN_QUOTED) {
        token_unexpected(tokens, value, "a value in quotes");
    } else {
        draft_add_field(import, key.text, value.text);
        token_stop_on(tokens, import->status);
    }
}

static uint32_t contents_in_role(brush_role role, uint32_t contents)
{
    switch (role) {
    case ROLE_TRIGGER:
        return TN_CONTENTS_TRIGGER;
    case ROLE_LADDER:
        return (contents & TN_CONTENTS_LADDER) ? contents : TN_CONTENTS_LADDER;
    case ROLE_PROP_CLIP:
        return TN_CONTENTS_SOLID;
    case ROLE_DECORATION:
        return 0;
    case ROLE_SOLID:
    case ROLE_STATIC:
        /* To the compilers the trigger texture is only unseen: it is the class that makes a
         * trigger. With a class that we do not know, the texture is the best hint there is. */
        return contents == TN_CONTENTS_TRIGGER ? TN_CONTENTS_SOLID : contents;
    default:
        return contents;
    }
}

static bool is_movable(brush_role role)
{
    return role == ROLE_MOVABLE || role == ROLE_SOLID || role == ROLE_PROP_CLIP;
}

/* Made on first use, so that an entity without anything to collide with has no group. */
static uint32_t group_of(importer *import, destination *to)
{
    if (to->group == 0 && (is_movable(to->role) || to->role == ROLE_TRIGGER)) {
        import_check(import, level_add_group(import->builder, &to->group, import->error));
        import->tally.groups++;
    }
    return to->group;
}

static void skip_brush(importer *import, const draft_brush *brush, const char *cause)
{
    import->tally.broken_brushes++;
    import_warn(import, brush->line, "entity %u, brush %u is skipped: %s", import->tally.entities,
                brush->number, cause);
}

static bool add_piece(importer *import, destination *to, const draft_brush *brush,
                      const brush_side *sides, uint32_t contents)
{
    const uint32_t group = group_of(import, to);
    if (!import_ok(import)) {
        return false;
    }
    tn_error cause;
    const tn_status status =
        level_add_brush(import->builder, group, sides, brush->side_count, contents, &cause);
    if (status == TN_BAD_INPUT) {
        skip_brush(import, brush, cause.message);
    } else if (status != TN_OK) {
        import_fail_memory(import);
    }
    return status == TN_OK;
}

static void add_brush(importer *import, destination *to, const draft_brush *brush)
{
    const uint32_t contents = contents_in_role(to->role, brush->contents);
    if (contents == 0) {
        import->tally.idle_brushes++;
        return;
    }
    if (brush->side_count == 0 || brush->side_count > MOST_SIDES) {
        skip_brush(import, brush, brush->side_count ? "it has over 1024 sides" : "it has no sides");
        return;
    }
    const double inch = import->host->inch;
    brush_side *sides = import->draft.sides.items + brush->first_side;
    for (uint32_t i = 0; i < brush->side_count; i++) {
        sides[i].offset = (sides[i].offset + dvec_dot(dvec_at(sides[i].normal), to->shift)) * inch;
    }
    const bool climbed_from_outside = (contents & BLOCKS_PLAYERS) || to->role == ROLE_LADDER;
    if (add_piece(import, to, brush, sides, contents) && (contents & TN_CONTENTS_LADDER) &&
        climbed_from_outside) {
        ladder_widen(sides, import->draft.side_marks.items + brush->first_side, brush->side_count,
                     inch);
        add_piece(import, to, brush, sides, TN_CONTENTS_LADDER);
    }
}

static void add_mesh(importer *import, destination *to, const draft_mesh *mesh)
{
    /* Triangles have no inside, so they cannot be triggers or ladders. */
    if (to->role != ROLE_STATIC && !is_movable(to->role)) {
        import->tally.idle_surfaces++;
        return;
    }
    const tn_vec3 shift = dvec_round(to->shift);
    tn_vec3 *vertices = import->draft.vertices.items + mesh->first_vertex;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = tn_scale(tn_add(vertices[i], shift), import->host->inch);
    }
    const tn_mesh native = {.vertices = vertices,
                            .indices = import->draft.indices.items + mesh->first_index,
                            .vertex_count = mesh->vertex_count,
                            .triangle_count = mesh->triangle_count,
                            .contents = mesh->contents,
                            .material = mesh->material};
    const uint32_t group = group_of(import, to);
    tn_error cause;
    const tn_status status =
        import_ok(import) ? level_add_mesh(import->builder, group, &native, &cause) : TN_OK;
    if (status == TN_BAD_INPUT) {
        import_fail(import, "entity %u has a bad curve or displacement: %s", import->tally.entities,
                    cause.message);
    } else if (status != TN_OK) {
        import_fail_memory(import);
    }
}

static bool find_centre(importer *import, const draft_brush *brush, dvec *centre)
{
    polyhedron shape = {0};
    const bool closed = shape_of_sides(import, brush->first_side, brush->side_count, &shape);
    dvec low = {INFINITY, INFINITY, INFINITY};
    dvec high = dvec_negate(low);
    for (uint32_t i = 0; closed && i < shape.corners.count; i++) {
        low = dvec_min(low, shape.corners.items[i]);
        high = dvec_max(high, shape.corners.items[i]);
    }
    *centre = dvec_scale(dvec_add(low, high), 0.5);
    polyhedron_release(import->host, &shape);
    return closed;
}

/* As a compiler does, so that a door has its hinge whether or not the map was compiled. */
static void take_origin_from(importer *import, const draft_brush *brush)
{
    dvec centre;
    if (!find_centre(import, brush, &centre)) {
        skip_brush(import, brush, "it marks an origin but is not closed");
        return;
    }
    draft_set_vector(import, "origin", centre);
}

static void add_fields(importer *import, uint32_t group)
{
    const draft *entity = &import->draft;
    tn_field *fields = import_allocate(import, sizeof *fields * entity->fields.count);
    if (import_ok(import)) {
        for (uint32_t i = 0; i < entity->fields.count; i++) {
            fields[i] = (tn_field){entity->characters.items + entity->fields.items[i].key,
                                   entity->characters.items + entity->fields.items[i].value};
        }
        const tn_entity record = {fields, entity->fields.count, group};
        import_check(import, level_add_entity(import->builder, &record, import->error));
    }
    import->host->release(import->host, fields);
}

static void add_spawn(importer *import)
{
    double origin[3] = {0};
    double angles[3] = {0};
    if (!draft_numbers(import, "origin", origin, 3) && draft_value(&import->draft, "origin")) {
        return;
    }
    if (!draft_numbers(import, "angles", angles, 3)) {
        draft_numbers(import, "angle", &angles[1], 1);
    }
    origin[2] -= import->game == GAME_SOURCE ? 0 : QUAKE_ORIGIN_HEIGHT;
    const tn_vec3 feet = dvec_round(dvec_at(origin));
    const tn_spawn spawn = {tn_scale(feet, import->host->inch), (float)angles[1]};
    import_check(import, level_add_spawn(import->builder, spawn, import->error));
    import->tally.spawns++;
}

/* Half-Life 2's ladders have no brush, only the two points between which the feet climb. */
static void draft_ladder_between_points(importer *import, dvec shift)
{
    double ends[2][3];
    if (!draft_numbers(import, "point0", ends[0], 3) ||
        !draft_numbers(import, "point1", ends[1], 3)) {
        return;
    }
    const dvec low = dvec_sub(dvec_min(dvec_at(ends[0]), dvec_at(ends[1])), shift);
    const dvec high = dvec_sub(dvec_max(dvec_at(ends[0]), dvec_at(ends[1])), shift);
    for (uint32_t axis = 0; axis < 3; axis++) {
        brush_side near = {.offset = LADDER_MARGIN - dvec_part(low, axis)};
        brush_side far = {.offset = LADDER_MARGIN + dvec_part(high, axis)};
        near.normal[axis] = -1;
        far.normal[axis] = 1;
        draft_add_side(import, near, TN_CONTENTS_LADDER);
        draft_add_side(import, far, TN_CONTENTS_LADDER);
    }
    draft_end_brush(import, TN_CONTENTS_LADDER, 0, import->draft.line);
}

static void find_origin(importer *import)
{
    const draft *entity = &import->draft;
    for (uint32_t i = 0; i < entity->brushes.count && import_ok(import); i++) {
        if (entity->brushes.items[i].contents == MARK_ORIGIN) {
            take_origin_from(import, &entity->brushes.items[i]);
        }
    }
}

static void add_geometry(importer *import, destination *to)
{
    const draft *entity = &import->draft;
    for (uint32_t i = 0; i < entity->brushes.count && import_ok(import); i++) {
        if (entity->brushes.items[i].contents != MARK_ORIGIN) {
            add_brush(import, to, &entity->brushes.items[i]);
        }
    }
    for (uint32_t i = 0; i < entity->meshes.count && import_ok(import); i++) {
        add_mesh(import, to, &entity->meshes.items[i]);
    }
}

static void hold_prop_clip(importer *import, dvec shift)
{
    IMPORT_PUSH(import, &import->prop_clips,
                (held_entity){import->tally.entities, shift, import->draft});
    if (import_ok(import)) {
        import->draft = (draft){0};
    }
}

void entity_add_prop_clips(importer *import)
{
    const uint32_t entity_count = import->tally.entities;
    for (uint32_t i = 0; i < import->prop_clips.count; i++) {
        const held_entity *held = &import->prop_clips.items[i];
        draft_release(import);
        import->draft = held->draft;
        if (import_ok(import)) {
            destination to = {.role = ROLE_PROP_CLIP, .shift = held->shift};
            import->tally.entities = held->number; /* for warnings */
            level_end_identity(import->builder);
            add_geometry(import, &to);
            level_set_entity_group(import->builder, held->number, to.group);
        }
    }
    import->tally.entities = entity_count;
    ARRAY_RELEASE(import->host, &import->prop_clips);
}

void entity_merge_into_level(importer *import)
{
    add_geometry(import, &(destination){.role = ROLE_STATIC});
    draft_clear(&import->draft);
}

void entity_commit(importer *import, brush_placement placement)
{
    draft *entity = &import->draft;
    const char *class_name = draft_value(entity, "classname");
    const bool is_spawn = class_name && is_spawn_class(span_of(class_name));
    destination to = {.role = class_name ? role_of_class(span_of(class_name)) : ROLE_STATIC};
    double origin[3];
    if (placement == ABOUT_ORIGIN && draft_numbers(import, "origin", origin, 3)) {
        to.shift = dvec_at(origin);
    }
    if (to.role == ROLE_LADDER && entity->brushes.count == 0) {
        draft_ladder_between_points(import, to.shift);
    }
    if (to.role != ROLE_STATIC) {
        find_origin(import);
    }
    if (to.role != ROLE_PROP_CLIP) {
        add_geometry(import, &to);
    }
    add_fields(import, to.group);
    if (to.role == ROLE_PROP_CLIP && import_ok(import)) {
        hold_prop_clip(import, to.shift);
    }
    if (is_spawn && import_ok(import)) {
        add_spawn(import);
    }
    import->tally.entities++;
    draft_clear(entity);
}
