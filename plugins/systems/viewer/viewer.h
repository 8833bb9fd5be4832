/* What the viewer's parts see of the simulation. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include <stdbool.h>
#include <tenon/actors.h>
#include <tenon/bodies.h>
#include <tenon/host.h>
#include <tenon/origin.h>
#include <tenon/queries.h>

#include "settings.h"

typedef struct stage {
    const tn_host *host;
    const viewer_settings *settings;
    const tn_bodies *bodies;
    const tn_actors *actors;
    const tn_queries *queries;
    const tn_origin *origin;
} stage;

#endif
