/* The walking calls as data, with the words that scripts have for them. */
#ifndef WALK_CALLS_H
#define WALK_CALLS_H

#include <tenon/calls.h>
#include <tenon/walk.h>

extern const tn_interface walk_interface;

/* Raises an event with the words for where `other` is, if there are any. */
tn_status announce(const tn_walking *walking, tn_id id, tn_id other, tn_error *error);

#endif
