#include "format_1.h"

#include "run/run.h"

void start_afresh(entities *all)
{
    for (uint32_t i = 0; i < all->active.count; i++) {
        thing *item = &all->things.items[all->active.items[i]];
        item->now = item->at_load;
        item->now.flags = item->copy ? IS_KILLED : item->now.flags | IS_UNBUILT;
    }
    all->any_unbuilt = true;
}

void take_format_1_condition(entities *all, thing *item, condition stored)
{
    item->now = stored;
    item->now.shift = item->at_load.shift;
    if (item->kind == KIND_INERT ||
        (item->format_1 == FORMAT_1_OTHER && !(stored.flags & IS_KILLED))) {
        remove_bodies(all, item);
        item->now = item->at_load;
        item->now.flags =
            (item->now.flags & ~(uint32_t)IS_OFF) | (stored.flags & IS_OFF) | IS_UNBUILT;
        return;
    }
    item->now.flags |= stored.body ? IS_UNBUILT : 0; /* its bodies have that format's masks */
    if (item->format_1 == FORMAT_1_MIRRORED) {
        item->now.phase = (stored.phase + PHASE_OPEN) % (PHASE_CLOSING + 1);
        item->now.progress = 1 - stored.progress;
        item->now.timer = 0;
    }
    const bool is_out = item->now.phase == PHASE_OPENING || item->now.phase == PHASE_OPEN;
    item->now.goal = goes_to_and_fro(item) ? (float)is_out : item->at_load.goal;
    if (item->kind == KIND_TRAIN && (item->traits & FACES_PATH)) {
        item->now.yaw = item->at_load.yaw;
        item->now.pitch = item->at_load.pitch;
        face_path(all, item);
        all->bodies->place(all->bodies, item->now.body, pose_of(all, item));
    }
}
