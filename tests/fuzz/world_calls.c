/* Random calls about a second level, which the game has loaded itself. */
#include <tenon/level_objects.h>
#include <tenon/origin.h>

#include "caller.h"
#include "worlds/gltf/writing.h"

#define MOST_ANNEXES 2u /* times that its objects are added */

/* A floor with a material; a shelf whose two colliders have different filters, so that it becomes
 * two bodies and a weld; a sensor on it; a hull that hangs from it; and a mesh that has the name of
 * one of the yard's bodies and hangs from the level. */
/* clang-format off */
#define KHR(members) "'extensions':{'KHR_physics_rigid_bodies':{" members "}}"
#define ANNEX TETRA \
    "'extensions':{'KHR_implicit_shapes':{'shapes':[{'type':'box'}]},'KHR_physics_rigid_bodies':{" \
    "'physicsMaterials':[{'name':'rubber','dynamicFriction':0.9}]," \
    "'physicsJoints':[{'limits':[{'linearAxes':[0,1,2],'max':1}]}]," \
    "'collisionFilters':[{'collisionSystems':['shelf'],'notCollideWithSystems':['ghost']}," \
    "{'collisionSystems':['ghost']}]}},'nodes':[" \
    "{" KHR("'collider':{'geometry':{'shape':0},'physicsMaterial':0}") "}," \
    "{'name':'shelf','translation':[0,4,0],'children':[2,3,4,5]," KHR("'motion':{}") "}," \
    "{'translation':[0,1,0]," KHR("'collider':{'geometry':{'shape':0},'collisionFilter':0}") "}," \
    "{" KHR("'collider':{'geometry':{'shape':0}}") "}," \
    "{'name':'bell'," KHR("'trigger':{'geometry':{'shape':0}}") "}," \
    "{'translation':[0,-2,0]," KHR("'joint':{'joint':0,'connectedNode':6}") "}," \
    "{'name':'bob','translation':[0,2,0]," KHR("'motion':{},'collider':{'collisionFilter':1," \
        "'geometry':{'mesh':0,'convexHull':true}}") "}," \
    "{'name':'ball','translation':[3,2,0]," \
        KHR("'motion':{},'collider':{'geometry':{'mesh':0}}") "}," \
    "{'translation':[3,2,0]," KHR("'joint':{'joint':0,'connectedNode':7}") "}]"
/* clang-format on */

void load_annex(caller *game)
{
    const char *text = HAS_GLTF ? text_of("[gltf]\nfile = %s\n", write_gltf(ANNEX))
                                : "[block floor]\nmin = -20 -20 -20\nmax = 20 20 20\n";
    tn_error error;
    if (tn_module_load(game->on.sim->sim, HAS_GLTF ? "gltf" : "boxes", text, &game->annex,
                       &error) != TN_OK) {
        fail_msg("%s", error.message);
    }
}

bool has_annex(const caller *game)
{
    const tn_world *world = tn_module_table(game->annex, TN_WORLD);
    const tn_queries *queries = game->on.queries;
    uint32_t i = 0;
    while (queries->world(queries, i) && queries->world(queries, i) != world) {
        i++;
    }
    return queries->world(queries, i) != NULL;
}

static void add_world(caller *game, const tn_world *world, tn_vec3 place)
{
    const tn_origin *origin = sim_table(game->on.sim, TN_ORIGIN);
    const bool had_it = has_annex(game);
    const tn_site site = {place.x, place.y, place.z};
    ATTEMPT(game, origin->add_world(origin, world, &site, &error))
    if (!had_it && has_annex(game)) {
        game->has_changed_level = true;
        const tn_site zero = origin->site(origin);
        const tn_vec3 expected =
            tn_vec((float)(site.x - zero.x), (float)(site.y - zero.y), (float)(site.z - zero.z));
        assert_vec_near(origin->world_position(origin, world), expected, 0);
    }
}

static uint32_t count_bodies(const caller *game)
{
    return game->on.bodies->list(game->on.bodies, NULL, 0);
}

static void add_objects(caller *game, const tn_level_objects *objects)
{
    const tn_joints *joints = sim_table(game->on.sim, TN_JOINTS);
    const uint32_t before = count_bodies(game);
    ATTEMPT(game, objects->add(objects, game->on.bodies, joints, &error))
    const uint32_t added = count_bodies(game) - before;
    assert_true(added == 0 || added == objects->count);
}

void call_worlds(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_bodies *bodies = game->on.bodies;
    const tn_origin *origin = sim_table(game->on.sim, TN_ORIGIN);
    const tn_world *world = tn_module_table(game->annex, TN_WORLD);
    const tn_level_objects *objects = tn_module_table(game->annex, TN_LEVEL_OBJECTS);
    switch (has_annex(game) ? pick(game, 4) : 0) {
    case 0:
        add_world(game, world, place);
        break;
    case 1:
        bodies->remove_world(bodies, world);
        game->has_changed_level = true;
        assert_vec_near(origin->world_position(origin, world), origin->world_position(origin, NULL),
                        0);
        break;
    default:
        if (objects && game->annex_count++ < MOST_ANNEXES) {
            add_objects(game, objects);
        }
    }
}
