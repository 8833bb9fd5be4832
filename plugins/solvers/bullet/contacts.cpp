#include "contacts.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>

#include <algorithm>

namespace
{

constexpr float same_face_cosine = 0.98f;
constexpr int probe_count = 4; /* slight tilts, in which Bullet looks for further points */

/* To the adapter, a body that is not dynamic has its centre at its origin. */
tn_vec3 arm_to(const engine_body &body, const btVector3 &point)
{
    if (index_of(&body) == LEVEL_INDEX) {
        return from_vector(point);
    }
    const btTransform &where = body.getWorldTransform();
    const tn_vec3 origin = tn_negate(body.shapes->frame.position);
    return from_vector(point -
                       (body.isStaticObject() ? where(to_vector(origin)) : where.getOrigin()));
}

const engine_body &body_of(const btCollisionObject *object)
{
    return *static_cast<const engine_body *>(object);
}

contact_sides sides_of(const engine_body &a, const engine_body &b, const btManifoldPoint &point)
{
    return {{index_of(&a), index_of(&b)},
            {source_of(*a.shapes, point.m_partId0, point.m_index0),
             source_of(*b.shapes, point.m_partId1, point.m_index1)},
            from_vector(point.m_normalWorldOnB)};
}

/* Bullet keeps no contact between two balls while they are apart, however slightly. */
void report_balls(struct adapter *adapter, const engine_body &a, const engine_body &b)
{
    const btCollisionShape *first = a.getCollisionShape(), *second = b.getCollisionShape();
    if (first->getShapeType() != SPHERE_SHAPE_PROXYTYPE ||
        second->getShapeType() != SPHERE_SHAPE_PROXYTYPE) {
        return;
    }
    const float radius = static_cast<const btSphereShape *>(first)->getRadius();
    const float reach = radius + static_cast<const btSphereShape *>(second)->getRadius();
    const tn_vec3 apart = from_vector(a.getCenterOfMassPosition() - b.getCenterOfMassPosition());
    const tn_vec3 normal = tn_normalize(apart);
    const float gap = tn_length(apart) - reach;
    if (gap < gContactBreakingThreshold &&
        adapter_wants_contact(adapter, index_of(&a), index_of(&b), normal, gap)) {
        const btVector3 point = a.getCenterOfMassPosition() - to_vector(normal) * radius;
        const engine_contact contact = {
            {{index_of(&a), index_of(&b)}, {0, 0}, normal}, 1, {arm_to(a, point)}, {gap}};
        adapter_take_contact(adapter, &contact);
    }
}

void report_points(struct adapter *adapter, const engine_body &a, const engine_body &b,
                   const btPersistentManifold &manifold)
{
    static_assert(MANIFOLD_CACHE_SIZE <= MOST_CONTACT_POINTS, "a manifold is handed over whole");
    const btManifoldPoint *nearest = &manifold.getContactPoint(0);
    for (int i = 1; i < manifold.getNumContacts(); i++) {
        const btManifoldPoint &point = manifold.getContactPoint(i);
        nearest = point.getDistance() < nearest->getDistance() ? &point : nearest;
    }
    const btVector3 &normal = nearest->m_normalWorldOnB;
    if (!adapter_wants_contact(adapter, index_of(&a), index_of(&b), from_vector(normal),
                               nearest->getDistance())) {
        return;
    }
    engine_contact contact = {sides_of(a, b, *nearest), 0, {}, {}};
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        const btManifoldPoint &point = manifold.getContactPoint(i);
        if (point.m_normalWorldOnB.dot(normal) > same_face_cosine) {
            contact.arms[contact.point_count] = arm_to(a, point.getPositionWorldOnB());
            contact.gaps[contact.point_count++] = point.getDistance();
        }
    }
    adapter_take_contact(adapter, &contact);
}

void report_impulses(struct adapter *adapter, const btPersistentManifold &manifold)
{
    const engine_body &a = body_of(manifold.getBody0()), &b = body_of(manifold.getBody1());
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        const btManifoldPoint &point = manifold.getContactPoint(i);
        const contact_sides sides = sides_of(a, b, point);
        const btVector3 impulse = point.m_normalWorldOnB * point.m_appliedImpulse +
                                  point.m_lateralFrictionDir1 * point.m_appliedImpulseLateral1;
        adapter_take_force(adapter, &sides, arm_to(a, a.getWorldTransform()(point.m_localPointA)),
                           from_vector(impulse));
    }
}

/* Bullet has one direction of friction at a point. On a belt it is that of the slip. */
void run_along(const engine_body &a, const engine_body &b, btManifoldPoint &point,
               const btVector3 &belt)
{
    point.m_contactPointFlags &= ~BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED;
    if (belt.fuzzyZero()) {
        return;
    }
    const btVector3 &at = point.getPositionWorldOnB(), &normal = point.m_normalWorldOnB;
    const btVector3 slip = a.getVelocityInLocalPoint(at - a.getCenterOfMassPosition()) -
                           b.getVelocityInLocalPoint(at - b.getCenterOfMassPosition()) - belt;
    const btVector3 along = slip - normal * slip.dot(normal);
    point.m_lateralFrictionDir1 = (along.length2() > SIMD_EPSILON ? along : belt).normalized();
    point.m_contactMotion1 = belt.dot(point.m_lateralFrictionDir1);
    point.m_contactPointFlags |= BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED;
}

void apply_surfaces(const struct adapter *adapter, const engine_body &a, const engine_body &b,
                    btPersistentManifold &manifold)
{
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        btManifoldPoint &point = manifold.getContactPoint(i);
        const contact_sides sides = sides_of(a, b, point);
        const tn_surface both = adapter_surface_between(adapter, &sides);
        point.m_combinedFriction = both.friction;
        point.m_combinedRestitution = both.bounciness;
        run_along(a, b, point, to_vector(both.velocity));
    }
}

/* False if it has dropped any. A body that is too deep in a platform at one point is held at none.
 */
bool keep_landings(const struct adapter *adapter, uint32_t a, uint32_t b,
                   btPersistentManifold &manifold)
{
    const bool is_first = adapter_is_one_way(adapter, a);
    if (!is_first && !adapter_is_one_way(adapter, b)) {
        return true;
    }
    const int count = manifold.getNumContacts();
    float gap = INFINITY;
    for (int i = 0; i < count; i++) {
        gap = tn_min(manifold.getContactPoint(i).getDistance(), gap);
    }
    for (int i = count; i-- > 0;) {
        const tn_vec3 normal = from_vector(manifold.getContactPoint(i).m_normalWorldOnB);
        if (is_first ? !adapter_platform_holds(adapter, a, b, tn_negate(normal), gap)
                     : !adapter_platform_holds(adapter, b, a, normal, gap)) {
            manifold.removeContactPoint(i);
        }
    }
    return manifold.getNumContacts() == count;
}

/* Tells a point which triangle or child a ray meets first. */
struct part_finder final : btCollisionWorld::RayResultCallback {
    btManifoldPoint *point = nullptr;

    btScalar addSingleResult(btCollisionWorld::LocalRayResult &hit, bool /*in_world*/) override
    {
        if (hit.m_localShapeInfo) {
            point->m_partId1 = hit.m_localShapeInfo->m_shapePart;
            point->m_index1 = hit.m_localShapeInfo->m_triangleIndex;
        }
        return m_closestHitFraction = hit.m_hitFraction;
    }
};

/* Bullet finds no contact before there is an overlap, which a body may reach without stirring. */
bool has_new_point(const btPersistentManifold &manifold)
{
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        if (manifold.getContactPoint(i).getLifeTime() <= 1) {
            return true;
        }
    }
    return false;
}

bool is_active(const btBroadphaseProxy *proxy)
{
    return static_cast<const btCollisionObject *>(proxy->m_clientObject)->isActive();
}

/* Without probes a cylinder or a hull gains one point a step. A round shape would trip on the
 * further ones, and between dynamic bodies they make a heap take up to four times as long. */
int probes_for(const btBroadphasePair &pair)
{
    bool needs_them = false, has_round = false, has_ground = false;
    for (const btBroadphaseProxy *proxy : {pair.m_pProxy0, pair.m_pProxy1}) {
        const auto *object = static_cast<const btCollisionObject *>(proxy->m_clientObject);
        const int type = object->getCollisionShape()->getShapeType();
        needs_them |= type == CYLINDER_SHAPE_PROXYTYPE || type == CONVEX_HULL_SHAPE_PROXYTYPE;
        has_ground |= object->isStaticOrKinematicObject();
        has_round |= type == SPHERE_SHAPE_PROXYTYPE || type == CAPSULE_SHAPE_PROXYTYPE;
    }
    return needs_them && has_ground && !has_round ? probe_count : 0;
}

const btManifoldArray &manifolds_of(const btBroadphasePair &pair, btManifoldArray &found)
{
    found.resizeNoInitialize(0);
    if (pair.m_algorithm && (is_active(pair.m_pProxy0) || is_active(pair.m_pProxy1))) {
        pair.m_algorithm->getAllContactManifolds(found);
    }
    return found;
}

/* A pair keeps four points, and Bullet adds the new ones before it drops those left behind. The old
 * would crowd out the new, and a box that slides or is teleported would rock on the few that got
 * in. */
void drop_stale_points(const btManifoldArray &manifolds)
{
    for (int i = 0; i < manifolds.size(); i++) {
        manifolds[i]->refreshContactPoints(manifolds[i]->getBody0()->getWorldTransform(),
                                           manifolds[i]->getBody1()->getWorldTransform());
    }
}

void collide_pair(btBroadphasePair &pair, btCollisionDispatcher &base, const btDispatcherInfo &info)
{
    auto &dispatcher = static_cast<reviewing_dispatcher &>(base);
    const bool *stirred = dispatcher.order->stirred;
    if (stirred[index_of(pair.m_pProxy0->m_clientObject)] ||
        stirred[index_of(pair.m_pProxy1->m_clientObject)]) {
        drop_stale_points(manifolds_of(pair, dispatcher.found));
    }
    static_cast<btDefaultCollisionConfiguration *>(dispatcher.getCollisionConfiguration())
        ->setConvexConvexMultipointIterations(probes_for(pair));
    btCollisionDispatcher::defaultNearCallback(pair, base, info);
    const btManifoldArray &manifolds = manifolds_of(pair, dispatcher.found);
    for (int i = 0; i < manifolds.size(); i++) {
        dispatcher.review(*manifolds[i]);
    }
}

} // namespace

reviewing_dispatcher::reviewing_dispatcher(btCollisionConfiguration *configuration)
    : btCollisionDispatcher(configuration)
{
    setNearCallback(collide_pair);
}

void reviewing_dispatcher::review(btPersistentManifold &manifold) const
{
    const engine_body &a = body_of(manifold.getBody0()), &b = body_of(manifold.getBody1());
    if (b.isStaticObject() && b.shapes->mesh) {
        smooth_edges(*b.shapes, manifold);
    }
    const bool is_whole =
        !order->has_one_way || keep_landings(adapter, index_of(&a), index_of(&b), manifold);
    if (order->has_surfaces) {
        apply_surfaces(adapter, a, b, manifold);
    }
    if (!order->stirred[index_of(&a)] && !order->stirred[index_of(&b)] &&
        !has_new_point(manifold)) {
        return;
    }
    /* Bullet multiplies the two. Only a stirred body is fast enough to bounce. */
    for (int i = 0; i < manifold.getNumContacts() && !order->has_surfaces; i++) {
        manifold.getContactPoint(i).m_combinedRestitution =
            tn_max(a.getRestitution(), b.getRestitution());
    }
    if (manifold.getNumContacts() > 0) {
        report_points(adapter, a, b, manifold);
    } else if (is_whole) {
        report_balls(adapter, a, b);
    }
}

/* Its point is where the swept ball's centre stops, and says nothing of what the ball has met. */
void reviewing_dispatcher::review_swept(btPersistentManifold &manifold) const
{
    const engine_body &a = body_of(manifold.getBody0()), &b = body_of(manifold.getBody1());
    btManifoldPoint &point = manifold.getContactPoint(0);
    part_finder finder;
    finder.point = &point;
    if (source_of(*b.shapes, -1, -1) == NO_SOURCE) {
        const btVector3 &from = point.getPositionWorldOnB();
        const btVector3 to = from - point.m_normalWorldOnB * 2 * a.getCcdSweptSphereRadius();
        btCollisionWorld::rayTestSingle(btTransform(btMatrix3x3::getIdentity(), from),
                                        btTransform(btMatrix3x3::getIdentity(), to),
                                        const_cast<engine_body *>(&b), b.getCollisionShape(),
                                        b.getWorldTransform(), finder);
    }
    review(manifold);
}

/* A sweep stops a fast body whatever its contacts say. So it sees a one-way platform only from over
 * all of it. */
bool reviewing_dispatcher::needsResponse(const btCollisionObject *a, const btCollisionObject *b)
{
    if (!is_sweeping || !adapter_is_one_way(adapter, index_of(b))) {
        return btCollisionDispatcher::needsResponse(a, b);
    }
    btVector3 least, most;
    b->getCollisionShape()->getAabb(btTransform::getIdentity(), least, most);
    return b->getWorldTransform().invXform(a->getWorldTransform().getOrigin()).z() >
           most.z() + a->getCcdSweptSphereRadius();
}

btPersistentManifold *reviewing_dispatcher::getNewManifold(const btCollisionObject *a,
                                                           const btCollisionObject *b)
{
    by_body.clear();
    return btCollisionDispatcher::getNewManifold(a, b);
}

void reviewing_dispatcher::releaseManifold(btPersistentManifold *manifold)
{
    by_body.clear();
    btCollisionDispatcher::releaseManifold(manifold);
}

void reviewing_dispatcher::report_forces(uint32_t index)
{
    const auto precedes = [](const listing &a, const listing &b) { return a.first < b.first; };
    if (by_body.empty()) {
        for (int i = 0; i < getNumManifolds(); i++) {
            const btPersistentManifold *manifold = getManifoldByIndexInternal(i);
            by_body.emplace_back(index_of(manifold->getBody0()), manifold);
            by_body.emplace_back(index_of(manifold->getBody1()), manifold);
        }
        std::stable_sort(by_body.begin(), by_body.end(), precedes);
    }
    const auto own =
        std::equal_range(by_body.begin(), by_body.end(), listing{index, nullptr}, precedes);
    for (auto each = own.first; each != own.second; ++each) {
        report_impulses(adapter, *each->second);
    }
}

rebound::rebound(btPersistentManifold &swept, float dt) : manifold(&swept)
{
    btManifoldPoint &point = swept.getContactPoint(0);
    const btVector3 fall =
        (body_of(swept.getBody1()).getGravity() - body_of(swept.getBody0()).getGravity()) * dt;
    parting_speed =
        point.m_combinedRestitution * (closing_speed() + fall.dot(point.m_normalWorldOnB));
    point.m_combinedRestitution = 0;
}

float rebound::closing_speed() const
{
    return (body_of(manifold->getBody1()).getLinearVelocity() -
            body_of(manifold->getBody0()).getLinearVelocity())
        .dot(manifold->getContactPoint(0).m_normalWorldOnB);
}

void rebound::finish() const
{
    const btManifoldPoint &point = manifold->getContactPoint(0);
    auto &a = const_cast<engine_body &>(body_of(manifold->getBody0()));
    auto &b = const_cast<engine_body &>(body_of(manifold->getBody1()));
    const btVector3 &normal = point.m_normalWorldOnB;
    const float response = normal.dot(
        normal * (a.getLinearFactor() * a.getInvMass() + b.getLinearFactor() * b.getInvMass()));
    const float change = parting_speed + closing_speed();
    if (point.m_appliedImpulse > 0 && parting_speed > 0 && change > 0 && response > 0) {
        a.applyCentralImpulse(normal * (change / response));
        b.applyCentralImpulse(normal * (-change / response));
    }
}
