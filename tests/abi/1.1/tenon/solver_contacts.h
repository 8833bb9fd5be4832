/* What a solver offers, beside TN_SOLVER, if it can tell how hard bodies press and strike, and with
 * which of their shapes. Its caller is the scene, as in solver.h. Since ABI 1.1. */
#ifndef TENON_SOLVER_CONTACTS_H
#define TENON_SOLVER_CONTACTS_H

#include "solver.h"

#define TN_SOLVER_CONTACTS "tenon.solver-contacts/1"

/* A hit within a standing touch is reported from this closing speed on, in metres a second. */
#define TN_LEAST_IMPACT_SPEED 1.0f

/* More about a touch. */
typedef struct tn_touch_detail {
    tn_id a, b; /* these three are the touch's */
    uint64_t part;
    tn_vec3 point;
    tn_vec3 normal; /* out of b */
    /* From `impacts`: the closing speed, and the impulse along the normal that it took to stop and
     * bounce that, without what went to bear weight. */
    float speed, impulse;
    tn_vec3 force;      /* from `contacts`: on a, with friction */
    uint32_t shapes[2]; /* of a and of b; 0 for the level */
    uint32_t reserved;
    const char *material; /* of the face of the level or of a group, from its world; or NULL */
} tn_touch_detail;

typedef void (*tn_touch_visitor)(void *context, const tn_touch_detail *detail);

typedef struct tn_solver_contacts tn_solver_contacts;
struct tn_solver_contacts {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Of the last step, and valid as long as its report: one for each touch that began or turned,
     * in the report's order, and among those one for each other touch that was hit. */
    const tn_touch_detail *(*impacts)(const tn_solver_contacts *contacts, uint32_t *count);

    /* Visits each touch that the body is either side of, in any order. The detail is valid during
     * the visit, which changes nothing. NULL from a solver that cannot tell forces. */
    void (*contacts)(const tn_solver_contacts *contacts, tn_id id, tn_touch_visitor visit,
                     void *context);
};

#endif
