#include "contacts.h"
#include "joints.h"
#include "surfaces.h"

#include <pthread.h>
#include <stdatomic.h>

const uint32_t engine_substeps = 4; /* as Box3D's manual advises */

typedef struct task {
    b3TaskCallback *run;
    void *context;
    atomic_bool finished;
} task;

struct engine {
    const tn_host *host;
    struct adapter *adapter;
    struct task_pool *pool;
    b3WorldId world;
    b3BodyId ground; /* stands for the world in joints */
    uint32_t step_count;
    ARRAY(b3ContactData) contacts;
    ARRAY(b3ShapeId) shapes;             /* with room for those of any one body */
    ARRAY(struct engine_body *) untiled; /* those with a mesh that may yet need tiles */
    float largest_part;                  /* that any dynamic body has had */
    bool may_need_tiles;
    uint32_t task_count;
    task tasks[B3_MAX_TASKS];
};

struct engine_body {
    b3BodyId id;
    mesh_set meshes;
    b3MassData unloaded;
    uint32_t untiled_place; /* plus one, or 0 */
};

/* Box3D keeps its worlds in one table for the whole process, and by default it prints. */
static pthread_mutex_t world_table = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t silenced = PTHREAD_ONCE_INIT;

static void drop_message(const char *message)
{
    (void)message;
}

static void silence(void)
{
    b3SetLogFcn(drop_message);
}

b3BodyId id_of_body(const struct engine *engine, const struct engine_body *body)
{
    return body ? body->id : engine->ground;
}

b3WorldId id_of_world(const struct engine *engine)
{
    return engine->world;
}

void *step_as_data(const struct engine *engine)
{
    return index_as_data(engine->step_count | 1u << 31);
}

static void run_task(void *context)
{
    task *work = context;
    work->run(work->context);
    work->finished = true;
}

static void *enqueue_task(b3TaskCallback *run, void *context, void *self, const char *name)
{
    (void)name;
    struct engine *engine = self;
    task *work = &engine->tasks[engine->task_count++];
    *work = (task){run, context, false};
    while (!task_pool_post(engine->pool, run_task, work)) {
        task_pool_help(engine->pool);
    }
    return work;
}

static void finish_task(void *posted, void *self)
{
    const struct engine *engine = self;
    const task *work = posted;
    while (!work->finished) {
        task_pool_help(engine->pool);
    }
}

static bool may_collide(b3ShapeId a, b3ShapeId b, void *adapter)
{
    return adapter_may_collide(adapter, index_of_shape(a), index_of_shape(b)) && sizes_suit(a, b);
}

tn_status engine_open(const tn_host *host, struct adapter *adapter, struct task_pool *pool,
                      struct engine **opened, tn_error *error)
{
    (void)pthread_once(&silenced, silence);
    struct engine *engine = host->allocate(host, sizeof *engine);
    if (!engine) {
        return tn_fail_memory(error);
    }
    engine->host = host;
    engine->adapter = adapter;
    engine->pool = pool;

    b3WorldDef definition = b3DefaultWorldDef();
    if (host->thread_count > 1) {
        definition.workerCount = host->thread_count;
        definition.enqueueTask = enqueue_task;
        definition.finishTask = finish_task;
        definition.userTaskContext = engine;
    }
    (void)pthread_mutex_lock(&world_table);
    if (b3GetWorldCount() < B3_MAX_WORLDS) {
        engine->world = b3CreateWorld(&definition);
    }
    (void)pthread_mutex_unlock(&world_table);
    if (B3_IS_NULL(engine->world)) {
        host->release(host, engine);
        return tn_fail(error, TN_UNSUPPORTED, "Box3D runs at most %d simulations in one process",
                       B3_MAX_WORLDS);
    }
    b3World_SetCustomFilterCallback(engine->world, may_collide, adapter);
    b3World_SetPreSolveCallback(engine->world, keeps_contact, adapter);
    combine_by_rules(engine->world);
    const b3BodyDef ground = b3DefaultBodyDef();
    engine->ground = b3CreateBody(engine->world, &ground);
    *opened = engine;
    return TN_OK;
}

void engine_wind_down(struct engine *engine)
{
    (void)engine;
}

void engine_close(struct engine *engine)
{
    const tn_host *host = engine->host;
    (void)pthread_mutex_lock(&world_table);
    b3DestroyWorld(engine->world);
    (void)pthread_mutex_unlock(&world_table);
    ARRAY_RELEASE(host, &engine->contacts);
    ARRAY_RELEASE(host, &engine->shapes);
    ARRAY_RELEASE(host, &engine->untiled);
    host->release(host, engine);
}

static b3BodyId create_body(const struct engine *engine, const body_recipe *recipe)
{
    const tn_body *body = &recipe->body;
    const uint32_t flags = body->flags;
    const b3Transform transform = to_transform(body->pose);
    b3BodyDef definition = b3DefaultBodyDef();
    definition.type = body->kind == TN_BODY_DYNAMIC     ? b3_dynamicBody
                      : body->kind == TN_BODY_KINEMATIC ? b3_kinematicBody
                                                        : b3_staticBody;
    definition.position = transform.p;
    definition.rotation = transform.q;
    definition.userData = index_as_data(recipe->index);
    /* Reused contacts lag behind a turning platform, and its load would spiral outward. */
    definition.enableContactRecycling = body->kind != TN_BODY_KINEMATIC;
    if (body->kind == TN_BODY_DYNAMIC) {
        definition.linearDamping = definition.angularDamping = body->damping;
        definition.gravityScale = body->gravity_scale;
        definition.motionLocks = (b3MotionLocks){flags & TN_BODY_LOCK_X,  flags & TN_BODY_LOCK_Y,
                                                 flags & TN_BODY_LOCK_Z,  flags & TN_BODY_LOCK_RX,
                                                 flags & TN_BODY_LOCK_RY, flags & TN_BODY_LOCK_RZ};
    }
    return b3CreateBody(engine->world, &definition);
}

static b3MassData mass_of(const tn_body *body)
{
    const tn_vec3 d = body->inertia, p = body->inertia_products;
    return (b3MassData){
        body->mass, to_vector(body->centre), {{d.x, p.x, p.y}, {p.x, d.y, p.z}, {p.y, p.z, d.z}}};
}

static bool reserve_shapes(struct engine *engine, const struct engine_body *body)
{
    return ARRAY_RESERVE(engine->host, &engine->shapes, b3Body_GetShapeCount(body->id));
}

/* False when memory runs out. */
static bool note_body(struct engine *engine, const body_recipe *recipe, struct engine_body *body)
{
    for (uint32_t i = 0; i < recipe->outline->parts.count && recipe->body.kind == TN_BODY_DYNAMIC;
         i++) {
        const float size = size_of_part(&recipe->outline->parts.items[i]);
        engine->may_need_tiles |= size > engine->largest_part;
        engine->largest_part = tn_max(size, engine->largest_part);
    }
    if (body->meshes.meshes.count > 0) {
        if (!ARRAY_PUSH(engine->host, &engine->untiled, body)) {
            return false;
        }
        body->untiled_place = engine->untiled.count;
        engine->may_need_tiles = true;
    }
    return reserve_shapes(engine, body);
}

static void unlist(struct engine *engine, struct engine_body *body)
{
    if (body->untiled_place > 0) {
        struct engine_body *last = engine->untiled.items[--engine->untiled.count];
        engine->untiled.items[body->untiled_place - 1] = last;
        last->untiled_place = body->untiled_place;
        body->untiled_place = 0;
    }
}

static bool tile_meshes(struct engine *engine)
{
    for (uint32_t i = engine->untiled.count; engine->may_need_tiles && i-- > 0;) {
        struct engine_body *body = engine->untiled.items[i];
        if (engine->largest_part > body->meshes.safe_size) {
            if (!attach_tiles(engine->host, &body->meshes) || !reserve_shapes(engine, body)) {
                return false;
            }
            unlist(engine, body);
        }
    }
    engine->may_need_tiles = false;
    return true;
}

tn_status engine_add(struct engine *engine, const body_recipe *recipe, struct engine_body **added,
                     tn_error *error)
{
    struct engine_body *body = engine->host->allocate(engine->host, sizeof *body);
    if (!body) {
        return tn_fail_memory(error);
    }
    body->id = create_body(engine, recipe);
    tn_status status = attach_shapes(body->id, recipe, &body->meshes, error);
    if (status == TN_OK && !note_body(engine, recipe, body)) {
        status = tn_fail_memory(error);
    }
    if (status != TN_OK) {
        engine_remove(engine, body);
        return status;
    }
    /* It also measures the body, which continuous collision and sleep go by. */
    b3Body_ApplyMassFromShapes(body->id);
    if (recipe->body.kind == TN_BODY_DYNAMIC) {
        b3Body_SetMassData(body->id, mass_of(&recipe->body));
        engine_set_velocity(engine, body, recipe->body.velocity, recipe->body.spin);
    }
    *added = body;
    return TN_OK;
}

void engine_remove(struct engine *engine, struct engine_body *body)
{
    b3DestroyBody(body->id);
    unlist(engine, body);
    release_meshes(engine->host, &body->meshes);
    engine->host->release(engine->host, body);
}

void engine_place(struct engine *engine, struct engine_body *body, tn_pose pose)
{
    (void)engine;
    const b3Transform transform = to_transform(pose);
    b3Body_SetTransform(body->id, transform.p, transform.q);
}

static int list_shapes(struct engine *engine, const struct engine_body *body)
{
    return b3Body_GetShapes(body->id, engine->shapes.items, (int)engine->shapes.capacity);
}

/* A contact that Box3D reuses keeps its material, so those of a surface that varies start anew. */
bool engine_resurface(struct engine *engine, struct engine_body *body, uint32_t index, bool varies)
{
    (void)index;
    if (!reserve_shapes(engine, body)) {
        return false;
    }
    if (varies) {
        engine_refilter(engine, body);
    }
    for (int i = list_shapes(engine, body); i-- > 0;) {
        resurface_shape(engine->adapter, engine->shapes.items[i]);
    }
    return reserve_shapes(engine, body);
}

/* Box3D asks about a shape's pairs anew only when its own filter changes. So this flips a category
 * bit that decides nothing. */
void engine_refilter(struct engine *engine, struct engine_body *body)
{
    for (int i = list_shapes(engine, body); i-- > 0;) {
        b3Filter filter = b3Shape_GetFilter(engine->shapes.items[i]);
        filter.categoryBits ^= 2;
        b3Shape_SetFilter(engine->shapes.items[i], filter, true);
    }
}

void engine_set_velocity(struct engine *engine, struct engine_body *body, tn_vec3 velocity,
                         tn_vec3 spin)
{
    (void)engine;
    b3Body_SetLinearVelocity(body->id, to_vector(velocity));
    b3Body_SetAngularVelocity(body->id, to_vector(spin));
}

void engine_add_force(struct engine *engine, struct engine_body *body, tn_vec3 force,
                      tn_vec3 torque)
{
    (void)engine;
    b3Body_ApplyForceToCenter(body->id, to_vector(force), true);
    b3Body_ApplyTorque(body->id, to_vector(torque), true);
}

bool engine_load(struct engine *engine, struct engine_body *body, float mass, float inertia)
{
    (void)engine;
    if (!b3Body_IsAwake(body->id)) {
        return false;
    }
    b3MassData loaded = body->unloaded = b3Body_GetMassData(body->id);
    loaded.mass += mass;
    loaded.inertia.cx.x += inertia;
    loaded.inertia.cy.y += inertia;
    loaded.inertia.cz.z += inertia;
    b3Body_SetMassData(body->id, loaded);
    return true;
}

void engine_unload(struct engine *engine, struct engine_body *body)
{
    (void)engine;
    b3Body_SetMassData(body->id, body->unloaded);
}

void engine_set_inertia(struct engine *engine, struct engine_body *body, float inertia)
{
    (void)engine;
    b3MassData mass = b3Body_GetMassData(body->id);
    mass.inertia = (b3Matrix3){{inertia, 0, 0}, {0, inertia, 0}, {0, 0, inertia}};
    b3Body_SetMassData(body->id, mass);
}

void engine_wake(struct engine *engine, struct engine_body *body)
{
    (void)engine;
    b3Body_SetAwake(body->id, true);
}

static bool wake_shape(b3ShapeId shape, void *context)
{
    (void)context;
    b3Body_SetAwake(b3Shape_GetBody(shape), true);
    return true;
}

void engine_wake_within(struct engine *engine, tn_bounds bounds)
{
    const b3AABB box = {to_vector(bounds.min), to_vector(bounds.max)};
    b3World_OverlapAABB(engine->world, box, b3DefaultQueryFilter(), wake_shape, NULL);
}

/* How many there are, or -1 when memory runs out. */
static int list_contacts(struct engine *engine, uint32_t index)
{
    const struct engine_body *body = adapter_handle(engine->adapter, index);
    const int capacity = body ? b3Body_GetContactCapacity(body->id) : 0;
    if (!ARRAY_RESERVE(engine->host, &engine->contacts, capacity)) {
        return -1;
    }
    return capacity ? b3Body_GetContactData(body->id, engine->contacts.items, capacity) : 0;
}

static bool report_contacts(struct engine *engine, const step_order *order, uint32_t index)
{
    const int count = list_contacts(engine, index);
    for (int i = 0; i < count; i++) {
        const b3ContactData *contact = &engine->contacts.items[i];
        const uint32_t a = index_of_shape(contact->shapeIdA), b = index_of_shape(contact->shapeIdB);
        /* Of two stirred bodies, the first reports. */
        if (a == index || !order->stirred[a]) {
            offer_contact(engine->adapter, a, b, contact);
        }
    }
    return count >= 0;
}

static void report_forces(struct engine *engine, uint32_t index)
{
    for (int i = 0, count = list_contacts(engine, index); i < count; i++) {
        report_force(engine->adapter, &engine->contacts.items[i]);
    }
}

void (*const engine_report_forces)(struct engine *engine, uint32_t index) = report_forces;

bool engine_step(struct engine *engine, const step_order *order)
{
    engine->task_count = 0;
    bool fits = tile_meshes(engine);
    b3World_SetGravity(engine->world, to_vector(order->gravity));
    b3World_EnableSleeping(engine->world, order->sleep);
    b3World_Step(engine->world, order->dt, (int)engine_substeps);
    engine->step_count++;
    mark_overloaded_joints(engine);
    for (uint32_t i = 0; i < order->stirred_count && fits; i++) {
        fits = report_contacts(engine, order, order->stirred_list[i]);
    }
    return fits;
}

void engine_report_motions(struct engine *engine)
{
    const b3BodyEvents events = b3World_GetBodyEvents(engine->world);
    for (int i = 0; i < events.moveCount; i++) {
        const b3BodyMoveEvent *move = &events.moveEvents[i];
        const engine_motion motion = {
            from_transform(move->transform), from_vector(b3Body_GetLinearVelocity(move->bodyId)),
            from_vector(b3Body_GetAngularVelocity(move->bodyId)), move->fellAsleep};
        adapter_take_motion(engine->adapter, (uint32_t)(uintptr_t)move->userData, &motion);
    }
}
