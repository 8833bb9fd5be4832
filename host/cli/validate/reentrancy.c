/* Worlds and movers change nothing when they are called, so any number of threads may share one. */

#include "rig.h"

#include "platform/thread.h"

#define ROUNDS 200u

typedef struct caller {
    rig *on;
    trail seen;
} caller;

static void call_repeatedly(void *context)
{
    caller *own = context;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        own->on->tested->role->work_out(own->on, round, &own->seen);
    }
}

static void answers_are_repeatable(rig *on)
{
    if (on->tested->role->begin_workout) {
        on->tested->role->begin_workout(on);
    }
    caller first = {.on = on};
    caller again = first;
    caller pair[2] = {first, first};
    const uint64_t allocations = on->allocations;
    call_repeatedly(&first);
    require(on->allocations == allocations, "it allocates as it answers");
    call_repeatedly(&again);
    require_same_trail(&again.seen, &first.seen, true, "when it is asked the same again");

    thread second;
    require(thread_start(&second, call_repeatedly, &pair[1]), "cannot start a thread");
    call_repeatedly(&pair[0]);
    thread_join(&second);
    for (uint32_t i = 0; i < TN_COUNT(pair); i++) {
        require_same_trail(&pair[i].seen, &first.seen, true, "when two threads ask at once");
    }
}

static const check checks[] = {
    {"it answers the same from any thread and allocates nothing", .run = answers_are_repeatable},
};

const suite reentrancy_suite = SUITE("instance", checks);
