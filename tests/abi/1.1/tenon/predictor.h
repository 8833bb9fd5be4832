/* A system whose sensors move actors, as jump pads and teleporters do, offers this to take part in
 * client prediction. One that answers an actor's buttons or steps offers it to hear of the commands
 * that a server catches up. Any of its calls may be NULL. Since ABI 1.1.
 *
 * The first two are made within tn_actors.step. Meanwhile the actor itself has the state that is
 * being predicted, and it is put back afterwards. So a system reads, places and pushes it by the
 * same calls as in a tick. It must change nothing else, and raise no event. */
#ifndef TENON_PREDICTOR_H
#define TENON_PREDICTOR_H

#include "error.h"

#define TN_PREDICTOR "tenon.predictor/1"

#define TN_MOST_PREDICTED_VISITS 32u

/* With neither, the step has passed right through the sensor. */
typedef struct tn_predicted_visit {
    tn_id sensor;
    uint32_t was_inside; /* as the step began */
    uint32_t is_inside;  /* as it ended; in `before_step`, the same as `was_inside` */
} tn_predicted_visit;

typedef struct tn_predictor tn_predictor;
struct tn_predictor {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Before the actor moves, and after. The scene calls them where it meets a
     * sensor or a liquid, and need not elsewhere. */
    void (*before_step)(const tn_predictor *predictor, tn_id actor,
                        const tn_predicted_visit *visits, uint32_t count);
    void (*after_step)(const tn_predictor *predictor, tn_id actor, const tn_predicted_visit *visits,
                       uint32_t count);

    /* Within TN_PHASE_ACTORS, after each step of tn_netcode.catch_up. The actor has that step's
     * command and result, and its events have been raised. This one is no rehearsal: do what a tick
     * would have done for that actor. A failure ends the tick. */
    tn_status (*caught_up)(const tn_predictor *predictor, tn_id actor, tn_error *error);
};

#endif
