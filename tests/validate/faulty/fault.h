/* A plugin that wraps the sound one at TENON_INNER and adds the one fault that TENON_FAULT names.
 */
#ifndef FAULTY_FAULT_H
#define FAULTY_FAULT_H

#include <stdbool.h>
#include <tenon/mover.h>
#include <tenon/origin.h>
#include <tenon/plugin.h>
#include <tenon/solver_contacts.h>
#include <tenon/solver_joints.h>
#include <tenon/state.h>
#include <tenon/system.h>

/* Its tables are copies of the inner ones, `self` included, with some calls replaced. */
typedef struct wrapper {
    tn_host host;
    void *inner;
    tn_world world;
    tn_mover mover;
    tn_solver solver;
    tn_solver_joints joints;
    tn_solver_contacts contacts;
    tn_solver_origin origin;
    tn_system system;
    tn_state state;
    const tn_world *inner_world;
    const tn_mover *inner_mover;
    const tn_solver *inner_solver;
    const tn_solver_joints *inner_joints;
    const tn_solver_contacts *inner_contacts;
    const tn_system *inner_system;
    const tn_state *inner_state;
    tn_id last_joint;
    uint32_t calls;
    uint32_t touch_count; /* in the last report */
} wrapper;

#define WRAPPER_OF(table, field) ((wrapper *)((char *)(table)-offsetof(wrapper, field)))

bool has_fault(const char *name);

/* The faults that a call of any interface can have. */
void misbehave(const wrapper *self);

void spoil_world(wrapper *self);
void spoil_mover(wrapper *self);
void spoil_solver(wrapper *self);
void spoil_contacts(wrapper *self);
void spoil_joints(wrapper *self); /* after the solver */

#endif
