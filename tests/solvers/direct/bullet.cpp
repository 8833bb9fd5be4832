/* Bullet is no rival for speed, so this is only what the adapter's overhead needs: boxes, on one
 * thread, with the adapter's settings. */
#include "direct.h"

#include <btBulletDynamicsCommon.h>

namespace
{

void add_box(btDynamicsWorld &world, btBoxShape *box, const layout_body &source)
{
    const float mass =
        source.is_fixed ? 0 : 8 * source.density * source.half.x * source.half.y * source.half.z;
    btVector3 inertia;
    box->calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, box, inertia);
    info.m_startWorldTransform.setOrigin({source.position.x, source.position.y, source.position.z});
    info.m_friction = btSqrt(FRICTION);
    auto *body = new btRigidBody(info);
    world.addRigidBody(body);
    if (!source.is_fixed) {
        body->setActivationState(DISABLE_DEACTIVATION);
        body->setCcdMotionThreshold(source.half.x / 2);
        body->setCcdSweptSphereRadius(0.8f * source.half.x);
    }
}

void *open_world(const layout *scene, direct_options /*options*/)
{
    auto *configuration = new btDefaultCollisionConfiguration;
    auto *world =
        new btDiscreteDynamicsWorld(new btCollisionDispatcher(configuration), new btDbvtBroadphase,
                                    new btSequentialImpulseConstraintSolver, configuration);
    world->getSolverInfo().m_splitImpulsePenetrationThreshold = -0.002f;
    world->getSolverInfo().m_linearSlop = 0.0002f;
    world->setGravity({0, 0, GRAVITY});
    btBoxShape *box = nullptr;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const tn_vec3 half = scene->bodies[i].half;
        if (i == 0 || !tn_vec_equal(half, scene->bodies[i - 1].half)) {
            box = new btBoxShape({half.x, half.y, half.z});
        }
        add_box(*world, box, scene->bodies[i]);
    }
    return world;
}

void step(void *world)
{
    static_cast<btDiscreteDynamicsWorld *>(world)->stepSimulation(DT, 0);
}

tn_vec3 position(void *world, uint32_t body)
{
    const auto &objects = static_cast<btDiscreteDynamicsWorld *>(world)->getCollisionObjectArray();
    const btVector3 at = objects[static_cast<int>(body)]->getWorldTransform().getOrigin();
    return tn_vec(at.x(), at.y(), at.z());
}

} // namespace

const direct_engine direct_bullet = {"bullet", open_world, step, position, nullptr};
