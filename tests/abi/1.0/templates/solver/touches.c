/* Compares this step's touches with the last one's. The scene makes its events of the changes. */
#include "solver.h"

#define COSINE_OF_TEN_DEGREES 0.9848f

static int is_same(const tn_touch *one, const tn_touch *other)
{
    return one->a == other->a && one->b == other->b && one->part == other->part;
}

static void report(solver *self, tn_touch touch, uint32_t change)
{
    touch.change = change;
    ((tn_touch *)self->changes.items)[self->changes.count++] = touch;
}

/* A known touch counts as ended until a contact shows otherwise. */
static void confirm(solver *self, const tn_touch *touch)
{
    tn_touch *known = self->touching.items;
    uint32_t at = 0;
    while (at < self->touching.count && !is_same(&known[at], touch)) {
        at++;
    }
    if (at == self->touching.count) {
        known[self->touching.count++] = *touch;
        report(self, *touch, TN_TOUCH_BEGAN);
    } else if (known[at].change == TN_TOUCH_ENDED &&
               tn_dot(known[at].normal, touch->normal) < COSINE_OF_TEN_DEGREES) {
        known[at] = *touch;
        report(self, *touch, TN_TOUCH_TURNED);
    }
    known[at].change = TN_TOUCH_BEGAN;
}

void report_touches(solver *self)
{
    const contact *contacts = self->contacts.items;
    tn_touch *known = self->touching.items;
    self->changes.count = 0;
    for (uint32_t i = 0; i < self->touching.count; i++) {
        known[i].change = TN_TOUCH_ENDED;
    }
    for (uint32_t i = 0; i < self->contacts.count; i++) {
        if (contacts[i].push > 0 || contacts[i].depth > -SLOP_METRES * self->host->metre) {
            confirm(self, &contacts[i].touch);
        }
    }
    for (uint32_t i = self->touching.count; i-- > 0;) {
        if (known[i].change == TN_TOUCH_ENDED) {
            report(self, known[i], TN_TOUCH_ENDED);
            known[i] = known[--self->touching.count];
        }
    }
}
