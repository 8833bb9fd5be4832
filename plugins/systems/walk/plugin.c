#include <tenon/plugin.h>
#include <tenon/solver.h>
#include <tenon/system.h>
#include <tenon/vehicles.h>

#include "common/io/text.h"
#include "describe.h"
#include "jump.h"
#include "state.h"
#include "text_map.h"

typedef struct walk_system {
    tn_walking table;
    tn_system system;
    level_mark level;
    scene_tables scene;
    text_map *maps; /* all that are not yet released */
    const tn_map *ini_map;
} walk_system;

static const scene_tables *scene_of(const tn_walking *walking)
{
    return &((const walk_system *)walking->self)->scene;
}

static void move_by(const tn_walking *walking, tn_id id, tn_vec3 delta, tn_walk_result *result)
{
    const tn_walk_result moved = body_move(scene_of(walking), id, delta, false);
    if (result) {
        *result = moved;
    }
}

/* An actor faces where it looks, and a chassis where it points. */
static float facing_of(const tn_walking *walking, const tn_object *object)
{
    tn_vehicle vehicle;
    const tn_vec3 view = tn_rotate(object->pose.rotation, tn_vec(1, 0, 0));
    return object->kind == TN_BODY_ACTOR ||
                   (object->kind == TN_BODY_DYNAMIC &&
                    tn_vehicle_find(scene_of(walking)->host, object->id, &vehicle))
               ? tn_atan2(view.x, view.y)
               : tn_walk_facing(walking, object->id);
}

static tn_vec3 direction(const tn_walking *walking, tn_id id, uint32_t way)
{
    tn_body body = tn_body_default();
    if (!walking->bodies->definition(walking->bodies, id, &body) || way > TN_WALK_UP) {
        return tn_vec(0, 0, 0);
    }
    const tn_vec3 level = tn_bearing_forward(body.facing, 0);
    return way == TN_WALK_FORWARD ? tn_bearing_forward(body.facing, body.pitch)
           : way == TN_WALK_RIGHT ? tn_vec(level.y, 0 - level.x, 0)
                                  : upward(walking->bodies);
}

static uint32_t jump(const tn_walking *walking, tn_id id, float height)
{
    return jump_to_height(scene_of(walking), id, height);
}

static void describe(const tn_walking *walking, tn_id observer, tn_id target, tn_words *words)
{
    const tn_object from = tn_body_read(walking->bodies, observer);
    const tn_object to = tn_body_read(walking->bodies, target);
    const tn_vec3 way = tn_sub(to.pose.position, from.pose.position);
    *words = from.id && to.id ? describe_way(tn_scale(way, 1 / scene_of(walking)->host->metre),
                                             facing_of(walking, &from))
                              : (tn_words){""};
}

/* Releases the text. */
static tn_status keep_map(walk_system *self, const char *file, char *text, float tile_size,
                          const tn_map **map, tn_error *error)
{
    const tn_host *host = self->scene.host;
    text_map *made = NULL;
    const tn_status status =
        text_map_build(host, self->scene.bodies, file, text, tile_size, &made, error);
    host->release(host, text);
    if (status == TN_OK) {
        made->next = self->maps;
        self->maps = made;
        *map = &made->map;
    }
    return status;
}

#define fail_no_place(error)                                                                       \
    tn_fail((error), TN_BAD_INPUT, "a text map needs a place for its handle")

static tn_status build_map(const tn_walking *walking, const char *given, float tile_size,
                           const tn_map **map, tn_error *error)
{
    static const char file[] = "text map";
    if (!map) {
        return fail_no_place(error);
    }
    *map = NULL;
    char *text = NULL;
    const tn_status status =
        given ? scene_of(walking)->host->decode_text(scene_of(walking)->host, file,
                                                     (const uint8_t *)given, strlen(given), &text,
                                                     error)
              : tn_fail(error, TN_BAD_INPUT, "a text map needs text, not NULL");
    return status == TN_OK ? keep_map(walking->self, file, text, tile_size, map, error) : status;
}

static tn_status load_map(const tn_walking *walking, const char *path, float tile_size,
                          const tn_map **map, tn_error *error)
{
    if (!map) {
        return fail_no_place(error);
    }
    *map = NULL;
    char *text = NULL;
    const tn_status status =
        path ? text_read(scene_of(walking)->host, path, &text, error)
             : tn_fail(error, TN_BAD_INPUT, "a text map needs a path, not NULL");
    return status == TN_OK ? keep_map(walking->self, path, text, tile_size, map, error) : status;
}

static void release_map(const tn_walking *walking, const tn_map *map)
{
    walk_system *self = walking->self;
    for (text_map **link = &self->maps; *link; link = &(*link)->next) {
        text_map *old = *link;
        if (&old->map == map) {
            *link = old->next;
            self->ini_map = self->ini_map == map ? NULL : self->ini_map;
            self->level.map = self->level.map == old ? NULL : self->level.map;
            text_map_remove_walls(self->scene.bodies, old);
            text_map_release(self->scene.host, old);
            return;
        }
    }
}

static const tn_map *ini_map(const tn_walking *walking)
{
    return ((const walk_system *)walking->self)->ini_map;
}

typedef struct tiles_values {
    const char *file;
    float size;
} tiles_values;

static tn_status load_tiles(walk_system *self, const tn_section *section, tn_error *error)
{
    const tiles_values *values = section->values;
    if (!values->file) {
        return section->entry_count == 0
                   ? TN_OK
                   : tn_fail_at(error, section->place,
                                "[tiles] needs a \"file\" that holds the map");
    }
    const tn_status status =
        load_map(&self->table, values->file, values->size, &self->ini_map, error);
    if (status != TN_OK) {
        tn_error_locate(error, tn_section_place(section, "file"));
        return status;
    }
    const tn_map *map = self->ini_map;
    if (map->depth == 0) {
        tn_log(self->scene.host, TN_LOG_WARNING, "%s: the map is empty", values->file);
    } else {
        tn_log(self->scene.host, TN_LOG_NOTE, "%s: %ld by %ld tiles, %u walls, %u markers",
               values->file, lrintf(map->width / values->size), lrintf(map->depth / values->size),
               map->wall_count, map->marker_count);
    }
    return TN_OK;
}

/* Every call acts at once, so it asks for no phase. */
static tn_status idle(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    (void)system, (void)tick, (void)error;
    return TN_OK;
}

static void destroy(void *instance)
{
    walk_system *self = instance;
    while (self->maps) {
        text_map *old = self->maps;
        self->maps = old->next;
        text_map_release(self->scene.host, old);
    }
    self->scene.host->release(self->scene.host, self);
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    walk_system *self = *instance = request->host->allocate(request->host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    self->scene = scene_tables_of(request->host);
    self->system = (tn_system){sizeof(tn_system), 0, self, idle};
    self->table = (tn_walking){.size = sizeof(tn_walking),
                               .self = self,
                               .bodies = self->scene.bodies,
                               .move_by = move_by,
                               .direction = direction,
                               .jump = jump,
                               .describe = describe,
                               .build_map = build_map,
                               .load_map = load_map,
                               .release_map = release_map,
                               .ini_map = ini_map};
    const tn_status status = load_tiles(self, request->sections, error);
    if (status != TN_OK) {
        destroy(self);
        return status;
    }
    level_mark_begin(&self->level, self->scene.bodies, self->maps,
                     ((const tiles_values *)request->sections->values)->file);
    return TN_OK;
}

static const void *table(void *instance, const char *interface)
{
    const walk_system *self = instance;
    return strcmp(interface, TN_WALKING) == 0  ? (const void *)&self->table
           : strcmp(interface, TN_SYSTEM) == 0 ? (const void *)&self->system
           : strcmp(interface, TN_STATE) == 0  ? &self->level.table
                                               : NULL;
}

static const tn_setting tiles_settings[] = {
    {TN_FIELD(tiles_values, file, PATH, NONE),
     .help = "a text map: # is wall, . and space are floor, and anything else marks a point"},
    {TN_FIELD(tiles_values, size, NUMBER, LENGTH), .fallback = "1 m", .least = "1 cm",
     .most = "1000 m", .help = "of a tile"},
};

static const tn_section_kind tiles_kind = {.name = "tiles",
                                           .help = "a level drawn as text, with north at the top",
                                           .settings = tiles_settings,
                                           .setting_count = TN_COUNT(tiles_settings),
                                           .values_size = sizeof(tiles_values)};

static const tn_need needs[] = {
    {.interface = TN_BODIES},
    {.interface = TN_QUERIES},
    {.interface = TN_EVENTS},
    {.interface = TN_SOLVER, .flags = TN_NEED_OPTIONAL},
    {.interface = TN_VEHICLES, .flags = TN_NEED_OPTIONAL | TN_NEED_LATE}};

static const tn_plugin descriptor = {
    .size = sizeof descriptor,
    .abi_major = TN_ABI_MAJOR,
    .abi_minor = TN_ABI_MINOR,
    .name = "walk",
    .version = TENON_VERSION,
    .help = "moves bodies by compass, says where things are, and builds levels from text maps",
    .offers = (const char *const[]){TN_WALKING, TN_SYSTEM, TN_STATE, NULL},
    .needs = needs,
    .need_count = TN_COUNT(needs),
    .section_kinds = &tiles_kind,
    .section_kind_count = 1,
    .capabilities =
        (const char *const[]){TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY, TN_CAN_NO_GLOBALS, NULL},
    .create = create,
    .destroy = destroy,
    .table = table,
};

const tn_plugin *tn_plugin_entry(void)
{
    return &descriptor;
}
