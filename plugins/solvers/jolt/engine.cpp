#include "callbacks.hpp"
#include "jobs.hpp"
#include "joints.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>
#include <utility>

namespace
{

constexpr uint32_t least_bodies = 256;
constexpr uint32_t contacts_per_body = 16;     /* a cube within a block of them has half of 26 */
constexpr uint32_t scratch_per_contact = 1024; /* bytes; more is taken from the heap as needed */
constexpr uint32_t most_scratch = 1u << 30;
/* Bytes, rounded up: in each of Jolt's two contact caches, and in its lists and trees of bodies. */
constexpr size_t cache_per_contact = 384;
constexpr size_t lists_per_body = 256;

/* What a body had before its load. */
struct unloaded_mass {
    float inverse_mass;
    JPH::Vec3 inverse_inertia;
};

/* Jolt's types are registered for the whole process, perhaps already by the game. */
bool start_jolt()
{
    if (!JPH::VerifyJoltVersionID()) {
        return false;
    }
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    return true;
}

uint32_t scratch_size(uint32_t contact_count)
{
    return std::min(contact_count, most_scratch / scratch_per_contact) * scratch_per_contact;
}

/* Jolt uses what its allocator returns without looking, and the allocator is the whole process's.
 * So the large blocks of a system and of its steps are asked for beforehand, and given back. */
bool has_memory_for(uint32_t body_count, uint32_t contact_count)
{
    const size_t per_step = size_t{contact_count} * scratch_per_contact;
    const size_t sizes[] = {body_count * lists_per_body, contact_count * cache_per_contact,
                            contact_count * cache_per_contact, scratch_size(contact_count),
                            per_step > most_scratch ? per_step : 1};
    void *blocks[std::size(sizes)] = {};
    std::transform(std::begin(sizes), std::end(sizes), blocks, JPH::Allocate);
    const bool fits = std::count(std::begin(blocks), std::end(blocks), nullptr) == 0;
    for (void *block : blocks) {
        if (block) {
            JPH::Free(block);
        }
    }
    return fits;
}

} // namespace

struct engine {
    JPH_OVERRIDE_NEW_DELETE

    engine(struct task_pool *pool, uint32_t thread_count) : jobs(pool, thread_count)
    {
        filter.SetEmbedded();
    }

    struct adapter *adapter = nullptr;
    const tn_host *host = nullptr;
    pool_jobs jobs;
    layer_rules layers;
    pair_filter filter;
    contact_reporter reporter;
    sleep_watcher watcher;
    JPH::ShapeRefC last_shape;
    joint_book joints;
    JPH::Array<unloaded_mass> unloaded; /* by the adapter's index */

    uint32_t body_room = 0, contact_room = 0;
    uint32_t unsorted = 0; /* bodies added or moved far since the broad phase was last built */
    JPH::Array<JPH::AABox> disturbed; /* where to wake bodies, once it has been built again */
    JPH::Array<JPH::BodyID> arrivals; /* bodies added or moved far since the last step */
    bool overflowed = false;
    std::unique_ptr<JPH::TempAllocator> scratch;
    std::unique_ptr<JPH::PhysicsSystem> system;

    JPH::BodyInterface &bodies() const
    {
        return system->GetBodyInterfaceNoLock();
    }

    [[nodiscard]] bool make_room(uint32_t body_count, uint32_t contact_count);
};

JPH::PhysicsSystem &system_of(struct engine *engine)
{
    return *engine->system;
}

joint_book &joints_of(struct engine *engine)
{
    return engine->joints;
}

static void move_bodies(JPH::PhysicsSystem &from, JPH::PhysicsSystem &to)
{
    JPH::BodyInterface &source = from.GetBodyInterfaceNoLock();
    JPH::BodyInterface &target = to.GetBodyInterfaceNoLock();
    JPH::BodyIDVector ids;
    from.GetBodies(ids);
    for (const JPH::BodyID id : ids) {
        /* Leaving a system puts a body to sleep, which stops it. */
        const bool awake = source.IsActive(id);
        const JPH::Vec3 velocity = source.GetLinearVelocity(id);
        const JPH::Vec3 spin = source.GetAngularVelocity(id);
        source.RemoveBody(id);
        JPH::Body *body = source.UnassignBodyID(id);
        target.AssignBodyID(body);
        target.AddBody(body->GetID(),
                       awake ? JPH::EActivation::Activate : JPH::EActivation::DontActivate);
        if (awake) {
            body->SetLinearVelocity(velocity);
            body->SetAngularVelocity(spin);
        }
    }
    to.OptimizeBroadPhase();
}

/* A Jolt system's sizes are fixed, so growing means moving into a larger one. False, with nothing
 * changed, when memory runs out. */
bool engine::make_room(uint32_t body_count, uint32_t contact_count)
{
    body_count = std::min(body_count, JPH::PhysicsSystem::cMaxBodiesLimit);
    contact_count = std::min(contact_count, JPH::PhysicsSystem::cMaxContactConstraintsLimit);
    if (!has_memory_for(body_count, contact_count)) {
        return false;
    }
    body_room = body_count;
    contact_room = contact_count;
    auto larger = std::make_unique<JPH::PhysicsSystem>();
    larger->Init(body_room, 0, 2 * contact_room, contact_room, layers, layers, layers);
    larger->SetBodyActivationListener(&watcher);
    if (system) {
        move_bodies(*system, *larger);
        move_joints(*system, *larger);
    }
    system = std::move(larger);
    scratch =
        std::make_unique<JPH::TempAllocatorImplWithMallocFallback>(scratch_size(contact_room));
    unsorted = 0;
    return true;
}

const uint32_t engine_substeps = 1;

/* Jolt keeps its contacts' impulses to itself. */
void (*const engine_report_forces)(struct engine *engine, uint32_t index) = nullptr;

tn_status engine_open(const tn_host *host, struct adapter *adapter, struct task_pool *pool,
                      struct engine **opened, tn_error *error)
{
    static const bool started = start_jolt();
    if (!started) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the jolt plugin was compiled for another version or configuration of the "
                       "Jolt library than the one that is loaded; build the plugin again");
    }
    auto *made = new engine(pool, host->thread_count);
    made->host = host;
    made->filter.adapter = made->reporter.adapter = made->adapter = adapter;
    if (!made->make_room(least_bodies, least_bodies * contacts_per_body)) {
        delete made;
        return tn_fail_memory(error);
    }
    *opened = made;
    return TN_OK;
}

void engine_wind_down(struct engine * /*engine*/)
{
}

void engine_close(struct engine *engine)
{
    delete engine;
}

static void describe_motion(const tn_body &body, JPH::BodyCreationSettings &settings)
{
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    JPH::MassProperties &mass = settings.mMassPropertiesOverride;
    if (body.kind == TN_BODY_KINEMATIC) {
        settings.mMotionType = JPH::EMotionType::Kinematic;
        mass.SetMassAndInertiaOfSolidBox(JPH::Vec3::sReplicate(1), 1); /* wanted, but not used */
        return;
    }
    const tn_vec3 d = body.inertia, p = body.inertia_products;
    mass.mMass = body.mass;
    mass.mInertia = JPH::Mat44(JPH::Vec4(d.x, p.x, p.y, 0), JPH::Vec4(p.x, d.y, p.z, 0),
                               JPH::Vec4(p.y, p.z, d.z, 0), JPH::Vec4(0, 0, 0, 1));
    settings.mMotionType = JPH::EMotionType::Dynamic;
    settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
    settings.mLinearDamping = settings.mAngularDamping = body.damping;
    settings.mGravityFactor = body.gravity_scale;
    settings.mMaxLinearVelocity = tn_min(settings.mMaxLinearVelocity, body.max_speed);
    /* Jolt's six bits are in the order of ours. */
    settings.mAllowedDOFs =
        static_cast<JPH::EAllowedDOFs>((~body.flags & TN_BODY_LOCKS) / TN_BODY_LOCK_X);
}

/* Jolt takes an inertia under a millionth for none, and puts that of a ball of 1 m in its place. */
static void restore_small_inertia(const JPH::MassProperties &mass, JPH::Body &body)
{
    JPH::MassProperties scaled = mass;
    const float scale = 1 / mass.mInertia.GetDiagonal3().ReduceMax();
    scaled.mInertia = mass.mInertia * scale;
    scaled.mInertia(3, 3) = 1;
    JPH::Mat44 axes;
    JPH::Vec3 moments;
    if (scale > 1e5f && scaled.DecomposePrincipalMomentsOfInertia(axes, moments)) {
        body.GetMotionProperties()->SetInverseInertia(moments.Reciprocal() * scale,
                                                      axes.GetQuaternion());
    }
}

/* Adding bodies one by one leaves the broad phase lopsided, and in the end uses up its nodes. */
static void tidy_broad_phase(struct engine *engine, uint32_t most_unsorted)
{
    if (engine->unsorted > most_unsorted) {
        engine->system->OptimizeBroadPhase();
        engine->unsorted = 0;
    }
}

tn_status engine_add(struct engine *engine, const body_recipe *recipe, struct engine_body **added,
                     tn_error *error)
{
    if (const tn_status status =
            recipe->repeats_last ? TN_OK : make_shape(*recipe, engine->last_shape, error)) {
        return status;
    }
    if (engine->system->GetNumBodies() == engine->body_room &&
        !engine->make_room(2 * engine->body_room, 2 * engine->contact_room)) {
        return tn_fail_memory(error);
    }
    const tn_body &source = recipe->body;
    const bool dynamic = source.kind == TN_BODY_DYNAMIC;
    const layer own_layer = dynamic                        ? DYNAMIC_LAYER
                            : source.kind == TN_BODY_FIXED ? FIXED_LAYER
                                                           : DRIVEN_LAYER;
    JPH::BodyCreationSettings settings(engine->last_shape, to_vector(source.pose.position),
                                       to_rotation(source.pose.rotation), JPH::EMotionType::Static,
                                       own_layer);
    settings.mCollisionGroup = {recipe->is_filtered ? &engine->filter : nullptr, recipe->index, 0};
    settings.mFriction = source.friction;
    settings.mRestitution = source.bounciness;
    if (dynamic || source.kind == TN_BODY_KINEMATIC) {
        describe_motion(source, settings);
    }
    JPH::Body *body = engine->bodies().CreateBody(settings);
    if (!body) {
        return tn_fail(error, TN_UNSUPPORTED, "Jolt holds at most %u bodies", engine->body_room);
    }
    *added = reinterpret_cast<engine_body *>(body);
    engine->bodies().AddBody(body->GetID(),
                             dynamic ? JPH::EActivation::Activate : JPH::EActivation::DontActivate);
    if (dynamic && !(source.flags & TN_BODY_LOCK_ROTATION)) {
        restore_small_inertia(settings.mMassPropertiesOverride, *body);
    }
    if (dynamic) {
        engine_set_velocity(engine, *added, source.velocity, source.spin);
    }
    engine->unsorted++;
    engine->arrivals.push_back(body->GetID());
    tidy_broad_phase(engine, engine->body_room / 4);
    return TN_OK;
}

void engine_remove(struct engine *engine, struct engine_body *body)
{
    const JPH::BodyID id = body_of(body).GetID();
    engine->bodies().RemoveBody(id);
    engine->bodies().DestroyBody(id);
}

void engine_place(struct engine *engine, struct engine_body *body, tn_pose pose)
{
    const JPH::Body &own = body_of(body);
    const bool is_far = (to_vector(pose.position) - own.GetPosition()).LengthSq() >
                        own.GetWorldSpaceBounds().GetSize().LengthSq();
    engine->bodies().SetPositionAndRotation(body_of(body).GetID(), to_vector(pose.position),
                                            to_rotation(pose.rotation),
                                            JPH::EActivation::DontActivate);
    if (is_far) {
        engine->unsorted++;
        engine->arrivals.push_back(own.GetID());
    }
}

/* Jolt merges the contacts of a pair that face one way, and they would share one surface. */
bool engine_resurface(struct engine *engine, struct engine_body *body, uint32_t index, bool varies)
{
    body_of(body).SetFriction(adapter_surface(engine->adapter, index, NO_SOURCE, {}).friction);
    engine->bodies().SetUseManifoldReduction(body_of(body).GetID(), !varies);
    return true;
}

void engine_refilter(struct engine *engine, struct engine_body *body)
{
    body_of(body).GetCollisionGroup().SetGroupFilter(&engine->filter);
}

void engine_set_velocity(struct engine *engine, struct engine_body *body, tn_vec3 velocity,
                         tn_vec3 spin)
{
    JPH::Body &own = body_of(body);
    own.SetLinearVelocityClamped(to_vector(velocity));
    own.SetAngularVelocityClamped(to_vector(spin));
    if (own.IsKinematic() && tn_dot(velocity, velocity) + tn_dot(spin, spin) == 0) {
        engine->bodies().DeactivateBody(own.GetID());
    } else if (own.IsKinematic()) {
        engine_wake(engine, body);
    }
}

void engine_add_force(struct engine * /*engine*/, struct engine_body *body, tn_vec3 force,
                      tn_vec3 torque)
{
    body_of(body).AddForce(to_vector(force));
    body_of(body).AddTorque(to_vector(torque));
}

void engine_wake(struct engine *engine, struct engine_body *body)
{
    engine->bodies().ActivateBody(body_of(body).GetID());
}

void engine_wake_within(struct engine *engine, tn_bounds bounds)
{
    engine->disturbed.emplace_back(to_vector(bounds.min), to_vector(bounds.max));
}

/* A teleport only widens the tree's nodes, so a search after each of many would visit them all. */
static void wake_disturbed(struct engine *engine)
{
    for (const JPH::AABox &bounds : engine->disturbed) {
        engine->bodies().ActivateBodiesInAABox(bounds, JPH::BroadPhaseLayerFilter(),
                                               JPH::SpecifiedObjectLayerFilter(DYNAMIC_LAYER));
    }
    engine->disturbed.clear();
}

bool engine_load(struct engine *engine, struct engine_body *body, float mass, float inertia)
{
    wake_disturbed(engine);
    JPH::Body &own = body_of(body);
    if (!own.IsActive()) {
        return false;
    }
    JPH::MotionProperties &motion = *own.GetMotionProperties();
    const unloaded_mass was = {motion.GetInverseMass(), motion.GetInverseInertiaDiagonal()};
    engine->unloaded.resize(std::max<size_t>(engine->unloaded.size(), index_of(own) + 1));
    engine->unloaded[index_of(own)] = was;
    motion.SetInverseMass(was.inverse_mass / (1 + mass * was.inverse_mass));
    motion.SetInverseInertia(was.inverse_inertia /
                                 (JPH::Vec3::sReplicate(1) + was.inverse_inertia * inertia),
                             motion.GetInertiaRotation());
    return true;
}

void engine_unload(struct engine *engine, struct engine_body *body)
{
    const unloaded_mass &was = engine->unloaded[index_of(body_of(body))];
    JPH::MotionProperties &motion = *body_of(body).GetMotionProperties();
    motion.SetInverseMass(was.inverse_mass);
    motion.SetInverseInertia(was.inverse_inertia, motion.GetInertiaRotation());
}

void engine_set_inertia(struct engine * /*engine*/, struct engine_body *body, float inertia)
{
    body_of(body).GetMotionProperties()->SetInverseInertia(JPH::Vec3::sReplicate(1 / inertia),
                                                           JPH::Quat::sIdentity());
}

/* How many dynamic bodies each of those that have just arrived may touch, in all. */
static uint64_t count_neighbours(struct engine *engine)
{
    struct : JPH::CollideShapeBodyCollector {
        const JPH::BodyLockInterfaceNoLock *bodies = nullptr;
        const JPH::Body *own = nullptr;
        uint64_t count = 0;

        void AddHit(const JPH::BodyID &id) override
        {
            count +=
                own->GetCollisionGroup().CanCollide(bodies->TryGetBody(id)->GetCollisionGroup());
        }
    } neighbours;
    neighbours.bodies = &engine->system->GetBodyLockInterfaceNoLock();
    const float margin = JPH::PhysicsSettings().mSpeculativeContactDistance;
    JPH::Array<JPH::BodyID> &arrivals = engine->arrivals;
    std::sort(arrivals.begin(), arrivals.end());
    arrivals.erase(std::unique(arrivals.begin(), arrivals.end()), arrivals.end());
    for (const JPH::BodyID id : arrivals) {
        neighbours.own = neighbours.bodies->TryGetBody(id);
        if (neighbours.own) {
            JPH::AABox bounds = neighbours.own->GetWorldSpaceBounds();
            bounds.ExpandBy(JPH::Vec3::sReplicate(margin));
            engine->system->GetBroadPhaseQuery().CollideAABox(
                bounds, neighbours, {}, JPH::SpecifiedObjectLayerFilter(DYNAMIC_LAYER));
        }
    }
    return neighbours.count;
}

/* Jolt leaves out the contacts that it has no room for. So there is room for those of the last step
 * and as many again, or for those and all the neighbours of bodies that have just arrived. */
static bool make_room_for_contacts(struct engine *engine)
{
    const uint64_t known = engine->reporter.take_count();
    /* Two that arrive together have found each other. */
    const uint64_t wanted =
        std::min<uint64_t>(known + std::max(known, count_neighbours(engine) / 2),
                           JPH::PhysicsSystem::cMaxContactConstraintsLimit);
    if (std::exchange(engine->overflowed, false) &&
        !engine->make_room(engine->body_room, 4 * engine->contact_room)) {
        return false;
    }
    if (wanted > engine->contact_room &&
        !engine->make_room(engine->body_room, static_cast<uint32_t>(2 * wanted))) {
        return false;
    }
    engine->arrivals.clear();
    return true;
}

bool engine_step(struct engine *engine, const step_order *order)
{
    tidy_broad_phase(engine, least_bodies / 4);
    wake_disturbed(engine);
    const bool has_room = make_room_for_contacts(engine);
    engine->watcher.fallen_asleep.clear();
    if (!has_room) {
        return false;
    }
    JPH::PhysicsSystem &system = *engine->system;
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = order->sleep;
    system.SetPhysicsSettings(settings);
    system.SetGravity(to_vector(order->gravity));
    /* Jolt spends time on every contact as long as anyone listens. */
    const bool listens =
        order->stirred_count > 0 || order->has_surfaces || order->has_one_way || order->has_loads;
    system.SetContactListener(listens ? &engine->reporter : nullptr);
    engine->reporter.order = *order;
    engine->joints.begin_step(order->dt);
    engine->overflowed = system.Update(order->dt, 1, engine->scratch.get(), &engine->jobs) !=
                         JPH::EPhysicsUpdateError::None;
    return true;
}

static void report_motion(const struct engine *engine, JPH::BodyID id, bool asleep)
{
    const JPH::Body &body = *engine->system->GetBodyLockInterfaceNoLock().TryGetBody(id);
    if (body.IsActive() != asleep) {
        const engine_motion motion = {
            {from_vector(body.GetPosition()), from_rotation(body.GetRotation())},
            from_vector(body.GetLinearVelocity()),
            from_vector(body.GetAngularVelocity()),
            asleep};
        adapter_take_motion(engine->adapter, index_of(body), &motion);
    }
}

void engine_report_motions(struct engine *engine)
{
    const JPH::BodyID *awake = engine->system->GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    const uint32_t count = engine->system->GetNumActiveBodies(JPH::EBodyType::RigidBody);
    for (uint32_t i = 0; i < count; i++) {
        report_motion(engine, awake[i], false);
    }
    for (const JPH::BodyID id : engine->watcher.fallen_asleep) {
        report_motion(engine, id, true);
    }
    if (engine->overflowed) {
        tn_log(engine->host, TN_LOG_WARNING,
               "Jolt had more than %u contacts and left some out of one step; making more room",
               engine->contact_room);
    }
}
