/* What keeps moving until it is stopped: rotators, swings and, with trains.c, trains. */
#include "run.h"

/* A rotator slows half as quickly as it gains speed. */
static float next_share(const thing *item, float dt)
{
    const condition *now = &item->now;
    const float wanted = now->flags & IS_OFF        ? 0
                         : now->flags & IS_REVERSED ? -now->goal
                                                    : now->goal;
    if (item->spin_up == 0) {
        return wanted;
    }
    const bool slows = (wanted - now->speed) * now->speed < 0;
    const float most = item->spin_up * (slows ? dt / 2 : dt);
    return tn_clamp(wanted, now->speed - most, now->speed + most);
}

void advance_machine(entities *all, thing *item)
{
    condition *now = &item->now;
    now->flags &= ~(uint32_t)IS_DRIVEN;
    if (item->kind != KIND_TRAIN) {
        now->speed = next_share(item, all->host->dt);
        const float step = now->pace * all->host->dt / tn_max(item->duration, all->host->dt);
        const float turned = now->progress + step * now->speed;
        now->progress = turned - floorf(turned);
        now->flags |= now->speed != 0 ? IS_DRIVEN : 0;
    } else if (now->flags & IS_OFF) {
        return;
    } else if (now->timer) {
        now->timer--;
    } else {
        advance_train(all, item);
    }
}

static void set_direction(const entities *all, thing *item, bool reversed)
{
    if (reversed != ((item->now.flags & IS_REVERSED) != 0)) {
        item->now.flags ^= IS_REVERSED;
        if (item->kind == KIND_TRAIN) {
            turn_train_back(all, item);
        }
    }
}

/* To a share of its own speed. Stopping keeps the speed, so that it can resume. */
static void run_at(thing *item, float share)
{
    const float held = tn_min(share, 1);
    const bool runs = item->kind == KIND_TRAIN ? held * item->speed > 0 : held > 0;
    item->now.flags = (item->now.flags & ~(uint32_t)IS_OFF) | (runs ? 0 : IS_OFF);
    if (runs && item->kind != KIND_TRAIN) {
        item->now.goal = held;
    } else if (runs && (item->traits & ON_TRACK)) {
        item->now.speed = held * item->speed;
    }
}

void tell_machine(const entities *all, thing *item, input effect, float amount)
{
    const bool off = item->now.flags & IS_OFF;
    switch (effect) {
    case INPUT_USE:
    case INPUT_TOGGLE:
        run_at(item, off || (effect == INPUT_USE && !(item->traits & TOGGLES)) ? 1 : 0);
        break;
    case INPUT_ENABLE:
        item->now.flags &= ~(uint32_t)IS_OFF;
        item->now.goal = 1;
        break;
    case INPUT_DISABLE:
        run_at(item, 0);
        break;
    case INPUT_OPEN:
    case INPUT_CLOSE:
        set_direction(all, item, effect == INPUT_CLOSE);
        run_at(item, 1);
        break;
    case INPUT_REVERSE:
        set_direction(all, item, !(item->now.flags & IS_REVERSED));
        break;
    case INPUT_SET_SPEED:
    case INPUT_SET_SIGNED_SPEED:
        if (effect == INPUT_SET_SIGNED_SPEED || item->kind != KIND_TRAIN) {
            set_direction(all, item, amount < 0);
            amount = fabsf(amount);
        }
        run_at(item, amount);
        break;
    case INPUT_SET_REAL_SPEED:
        run_at(item, item->speed > 0 ? amount * item->speed_unit / item->speed : 0);
        break;
    default:
        break;
    }
}
