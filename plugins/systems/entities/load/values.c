/* Reading Source's logic_ and math_ entities that hold a value, and their kin. */
#include "../run/run.h"
#include "load.h"

static void read_logic(loader *load, thing *item, logic_kind logic)
{
    make_bodiless(load, item, KIND_LOGIC);
    item->logic = logic;
}

void read_value_counter(loader *load, thing *item)
{
    const float first = key_number(load, item, "min", 0), second = key_number(load, item, "max", 0);
    read_logic(load, item, LOGIC_COUNTER);
    item->now.numbers[1] = tn_min(first, second);
    item->now.numbers[2] = tn_max(first, second);
    item->now.numbers[0] = within_range(item, key_number(load, item, "startvalue", 0));
}

void read_remap(loader *load, thing *item)
{
    enum {
        IGNORE = 1,
        CLAMP = 2
    };
    const float first = key_number(load, item, "in1", 0), second = key_number(load, item, "in2", 1);
    read_logic(load, item, LOGIC_REMAP);
    item->figures[0] = first == second ? 0 : tn_min(first, second);
    item->figures[1] = first == second ? 1 : tn_max(first, second);
    item->figures[2] = key_number(load, item, "out1", 0);
    item->figures[3] = key_number(load, item, "out2", 0);
    item->manners = trait_if(key_flag(load, item, IGNORE), IGNORES_OUT_OF_RANGE) |
                    trait_if(key_flag(load, item, CLAMP), CLAMPS);
}

void read_compare(loader *load, thing *item)
{
    read_logic(load, item, LOGIC_COMPARE);
    item->now.numbers[0] = key_number(load, item, "initialvalue", 0);
    item->now.numbers[1] = key_number(load, item, "comparevalue", 0);
}

void read_branch(loader *load, thing *item)
{
    read_logic(load, item, LOGIC_BRANCH);
    item->now.numbers[0] = key_is_on(load, item, "initialvalue");
}

void read_listener(loader *load, thing *item)
{
    read_logic(load, item, LOGIC_LISTENER);
}

void read_case(loader *load, thing *item)
{
    item->cases = keep_block(load->all, MOST_CASES * sizeof *item->cases);
    for (uint32_t i = 0; item->cases && i < MOST_CASES; i++) {
        item->cases[i] = key_numbered(item, "case", i);
    }
    read_logic(load, item, LOGIC_CASE);
}

void read_proxy(loader *load, thing *item)
{
    read_logic(load, item, LOGIC_PROXY);
}

/* In a VMF it holds the connections that lead out of its instance. */
void read_instance(loader *load, thing *item)
{
    for (uint32_t i = 0; i < item->record->field_count; i++) {
        if (output_named(span_of(item->record->fields[i].key)) == OUTPUT_RELAYED) {
            read_proxy(load, item);
        }
    }
}

void read_template(loader *load, thing *item)
{
    enum {
        KEEPS = 1,
        PRESERVES_NAMES = 2
    };
    read_logic(load, item, LOGIC_TEMPLATE);
    item->manners = trait_if(key_flag(load, item, KEEPS), KEEPS_MEMBERS) |
                    trait_if(key_flag(load, item, PRESERVES_NAMES), KEEPS_NAMES);
}

void read_explosion(loader *load, thing *item)
{
    enum {
        NO_DAMAGE = 1,
        PUSHES_PLAYERS = 2,
        RADIAL = 4,
        TESTS_SIGHT = 8
    };
    read_logic(load, item, LOGIC_EXPLOSION);
    item->damage = key_number(load, item, "magnitude", 0);
    item->figures[0] = key_number(load, item, "radius", 0) * load->unit;
    item->figures[1] = tn_max(key_number(load, item, "inner_radius", 0), 0) * load->unit;
    item->manners = trait_if(key_flag(load, item, NO_DAMAGE), HARMLESS) |
                    trait_if(key_flag(load, item, PUSHES_PLAYERS), THROWS_ACTORS) |
                    trait_if(key_flag(load, item, RADIAL), THROWS_LEVEL) |
                    trait_if(key_flag(load, item, TESTS_SIGHT), NEEDS_SIGHT);
}

void read_speed_modifier(loader *load, thing *item)
{
    enum {
        NO_JUMP = 4,
        NO_DUCK = 8
    };
    read_logic(load, item, LOGIC_SPEED_MODIFIER);
    item->restraints = trait_if(key_flag(load, item, NO_JUMP), TN_MOVER_NO_JUMP) |
                       trait_if(key_flag(load, item, NO_DUCK), TN_MOVER_NO_DUCK);
    load->all->restrains |= item->restraints != 0;
}

void read_collision_pair(loader *load, thing *item)
{
    read_logic(load, item, LOGIC_COLLISION_PAIR);
}

/* In the Quake games nothing can be said to one. */
void read_place(loader *load, thing *item)
{
    if (in_source(load)) {
        make_bodiless(load, item, KIND_PLACE);
    }
}

void link_logic(loader *load, thing *item)
{
    const char *stem = item->logic == LOGIC_TEMPLATE   ? "template"
                       : item->logic == LOGIC_LISTENER ? "branch"
                                                       : NULL;
    const wire link = {
        .cause = OUTPUT_MEMBER, .effect = INPUT_NOTICE, .uses = UNLIMITED, .field = NO_FIELD};
    for (uint32_t i = 0; stem && i < MOST_CASES; i++) {
        const char *name = key_numbered(item, stem, i);
        if (name) {
            (void)add_wires(load, item, &load->names, span_of(name), link);
        }
    }
    if (item->logic == LOGIC_COLLISION_PAIR) {
        item->passenger = key_body(load, item, "attach1");
        item->partner = key_body(load, item, "attach2");
    }
}

/* A template's members have been tried in the scene, and now wait for it. */
void start_logic(loader *load, thing *item)
{
    entities *all = load->all;
    if (item->copy) {
        withhold(all, item);
    }
    if (item->kind != KIND_LOGIC) {
        return;
    }
    if (item->logic == LOGIC_COLLISION_PAIR && (item->now.flags & IS_OFF)) {
        let_pair_collide(all, item, false);
    }
    const bool withholds = item->logic == LOGIC_TEMPLATE && !(item->manners & KEEPS_MEMBERS);
    for (uint32_t i = 0; withholds && i < item->wire_count; i++) {
        const wire *link = &all->wires.items[item->first_wire + i];
        if (link->cause == OUTPUT_MEMBER) {
            withhold(all, &all->things.items[link->to]);
        }
    }
}
