#include "entry.h"

#include <stdlib.h>

/* Each letter of a layout is a field:
 *
 *     l  a long number    t  a text               b  bytes     c  a call
 *     w  a word           T  one that is there    h  hashes    s  a span of time
 */
static const char *const layouts[ENTRY_KINDS] = {
    [ENTRY_INI] = "Tb",          /* its whole path and its bytes */
    [ENTRY_OVERRIDE] = "T",      /* as given to --set */
    [ENTRY_FILE] = "Tll",        /* path, size and hash */
    [ENTRY_PLUGIN] = "Tw",       /* whose hash comes next in each list, and its state's version */
    [ENTRY_COMPARE] = "h",       /* at the start and at the end */
    [ENTRY_TICK] = "h",          /* after it */
    [ENTRY_CHECKPOINT] = "",     /* they are numbered from 1 */
    [ENTRY_ROLLBACK] = "w",      /* to that checkpoint */
    [ENTRY_SNAPSHOT] = "b",      /* was restored */
    [ENTRY_LOAD] = "Tt",         /* a module: its plugin and its text */
    [ENTRY_UNLOAD] = "w",        /* modules are numbered from 1 */
    [ENTRY_DECLARATION] = "TTT", /* a call_name; likewise */
    [ENTRY_CALL] = "wc",         [ENTRY_FRAME] = "s", /* of tn_sim_advance, before its ticks */
    [ENTRY_SEAL] = "l",     /* the checksum of all before it; after each second */
    [ENTRY_VERSION] = "TT", /* a plugin and its version */
};

/* The declarations that every recording of format 1 begins with. The list is closed. */
/* clang-format off */
static const call_name short_calls[ENTRY_DECLARATION - FIRST_SHORT_CALL] = {
    {"tenon.bodies/1", "add", "Boe"},           {"tenon.bodies/1", "remove", "i"},
    {"tenon.bodies/1", "redefine", "iBe"},      {"tenon.bodies/1", "place", "iP"},
    {"tenon.bodies/1", "set_velocity", "ivv"},  {"tenon.bodies/1", "add_force", "ivv"},
    {"tenon.bodies/1", "add_impulse", "ivv"},   {"tenon.bodies/1", "ignore", "iiwe"},
    {"tenon.bodies/1", "set_gravity", "v"},     {"tenon.bodies/1", "add_world", "We"},
    {"tenon.bodies/1", "remove_world", "W"},    {"tenon.bodies/1", "travel", "ive"},
    {"tenon.bodies/1", "face", "inn"},          {"tenon.actors/1", "add", "Aoe"},
    {"tenon.actors/1", "set_command", "is"},    {"tenon.actors/1", "set_state", "iS"},
    {"tenon.events/1", "raise", "Ee"},          {"tenon.vehicles/1", "set_controls", "is"},
    {"tenon.wheels/1", "boost", "in"},          {"tenon.wheels/1", "respawn", "i"},
    {"tenon.cars/1", "set_model", "ize"},       {"tenon.cars/1", "set_engine", "iw"},
    {"tenon.cars/1", "set_speed", "in"},        {"tenon.cars/1", "set_load", "in"},
    {"tenon.cars/1", "fit_tank", "in"},         {"tenon.cars/1", "refuel", "in"},
    {"tenon.walking/1", "move_by", "ivo"},      {"tenon.walking/1", "jump", "in"},
    {"tenon.walking/1", "build_map", "tnHe"},   {"tenon.walking/1", "load_map", "pnHe"},
    {"tenon.walking/1", "release_map", "r"},    {"tenon.entities/1", "send", "tti"},
};
/* clang-format on */

entry_kind entry_kind_of(const call_name *call)
{
    for (uint32_t i = 0; i < TN_COUNT(short_calls); i++) {
        if (strcmp(short_calls[i].name, call->name) == 0 &&
            strcmp(short_calls[i].interface, call->interface) == 0 &&
            strcmp(short_calls[i].signature, call->signature) == 0) {
            return (entry_kind)(FIRST_SHORT_CALL + i);
        }
    }
    return ENTRY_CALL;
}

bool declare_call(numbering *known, call_name call)
{
    call_name *kept = malloc(sizeof *kept);
    if (!kept) {
        return false;
    }
    *kept = call;
    if (!roster_add(&known->calls, kept)) {
        free(kept);
        return false;
    }
    return true; /* NOLINT(clang-analyzer-unix.Malloc): the roster has it. */
}

void numbering_release(numbering *known)
{
    for (uint32_t i = 1; i <= known->calls.count; i++) {
        free(roster_own_item(&known->calls, i));
    }
    roster_release(&known->calls);
    roster_release(&known->worlds);
    roster_release(&known->modules);
}

static void tape_hashes(tape *reel, entry *item)
{
    tape_byte(reel, &item->word);
    reel->failed |= item->word > TN_MOST_PLUGINS;
    for (uint32_t i = 0; i < item->word && !reel->failed; i++) {
        tape_u64(reel, &item->hashes[i]);
    }
}

static void tape_call(tape *reel, const numbering *known, entry *item)
{
    const bool is_short = item->kind != ENTRY_CALL;
    if (!reel->sink) {
        item->call = is_short ? &short_calls[item->kind - FIRST_SHORT_CALL]
                              : roster_item(&known->calls, item->word);
    }
    if (!is_short) {
        tape_u32(reel, &item->module);
    }
    tape_byte(reel, &item->provider);
    reel->failed |= !item->call || strlen(item->call->signature) > TN_MOST_PARAMETERS;
    for (uint32_t i = 0; !reel->failed && item->call->signature[i]; i++) {
        tape_argument(reel, &known->worlds, item->call->signature[i], is_short,
                      &item->arguments[i]);
    }
}

void tape_entry(tape *reel, const numbering *known, entry *item)
{
    if (!reel->sink) {
        tape_drop_scraps(reel);
        memset(item, 0, sizeof *item);
    }
    uint32_t kind = item->kind;
    tape_byte(reel, &kind);
    reel->failed |= kind == 0 || kind >= ENTRY_KINDS;
    if (reel->failed) {
        return;
    }
    item->kind = (entry_kind)kind;
    uint32_t numbers = 0, texts = 0;
    for (const char *letter = layouts[kind] ? layouts[kind] : "c"; *letter; letter++) {
        if (*letter == 'l') {
            tape_u64(reel, &item->numbers[numbers++]);
        } else if (*letter == 'w') {
            tape_u32(reel, &item->word);
        } else if (*letter == 's') {
            tape_words(reel, item->span, sizeof item->span);
        } else if (*letter == 'b') {
            tape_bytes(reel, &item->bytes, &item->byte_count);
        } else if (*letter == 'h') {
            tape_hashes(reel, item);
        } else if (*letter == 'c') {
            tape_call(reel, known, item);
        } else {
            tape_text(reel, &item->texts[texts]);
            reel->failed |= !item->texts[texts++] && *letter == 'T';
        }
    }
}
