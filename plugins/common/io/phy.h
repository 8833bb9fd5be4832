/* Source's collision models. The layout is that of the Valve Developer Community's page on PHY. */
#ifndef COMMON_IO_PHY_H
#define COMMON_IO_PHY_H

#include <tenon/geometry.h>

#include "common/base/array.h"

/* In inches, in the model's own frame. */
typedef struct phy_model {
    ARRAY(tn_convex *) pieces;
    float mass;      /* or unset */
    bool is_jointed; /* it has more solids, and each is in the frame of its own bone */
} phy_model;

/* Reads the first solid, which is all that a prop uses; the others are a ragdoll's limbs. Pieces
 * without volume are dropped. The message of a refusal is its cause alone, such as "it is cut
 * short". Release the model after a failure too. */
tn_status phy_parse(const tn_host *host, const uint8_t *bytes, uint64_t size, phy_model *model,
                    tn_error *error);
void phy_release(const tn_host *host, phy_model *model);

#endif
