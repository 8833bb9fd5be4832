#include "ties.h"

#include "common/io/joint_bytes.h"
#include "joints/joint_checks.h"
#include "joints/joint_slots.h"
#include "objects/ignoring.h"

static bool has_end(const net_frame *moment, tn_id id)
{
    const frame_object *item = find_shared(moment, id);
    return id == TN_ID_WORLD || (item && item->kind != TN_BODY_SENSOR);
}

static bool has_ends(const net_frame *moment, const tn_joint *joint)
{
    return has_end(moment, joint->bodies[0]) && has_end(moment, joint->bodies[1]) &&
           joint->bodies[0] != joint->bodies[1];
}

static bool has_both(const net_frame *moment, id_pair pair)
{
    return find_shared(moment, pair.first) && find_shared(moment, pair.second) &&
           pair.first != pair.second;
}

static uint64_t digest_of_joint(const joint_slot *item)
{
    const uint64_t hash = hash_words(item->id, item->name, strlen(item->name));
    return hash_words(hash, &item->joint, sizeof item->joint);
}

bool capture_ties(struct scene *scene)
{
    const population *all = &scene->now;
    net_history *history = scene->history;
    net_frame *moment = &history->spare;
    if (!ARRAY_RESERVE(scene->host, &moment->ignored, all->ignored.count) ||
        !ARRAY_RESERVE(scene->host, &moment->joints, all->joints.count) ||
        !ARRAY_RESERVE(scene->host, &history->joint_marks, all->joints.count)) {
        return false;
    }
    for (uint32_t i = 0; i < all->ignored.count; i++) {
        moment->ignored.items[moment->ignored.count] = all->ignored.items[i];
        moment->ignored.count += has_both(moment, all->ignored.items[i]);
    }
    for (uint32_t slot = 0; slot < all->joints.count; slot++) {
        const joint_slot *item = &all->joints.items[slot];
        joint_mark *mark = &history->joint_marks.items[slot];
        if (item->is_used && has_ends(moment, &item->joint)) {
            const uint64_t digest = digest_of_joint(item);
            *mark =
                (joint_mark){digest, mark->digest == digest ? mark->defined_at : moment->number};
            moment->joints.items[moment->joints.count++] = (id_pair){item->id, mark->defined_at};
        }
    }
    return true;
}

/* Returns whether it is still as it was captured. */
static bool write_joint(transfer *way, const struct scene *scene, tn_id id)
{
    const joint_slot *item = find_joint(&scene->now, id);
    if (!item ||
        digest_of_joint(item) != scene->history->joint_marks.items[tn_id_slot(id)].digest) {
        return false;
    }
    tn_joint joint = item->joint;
    (void)transfer_text(way, item->name);
    transfer_joint(way, &joint);
    return true;
}

static bool write_list(transfer *way, const struct scene *scene, const pair_list *from,
                       const pair_list *to, bool has_joints)
{
    uint64_t unchanged = 0;
    bool is_current = true;
    for (uint32_t i = 0, k = 0; i < from->count || k < to->count;) {
        const id_pair *old = i < from->count ? &from->items[i] : NULL;
        const id_pair *new = k < to->count ? &to->items[k] : NULL;
        if (old && new && old->first == new->first && old->second == new->second) {
            unchanged++, i++, k++;
        } else if (new && (!old || pair_precedes(*new, *old))) {
            write_edit(way, &unchanged, EDIT_ADD);
            (void)transfer_varint(way, new->first);
            (void)transfer_varint(way, new->second);
            is_current &= !has_joints || write_joint(way, scene, new->first);
            k++;
        } else {
            write_edit(way, &unchanged, EDIT_REMOVE);
            i++;
        }
    }
    write_edit(way, &unchanged, EDIT_END);
    return is_current;
}

bool write_ties(transfer *way, const struct scene *scene, const net_frame *from,
                const net_frame *moment)
{
    return write_list(way, scene, &from->ignored, &moment->ignored, false) &&
           write_list(way, scene, &from->joints, &moment->joints, true);
}

static void read_joint(transfer *way, const struct scene *scene, delta *read)
{
    const net_frame *moment = &scene->history->spare;
    joint_arrival new = {.index = moment->joints.count - 1, .name = transfer_text(way, NULL)};
    transfer_joint(way, &new.joint);
    transfer_require(way, strlen(new.name) < TN_JOINT_NAME_BYTES &&
                              refuse_bad_joint_numbers(scene, &new.joint, NULL) == TN_OK &&
                              has_ends(moment, &new.joint));
    if (transfer_is_reading(way)) {
        (void)transfer_memory(way, ARRAY_PUSH(scene->host, &read->joints, new));
    }
}

/* A slot has one joint at most. */
static void append_pair(transfer *way, const tn_host *host, pair_list *to, id_pair pair,
                        bool has_joints)
{
    if (to->count > 0) {
        const id_pair last = to->items[to->count - 1];
        transfer_require(way, has_joints ? tn_id_slot(last.first) < tn_id_slot(pair.first)
                                         : pair_precedes(last, pair));
    }
    (void)transfer_memory(way, ARRAY_PUSH(host, to, pair));
}

/* `read` is NULL unless they are joints. */
static void read_list(transfer *way, struct scene *scene, const pair_list *from, pair_list *to,
                      delta *read)
{
    uint32_t passed = 0;
    for (uint32_t kind = EDIT_ADD; kind != EDIT_END && transfer_is_reading(way);) {
        const uint64_t word = transfer_varint(way, 0), unchanged = word >> EDIT_BITS;
        kind = word & ((1u << EDIT_BITS) - 1);
        transfer_require(way, kind != EDIT_CHANGE &&
                                  unchanged + (kind == EDIT_REMOVE) <= from->count - passed);
        for (uint64_t i = 0; i < unchanged && transfer_is_reading(way); i++) {
            append_pair(way, scene->host, to, from->items[passed++], read);
        }
        passed += kind == EDIT_REMOVE;
        if (kind == EDIT_ADD) {
            id_pair pair = {.first = transfer_varint(way, 0)};
            pair.second = transfer_varint(way, 0);
            append_pair(way, scene->host, to, pair, read);
            transfer_require(way, read ? pair.first >> 32 != 0 && pair.second <= UINT32_MAX
                                       : has_both(&scene->history->spare, pair));
        }
        if (kind == EDIT_ADD && read && transfer_is_reading(way)) {
            read_joint(way, scene, read);
        }
    }
    transfer_require(way, passed == from->count);
}

void read_ties(transfer *way, struct scene *scene, const net_frame *from, delta *read)
{
    net_frame *moment = &scene->history->spare;
    read_list(way, scene, &from->ignored, &moment->ignored, NULL);
    read_list(way, scene, &from->joints, &moment->joints, read);
}
