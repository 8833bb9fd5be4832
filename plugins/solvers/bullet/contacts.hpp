/* Bullet's contacts, between its finding and its solving them. */
#ifndef BULLET_CONTACTS_HPP
#define BULLET_CONTACTS_HPP

#include "shapes.hpp"

#include <BulletCollision/BroadphaseCollision/btCollisionAlgorithm.h>
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <utility>
#include <vector>

struct engine_body : btRigidBody {
    using btRigidBody::btRigidBody;

    figure *shapes = nullptr;
    engine_body *next_piece = nullptr; /* of a level */
    btTransform resting_place = btTransform::getIdentity();
    btVector3 inertia{0, 0, 0};
    float mass = 0, gravity_scale = 0;
    bool reported_asleep = false;
};

inline uint32_t index_of(const void *object)
{
    return static_cast<uint32_t>(static_cast<const btCollisionObject *>(object)->getUserIndex());
}

/* Corrects contacts where Bullet's rules are not a solver's, and reports those of stirred bodies.
 * It sees each pair just after Bullet has, while the pair is in the processor's cache. */
struct reviewing_dispatcher final : btCollisionDispatcher {
    explicit reviewing_dispatcher(btCollisionConfiguration *configuration);

    struct adapter *adapter = nullptr;
    const step_order *order = nullptr; /* during a step */
    bool is_sweeping = false;
    btManifoldArray found;

    void review(btPersistentManifold &manifold) const;
    /* For the contact of a fast body, which comes from a sweep. */
    void review_swept(btPersistentManifold &manifold) const;

    bool needsResponse(const btCollisionObject *a, const btCollisionObject *b) override;

    /* As engine_report_forces. */
    void report_forces(uint32_t index);

    btPersistentManifold *getNewManifold(const btCollisionObject *a,
                                         const btCollisionObject *b) override;
    void releaseManifold(btPersistentManifold *manifold) override;

  private:
    /* Bullet does not list a body's manifolds. This has each under both its bodies, sorted when it
     * is first needed and emptied when one comes or goes. */
    using listing = std::pair<uint32_t, const btPersistentManifold *>;
    std::vector<listing> by_body;
};

/* The contact of a swept body only brakes it enough to reach what it meets. This takes the bounce
 * out of that contact, and gives it once the body is there. */
class rebound
{
  public:
    rebound(btPersistentManifold &swept, float dt);
    void finish() const;

  private:
    float closing_speed() const;

    btPersistentManifold *manifold;
    float parting_speed;
};

#endif
