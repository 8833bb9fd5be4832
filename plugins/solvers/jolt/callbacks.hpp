/* What Jolt asks and tells during a step, from any of its threads. */
#ifndef JOLT_CALLBACKS_HPP
#define JOLT_CALLBACKS_HPP

#include "shapes.hpp"

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/ContactListener.h>

#include <algorithm>
#include <atomic>
#include <mutex>

/* Each layer has a tree of its own, so that what never moves is not sorted again every step. */
enum layer : JPH::ObjectLayer {
    FIXED_LAYER,
    DRIVEN_LAYER,
    DYNAMIC_LAYER,
    LAYER_COUNT
};

struct layer_rules final : JPH::BroadPhaseLayerInterface,
                           JPH::ObjectVsBroadPhaseLayerFilter,
                           JPH::ObjectLayerPairFilter {
    JPH::uint GetNumBroadPhaseLayers() const override
    {
        return LAYER_COUNT;
    }

    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override
    {
        return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
    }

#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override
    {
        return "bodies";
    }
#endif

    bool ShouldCollide(JPH::ObjectLayer a, JPH::BroadPhaseLayer b) const override
    {
        return ShouldCollide(a, JPH::ObjectLayer{b.GetValue()});
    }

    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override
    {
        return a == DYNAMIC_LAYER || b == DYNAMIC_LAYER;
    }
};

/* A body's group is its index. Jolt asks about every pair in every step, so only filtered bodies
 * get this filter. */
struct pair_filter final : JPH::GroupFilter {
    const struct adapter *adapter = nullptr;

    bool CanCollide(const JPH::CollisionGroup &a, const JPH::CollisionGroup &b) const override
    {
        return adapter_may_collide(adapter, a.GetGroupID(), b.GetGroupID());
    }
};

inline uint32_t index_of(const JPH::Body &body)
{
    return body.GetCollisionGroup().GetGroupID();
}

struct contact_reporter final : JPH::ContactListener {
    struct adapter *adapter = nullptr;
    step_order order{};
    /* One contact in sixteen is counted, by a hash, so that threads seldom meet here. */
    static constexpr uint32_t sample_bits = 4;
    alignas(JPH_CACHE_LINE_SIZE) std::atomic<uint32_t> sampled{0};

    /* About how many contacts it has heard of since the last call. */
    uint64_t take_count()
    {
        return uint64_t{sampled.exchange(0)} << sample_bits;
    }

    JPH::ValidateResult OnContactValidate(const JPH::Body &a, const JPH::Body &b,
                                          JPH::RVec3Arg /*base*/,
                                          const JPH::CollideShapeResult &found) override
    {
        /* Jolt puts the dynamic body first. */
        if (!order.has_one_way || !adapter_is_one_way(adapter, index_of(b))) {
            return JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
        }
        const tn_vec3 normal = tn_normalize(from_vector(-found.mPenetrationAxis));
        return adapter_platform_holds(adapter, index_of(b), index_of(a), normal,
                                      -found.mPenetrationDepth)
                   ? JPH::ValidateResult::AcceptContact
                   : JPH::ValidateResult::RejectContact;
    }

    void OnContactAdded(const JPH::Body &a, const JPH::Body &b,
                        const JPH::ContactManifold &manifold,
                        JPH::ContactSettings &settings) override
    {
        review(a, b, manifold, settings);
    }

    void OnContactPersisted(const JPH::Body &a, const JPH::Body &b,
                            const JPH::ContactManifold &manifold,
                            JPH::ContactSettings &settings) override
    {
        review(a, b, manifold, settings);
        /* Jolt would bounce a body off its floor by the speed that a load has just given it. */
        if (order.has_loads &&
            (adapter_is_loaded(adapter, index_of(a)) || adapter_is_loaded(adapter, index_of(b)))) {
            settings.mCombinedRestitution = 0;
        }
    }

    void review(const JPH::Body &a, const JPH::Body &b, const JPH::ContactManifold &manifold,
                JPH::ContactSettings &settings)
    {
        const uint64_t key = (uint64_t{index_of(a) ^ manifold.mSubShapeID2.GetValue()} << 32) +
                             index_of(b) + manifold.mSubShapeID1.GetValue();
        if (JPH::Hash64(key) >> (64 - sample_bits) == 0) {
            sampled.fetch_add(1, std::memory_order_relaxed);
        }
        if (order.has_surfaces) {
            const contact_sides sides = sides_of(a, b, manifold);
            const tn_surface both = adapter_surface_between(adapter, &sides);
            settings.mCombinedFriction = both.friction;
            settings.mCombinedRestitution = both.bounciness;
            settings.mRelativeLinearSurfaceVelocity = to_vector(both.velocity);
        }
        if (order.stirred[index_of(a)] || order.stirred[index_of(b)]) {
            report(a, b, manifold);
        }
    }

    static contact_sides sides_of(const JPH::Body &a, const JPH::Body &b,
                                  const JPH::ContactManifold &manifold)
    {
        return {{index_of(a), index_of(b)},
                {source_of(a, manifold.mSubShapeID1), source_of(b, manifold.mSubShapeID2)},
                from_vector(-manifold.mWorldSpaceNormal)};
    }

    void report(const JPH::Body &a, const JPH::Body &b, const JPH::ContactManifold &manifold) const
    {
        const JPH::ContactPoints &on_a = manifold.mRelativeContactPointsOn1;
        const JPH::ContactPoints &on_b = manifold.mRelativeContactPointsOn2;
        float least_gap = FLT_MAX;
        for (JPH::uint i = 0; i < on_a.size(); i++) {
            const float gap = (on_b[i] - on_a[i]).Dot(manifold.mWorldSpaceNormal);
            least_gap = tn_min(gap, least_gap);
        }
        if (!adapter_wants_contact(adapter, index_of(a), index_of(b),
                                   from_vector(-manifold.mWorldSpaceNormal), least_gap)) {
            return;
        }
        const JPH::RVec3 centre = index_of(a) == LEVEL_INDEX ? JPH::RVec3::sZero()
                                  : a.IsStatic()             ? a.GetPosition()
                                                             : a.GetCenterOfMassPosition();
        const JPH::Vec3 arm(manifold.mBaseOffset - centre);
        engine_contact contact = {sides_of(a, b, manifold), 0, {}, {}};
        /* A sweep's manifold is a whole polygon, from which corners are taken all round. */
        contact.point_count = std::min(on_a.size(), MOST_CONTACT_POINTS);
        for (uint32_t i = 0; i < contact.point_count; i++) {
            const JPH::uint corner = i * on_a.size() / contact.point_count;
            contact.arms[i] = from_vector(arm + on_a[corner]);
            contact.gaps[i] = (on_b[corner] - on_a[corner]).Dot(manifold.mWorldSpaceNormal);
        }
        adapter_take_contact(adapter, &contact);
    }
};

/* Jolt lists the bodies that are awake, but not those that have just fallen asleep. */
struct sleep_watcher final : JPH::BodyActivationListener {
    std::mutex lock;
    JPH::Array<JPH::BodyID> fallen_asleep;

    void OnBodyActivated(const JPH::BodyID & /*id*/, JPH::uint64 /*data*/) override
    {
    }

    void OnBodyDeactivated(const JPH::BodyID &id, JPH::uint64 /*data*/) override
    {
        const std::lock_guard<std::mutex> held(lock);
        fallen_asleep.push_back(id);
    }
};

#endif
