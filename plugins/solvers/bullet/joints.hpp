/* What Bullet's joints need of the rest of the adapter. */
#ifndef BULLET_JOINTS_HPP
#define BULLET_JOINTS_HPP

#include "contacts.hpp"

#include <BulletDynamics/Dynamics/btDynamicsWorld.h>

btDynamicsWorld &world_of(struct engine *engine);

/* Bullet's own fixed body is one for the whole process, and is written to. */
btRigidBody &ground_of(struct engine *engine);

#endif
