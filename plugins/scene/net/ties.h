/* What ties a frame's objects together: joints, and pairs that pass through each other. Both are
 * ordered lists of pairs, of which a delta has the edits. */
#ifndef SCENE_TIES_H
#define SCENE_TIES_H

#include "replica.h"
#include "wire.h"

/* Into the spare frame, which has its objects. False when memory runs out. */
bool capture_ties(struct scene *scene);

/* False if a joint has changed since the frame. */
bool write_ties(transfer *way, const struct scene *scene, const net_frame *from,
                const net_frame *moment);

/* Into the spare frame, likewise. */
void read_ties(transfer *way, struct scene *scene, const net_frame *from, delta *read);

#endif
