/* Saving and restoring. Both kinds of chunk begin with the hashes of the worlds, in order. */
#ifndef RIGID_STATE_H
#define RIGID_STATE_H

#include <tenon/migration.h>

#include "../rigid.h"
#include "common/io/transfer.h"

#define STATE_VERSION 2u

/* state.c */
tn_state rigid_state(rigid_solver *rigid);

/* The description that writes, reads and hashes a store. A snapshot has the bodies, the pairs of
 * them that ignore each other, the caches of collision and the joints. Trees, lists and tables are
 * rebuilt, since no result depends on their order, and nothing is stored that depends on history.
 *
 * Reading goes into a store that has just begun, and trusts nothing: every index is checked, and
 * every number is finite. */
void describe_bodies(transfer *way, rigid_solver *rigid, rigid_store *store);
void describe_pairs(transfer *way, const tn_host *host, rigid_store *store);
void describe_joints(transfer *way, const tn_host *host, rigid_store *store);

/* Whether a store that was read has just what the scene will name, whose ids are used as indices.
 */
bool has_bodies_of(const rigid_store *store, const tn_migration *scene);
bool has_joints_of(const rigid_store *store, const tn_migration *scene);

static inline bool is_stored_body(const rigid_store *store, uint32_t index)
{
    return index < store->bodies.count && store->bodies.items[index].id != TN_ID_NONE;
}

#endif
