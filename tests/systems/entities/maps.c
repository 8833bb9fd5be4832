#include "maps.h"

#include <stdlib.h>

static const char *fields(const char *class_name, const char *keys)
{
    const char *text = text_of("\"classname\" \"%s\"\n", class_name);
    while (*keys) {
        const int key = (int)strcspn(keys, "=");
        const int value = (int)strcspn(keys + key + 1, ";");
        text = text_of("%s\"%.*s\" \"%.*s\"\n", text, key, keys, value, keys + key + 1);
        keys += key + 1 + value;
        keys += *keys == ';';
    }
    return text;
}

const char *point(const char *class_name, const char *keys)
{
    return text_of("{\n%s}\n", fields(class_name, keys));
}

const char *block(const char *class_name, const char *keys, int x0, int y0, int z0, int x1, int y1,
                  int z1)
{
    return text_of("{\n%s{\n"
                   "( %d 0 0 ) ( %d 1 0 ) ( %d 0 1 ) wall 0 0 0 1 1\n"
                   "( %d 0 0 ) ( %d 0 1 ) ( %d 1 0 ) wall 0 0 0 1 1\n"
                   "( 0 %d 0 ) ( 0 %d 1 ) ( 1 %d 0 ) wall 0 0 0 1 1\n"
                   "( 0 %d 0 ) ( 1 %d 0 ) ( 0 %d 1 ) wall 0 0 0 1 1\n"
                   "( 0 0 %d ) ( 1 0 %d ) ( 0 1 %d ) wall 0 0 0 1 1\n"
                   "( 0 0 %d ) ( 0 1 %d ) ( 1 0 %d ) wall 0 0 0 1 1\n}\n}\n",
                   fields(class_name, keys), x0, x0, x0, x1, x1, x1, y0, y0, y0, y1, y1, y1, z0, z0,
                   z0, z1, z1, z1);
}

const char *level_with(const char *first, ...)
{
    const char *text = block("worldspawn", "", -2048, -2048, -64, 2048, 2048, 0);
    va_list rest;
    va_start(rest, first);
    for (const char *entity = first; entity; entity = va_arg(rest, const char *)) {
        text = text_of("%s%s", text, entity);
    }
    va_end(rest);
    scratch_text("level.map", "%s%s", text,
                 point("info_player_start", "origin=-1000 0 24;angle=90"));
    return "level.map";
}

stage play(const char *game, const char *file, const char *more)
{
    return stage_open(IN_INCHES "world = brush\nmover = source\nsolver = rigid-prop\n"
                                "systems = script, entities\n[brush]\nfile = %s\n"
                                "[entities]\ngame = %s\n%s",
                      RATE, file, game, more);
}

tn_event run_until(stage *on, const char *event, uint32_t count)
{
    for (int tick = 0; tick < 60 * RATE && stage_count(on, event) < count; tick++) {
        stage_run(on, 1);
    }
    return stage_event(on, event, count - 1);
}

uint32_t send(const stage *on, const char *name, const char *input)
{
    const tn_entities *entities = sim_table(on->sim, TN_ENTITIES);
    return entities->send(entities, name, input, TN_ID_NONE);
}

const char *around_origin(const char *class_name, const char *keys)
{
    return block(class_name, keys, -32, -32, 0, 32, 32, 16);
}

const char *gate(void)
{
    return block("func_door", "targetname=gate;angle=-1;movedir=-90 0 0;wait=-1", 500, 0, 0, 508,
                 64, 64);
}

const char *tally_board(void)
{
    return text_of("%s%s%s", point("math_counter", "targetname=tally;OutValue=belt,SetSpeed,,0,-1"),
                   point("logic_relay", "OnSpawn=" TALLY(0)),
                   block("func_conveyor", "targetname=belt", 900, 900, 0, 964, 964, 8));
}

float tally_of(const stage *on)
{
    return tn_body_definition(on->bodies, stage_id(on, "belt")).surface_velocity.x;
}

void put_player(stage *on, float x, float y, float z)
{
    tn_body_set_position(on->bodies, stage_id(on, "player"), tn_vec(x, y, z));
    tn_body_set_velocity(on->bodies, stage_id(on, "player"), tn_vec(0, 0, 0));
    stage_run(on, 1);
}

const char *made_of(const char *texture, const char *entity)
{
    const char *at = NULL;
    while ((at = strstr(entity, ") wall 0 0 0 1 1"))) {
        entity = text_of("%.*s) %s%s", (int)(at - entity), entity, texture,
                         at + strlen(") wall 0 0 0 1 1"));
    }
    return entity;
}

tn_vec3 target_of(const stage *on, tn_id trigger)
{
    const tn_entities *entities = sim_table(on->sim, TN_ENTITIES);
    const char *target = tn_entity_value(entities->record(entities, trigger), "target");
    const tn_world *world = on->queries->world(on->queries, 0);
    const tn_geometry *level = world->geometry(world);
    for (uint32_t i = 0; i < level->entity_count; i++) {
        const char *name = tn_entity_value(&level->entities[i], "targetname");
        if (name && strcmp(name, target) == 0) {
            char *text = NULL;
            const float x = strtof(tn_entity_value(&level->entities[i], "origin"), &text);
            const float y = strtof(text, &text);
            return tn_vec(x, y, strtof(text, NULL));
        }
    }
    fail();
    return tn_vec(0, 0, 0);
}
