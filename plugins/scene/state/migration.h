/* The scene behind TN_MIGRATION. */
#ifndef SCENE_MIGRATION_H
#define SCENE_MIGRATION_H

#include "scene.h"

tn_migration migration_table(struct scene *scene);

#endif
