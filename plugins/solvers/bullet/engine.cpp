#include "common/base/pair_limit.h"
#include "joints.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <cmath>
#include <vector>

namespace
{

/* In metres and radians: a body that gets this far from where it was has not been resting. */
constexpr float restless_distance = 0.02f;
constexpr float restless_angle = 0.05f;

/* A fast body is swept as a ball. This much of its core clears the ground that it slides on. */
constexpr float swept_share = 0.8f;

/* In metres. Bullet undoes a smaller overlap by giving the bodies speed. At its own 4 cm, dead
 * collisions bounce and actors drive props. */
constexpr float pushing_overlap = 0.002f;
/* In metres. Bullet finds new contacts between boxes only while they overlap, so without this a
 * box drops for a step whenever its support is shifted. */
constexpr float resting_overlap = 0.0002f;

/* Bullet puts to sleep what stays under 0.8 m/s, which freezes bodies in plain motion. A lower
 * speed would be crossed by its own trembling, so this goes by distance. */
void keep_awake_if_moving(engine_body &body)
{
    const btTransform &now = body.getWorldTransform();
    const btMatrix3x3 turn = now.getBasis() - body.resting_place.getBasis();
    if (now.getOrigin().distance(body.resting_place.getOrigin()) > restless_distance ||
        turn[0].length2() + turn[1].length2() > restless_angle * restless_angle) {
        body.resting_place = now;
        body.activate();
    }
}

struct pair_filter final : btOverlapFilterCallback {
    const struct adapter *adapter = nullptr;

    bool needBroadphaseCollision(btBroadphaseProxy *a, btBroadphaseProxy *b) const override
    {
        return adapter_may_collide(adapter, index_of(a->m_clientObject),
                                   index_of(b->m_clientObject));
    }
};

struct waker final : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy *proxy) override
    {
        static_cast<btCollisionObject *>(proxy->m_clientObject)->activate();
        return true;
    }
};

struct pair_finder final : btDbvt::ICollide {
    btOverlappingPairCache *cache = nullptr;

    using ICollide::Process;
    void Process(const btDbvtNode *a, const btDbvtNode *b) override
    {
        cache->addOverlappingPair(static_cast<btDbvtProxy *>(a->data),
                                  static_cast<btDbvtProxy *>(b->data));
    }
};

/* What a world needs to have been made before it. */
struct machinery {
    btDefaultCollisionConfiguration configuration;
    reviewing_dispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    pair_filter filter;
};

} // namespace

/* Bullet's hooks for contacts and its switch for sleep are global to the process. Overriding the
 * world's stages does the same for one simulation. */
struct engine final : machinery, btDiscreteDynamicsWorld {
    engine() : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration)
    {
    }

    struct adapter *adapter = nullptr;
    std::vector<rebound> rebounds;
    tn_vec3 gravity{};
    figure *last_shapes = nullptr;
    btRigidBody ground{0, nullptr, nullptr}; /* stands for the world in joints */

    btAlignedObjectArray<btRigidBody *> &dynamic_bodies()
    {
        return m_nonStaticRigidBodies;
    }

    btAlignedObjectArray<btTypedConstraint *> &constraints()
    {
        return m_constraints;
    }

    /* Kinematic bodies are told their velocity, and need not have it guessed from their poses. */
    void saveKinematicState(btScalar /*dt*/) override
    {
    }

    void updateActivationState(btScalar dt) override
    {
        if (!dispatcher.order->sleep) {
            return;
        }
        for (int i = 0; i < dynamic_bodies().size(); i++) {
            if (dynamic_bodies()[i]->isActive()) {
                keep_awake_if_moving(*static_cast<engine_body *>(dynamic_bodies()[i]));
            }
        }
        btDiscreteDynamicsWorld::updateActivationState(dt);
    }

    /* The contacts of fast bodies come from sweeps, which pass the dispatcher by. */
    void createPredictiveContacts(btScalar dt) override
    {
        dispatcher.is_sweeping = dispatcher.order->has_one_way;
        btDiscreteDynamicsWorld::createPredictiveContacts(dt);
        dispatcher.is_sweeping = false;
        rebounds.clear();
        for (int i = 0; i < m_predictiveManifolds.size(); i++) {
            dispatcher.review_swept(*m_predictiveManifolds[i]);
            if (m_predictiveManifolds[i]->getNumContacts() > 0) {
                rebounds.emplace_back(*m_predictiveManifolds[i], dt);
            }
        }
    }

    void integrateTransforms(btScalar dt) override
    {
        dispatcher.is_sweeping = dispatcher.order->has_one_way;
        btDiscreteDynamicsWorld::integrateTransforms(dt);
        dispatcher.is_sweeping = false;
        for (const rebound &each : rebounds) {
            each.finish();
        }
        releasePredictiveContacts(); /* or they would outlive a body that is removed */
    }
};

const uint32_t engine_substeps = 1;

btDynamicsWorld &world_of(struct engine *engine)
{
    return *engine;
}

btRigidBody &ground_of(struct engine *engine)
{
    return engine->ground;
}

tn_status engine_open(const tn_host * /*host*/, struct adapter *adapter,
                      struct task_pool * /*pool*/, struct engine **opened, tn_error *error)
{
    auto *world = new engine;
    if (!world) {
        return tn_fail_memory(error);
    }
    world->filter.adapter = world->dispatcher.adapter = world->adapter = adapter;
    world->getPairCache()->setOverlapFilterCallback(&world->filter);
    world->getSolverInfo().m_splitImpulsePenetrationThreshold = -pushing_overlap;
    world->getSolverInfo().m_linearSlop = resting_overlap;
    world->getSolverInfo().m_solverMode |= SOLVER_ENABLE_FRICTION_DIRECTION_CACHING; /* for belts */
    world->getDispatchInfo().m_enableSatConvex = true; /* or a sliding box sinks in triangles */
    world->setForceUpdateAllAabbs(false);
    *opened = world;
    return TN_OK;
}

/* Removing a body searches all pairs for its own, so the pairs go first. */
void engine_wind_down(struct engine *engine)
{
    btOverlappingPairCache *cache = engine->getPairCache();
    while (const int count = cache->getNumOverlappingPairs()) {
        const btBroadphasePair &last = cache->getOverlappingPairArray()[count - 1];
        cache->removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &engine->dispatcher);
    }
    engine->dynamic_bodies().clear();
    engine->constraints().clear();
}

void engine_close(struct engine *engine)
{
    drop_figure(engine->last_shapes);
    delete engine;
}

/* 1 along each axis whose lock is not set, of which `lock_x` is the first. */
static btVector3 freedom_of(uint32_t flags, uint32_t lock_x)
{
    return {flags & lock_x ? 0.0f : 1.0f, flags & lock_x << 1 ? 0.0f : 1.0f,
            flags & lock_x << 2 ? 0.0f : 1.0f};
}

/* Bullet multiplies two frictions, and the product of the roots is the geometric mean. */
static void set_friction(engine_body &body, float friction)
{
    body.setFriction(std::sqrt(friction));
}

static void make_dynamic(engine_body &body, const body_recipe &recipe, tn_vec3 gravity)
{
    const tn_body &source = recipe.body;
    body.mass = source.mass;
    body.inertia = body.shapes->inertia;
    body.gravity_scale = source.gravity_scale;
    body.setFlags(body.getFlags() | BT_DISABLE_WORLD_GRAVITY);
    body.setGravity(to_vector(tn_scale(gravity, body.gravity_scale)));
    /* Bullet's damping is the share that is gone after a whole second. */
    const float lost = 1 - std::exp(-source.damping);
    body.setDamping(lost, lost);
    body.setLinearVelocity(to_vector(source.velocity));
    body.setAngularVelocity(to_vector(source.spin));
    body.setLinearFactor(freedom_of(source.flags, TN_BODY_LOCK_X));
    body.setAngularFactor(freedom_of(source.flags, TN_BODY_LOCK_RX));
    /* Bullet's gyroscopic torque does not heed the locks. */
    if (source.flags & ROTATION_LOCKS) {
        body.setFlags(body.getFlags() & ~BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY);
    }
    body.setCcdMotionThreshold(body.shapes->core_radius / 2);
    body.setCcdSweptSphereRadius(body.shapes->core_radius * swept_share);
}

/* Bullet pairs a body up as soon as it is added or placed, long before a step can refuse a heap. So
 * past the limit, the pairs that no step has used are dropped, and pairing waits for the step. */
static void defer_pairs_if_heaped(struct engine *engine)
{
    btOverlappingPairCache *cache = engine->getPairCache();
    const int count = cache->getNumOverlappingPairs();
    if (engine->broadphase.m_deferedcollide ||
        static_cast<uint64_t>(count) <=
            pair_limit(static_cast<uint32_t>(engine->getNumCollisionObjects()))) {
        return;
    }
    engine->broadphase.m_deferedcollide = true;
    for (int i = count; i-- > 0;) {
        const btBroadphasePair &pair = cache->getOverlappingPairArray()[i];
        if (!pair.m_algorithm) {
            cache->removeOverlappingPair(pair.m_pProxy0, pair.m_pProxy1, &engine->dispatcher);
        }
    }
}

static void find_deferred_pairs(struct engine *engine)
{
    if (!engine->broadphase.m_deferedcollide) {
        return;
    }
    engine->broadphase.m_deferedcollide = false;
    pair_finder finder;
    finder.cache = engine->getPairCache();
    btDbvt &moving = engine->broadphase.m_sets[0], &resting = engine->broadphase.m_sets[1];
    moving.collideTT(moving.m_root, moving.m_root, finder);
    moving.collideTT(moving.m_root, resting.m_root, finder);
    resting.collideTT(resting.m_root, resting.m_root, finder);
}

static engine_body *add_body(struct engine *engine, const body_recipe *recipe)
{
    if (!recipe->repeats_last) {
        drop_figure(engine->last_shapes);
        engine->last_shapes = make_figure(*recipe);
    }
    figure *shapes = engine->last_shapes;
    const tn_body &source = recipe->body;
    const bool dynamic = source.kind == TN_BODY_DYNAMIC;
    btRigidBody::btRigidBodyConstructionInfo info(dynamic ? source.mass : 0, nullptr, shapes->root,
                                                  shapes->inertia);
    info.m_startWorldTransform = to_transform(tn_pose_multiply(source.pose, shapes->frame));
    info.m_restitution = source.bounciness;

    auto *body = new engine_body(info);
    body->shapes = shapes;
    shapes->users++;
    body->setUserIndex(static_cast<int>(recipe->index));
    set_friction(*body, source.friction);
    if (dynamic) {
        make_dynamic(*body, *recipe, engine->gravity);
    } else if (source.kind == TN_BODY_KINEMATIC) {
        body->setCollisionFlags(body->getCollisionFlags() | btCollisionObject::CF_KINEMATIC_OBJECT);
    }
    engine->addRigidBody(body, btBroadphaseProxy::DefaultFilter, btBroadphaseProxy::AllFilter);
    defer_pairs_if_heaped(engine);
    return body;
}

/* Bullet spends time on all of a compound's children for each body that is near any. So each piece
 * of a level is a body of its own, and the last has the mesh. */
static engine_body *add_level(struct engine *engine, body_recipe recipe)
{
    const outline &whole = *recipe.outline;
    outline piece = whole;
    recipe.outline = &piece;
    piece.parts.count = 0;
    engine_body *first = add_body(engine, &recipe);

    piece.mesh = welded_mesh{};
    piece.parts.count = 1;
    for (uint32_t i = 0; i < whole.parts.count; i++) {
        piece.parts.items = &whole.parts.items[i];
        engine_body *body = add_body(engine, &recipe);
        body->next_piece = first;
        first = body;
    }
    return first;
}

tn_status engine_add(struct engine *engine, const body_recipe *recipe, struct engine_body **added,
                     tn_error * /*error*/)
{
    *added = recipe->index == LEVEL_INDEX ? add_level(engine, *recipe) : add_body(engine, recipe);
    return TN_OK;
}

void engine_remove(struct engine *engine, struct engine_body *body)
{
    while (body) {
        engine_body *next = body->next_piece;
        engine->removeRigidBody(body);
        drop_figure(body->shapes);
        delete body;
        body = next;
    }
}

void engine_place(struct engine *engine, struct engine_body *body, tn_pose pose)
{
    for (; body; body = body->next_piece) {
        body->setCenterOfMassTransform(to_transform(tn_pose_multiply(pose, body->shapes->frame)));
        engine->updateSingleAabb(body);
    }
    defer_pairs_if_heaped(engine);
}

bool engine_resurface(struct engine *engine, struct engine_body *body, uint32_t index,
                      bool /*varies*/)
{
    for (; body; body = body->next_piece) {
        set_friction(*body, adapter_surface(engine->adapter, index, NO_SOURCE, {}).friction);
    }
    return true;
}

void engine_refilter(struct engine *engine, struct engine_body *body)
{
    engine->refreshBroadphaseProxy(body);
}

void engine_set_velocity(struct engine * /*engine*/, struct engine_body *body, tn_vec3 velocity,
                         tn_vec3 spin)
{
    body->setLinearVelocity(to_vector(velocity));
    body->setAngularVelocity(to_vector(spin));
    if (body->isKinematicObject()) {
        const bool rests = tn_dot(velocity, velocity) + tn_dot(spin, spin) == 0;
        body->forceActivationState(rests ? ISLAND_SLEEPING : ACTIVE_TAG);
    }
}

void engine_add_force(struct engine * /*engine*/, struct engine_body *body, tn_vec3 force,
                      tn_vec3 torque)
{
    body->applyCentralForce(to_vector(force));
    body->applyTorque(to_vector(torque));
}

static void set_mass(engine_body &body, float more_mass, float more_inertia)
{
    body.setMassProps(body.mass + more_mass, body.inertia + btVector3(1, 1, 1) * more_inertia);
    body.updateInertiaTensor();
}

bool engine_load(struct engine * /*engine*/, struct engine_body *body, float mass, float inertia)
{
    if (body->isActive()) {
        set_mass(*body, mass, inertia);
    }
    return body->isActive();
}

void engine_unload(struct engine * /*engine*/, struct engine_body *body)
{
    set_mass(*body, 0, 0);
}

void engine_set_inertia(struct engine * /*engine*/, struct engine_body *body, float inertia)
{
    body->inertia = btVector3(inertia, inertia, inertia);
    set_mass(*body, 0, 0);
}

void engine_wake(struct engine * /*engine*/, struct engine_body *body)
{
    body->activate();
    body->reported_asleep = false;
}

void engine_wake_within(struct engine *engine, tn_bounds bounds)
{
    waker wake;
    engine->broadphase.aabbTest(to_vector(bounds.min), to_vector(bounds.max), wake);
}

bool engine_step(struct engine *engine, const step_order *order)
{
    find_deferred_pairs(engine);
    if (!tn_vec_equal(engine->gravity, order->gravity)) {
        engine->gravity = order->gravity;
        for (int i = 0; i < engine->dynamic_bodies().size(); i++) {
            auto *body = static_cast<engine_body *>(engine->dynamic_bodies()[i]);
            body->setGravity(to_vector(tn_scale(order->gravity, body->gravity_scale)));
        }
    }
    engine->dispatcher.order = order;
    engine->stepSimulation(order->dt, 0);
    engine->dispatcher.order = nullptr;
    return true;
}

static void report_forces(struct engine *engine, uint32_t index)
{
    engine->dispatcher.report_forces(index);
}

void (*const engine_report_forces)(struct engine *engine, uint32_t index) = report_forces;

void engine_report_motions(struct engine *engine)
{
    for (int i = 0; i < engine->dynamic_bodies().size(); i++) {
        auto *body = static_cast<engine_body *>(engine->dynamic_bodies()[i]);
        const bool asleep = !body->isActive();
        if (asleep && body->reported_asleep) {
            continue;
        }
        body->reported_asleep = asleep;
        engine_motion motion = {from_transform(body->getWorldTransform()),
                                from_vector(body->getLinearVelocity()),
                                from_vector(body->getAngularVelocity()), asleep};
        if (body->shapes->is_moved) {
            motion.pose = tn_pose_multiply(motion.pose, inverse_of(body->shapes->frame));
        }
        adapter_take_motion(engine->adapter, index_of(body), &motion);
    }
}
