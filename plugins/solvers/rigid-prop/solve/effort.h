/* How hard an island is solved.
 *
 * A contact is a spring that sags with its load and with the square of the substep. Each contact
 * asks for the effort that would keep its sag out of sight, and for the one that keeps thin bodies
 * from merging. Each step of effort halves the sag. An island gets the most that any of its
 * contacts asks for, as far as its size allows. */
#ifndef RIGID_EFFORT_H
#define RIGID_EFFORT_H

#include "../rigid.h"

#define MOST_EFFORT 6u
#define HEAVIEST_DEMANDING 1024u /* the weight of the largest island that may have it */
/* A contact keeps an effort in the high bits of a byte, and counts down in the low ones before it
 * gives one up. A spring that were softened and stiffened as it swings would be pumped. */
#define EFFORT_SHIFT 5u
#define EFFORT_TICKS ((1u << EFFORT_SHIFT) - 1)
#define MOST_IMBALANCE 12u
#define CRUSHING_IMBALANCE 11u
#define EVEN_SLOWNESS 4u /* the sweeps that settle an impact of equal masses */

enum effort_reason {
    FOR_LOOKS,
    FOR_SAFETY
};

/* The sags that each allows, as shares of a contact's girth. */
#define LOOKS_SHARE 0.1f
#define SAFETY_SHARE 0.25f

/* Contacts are springs of this frequency, as a share of the substeps' rate. Those with fixed things
 * are stiffer. */
#define MOVING_FREQUENCY 0.15f
#define STATIC_FREQUENCY 0.25f

static inline uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline void ask_for(body_node *node, const uint8_t efforts[2], uint8_t imbalance)
{
    node->efforts[0] = (uint8_t)larger(node->efforts[0], efforts[0]);
    node->efforts[1] = (uint8_t)larger(node->efforts[1], efforts[1]);
    node->imbalance = (uint8_t)larger(node->imbalance, imbalance);
}

static inline bool bears(const pair_contact *contact)
{
    return contact->nearness != APART || contact->flags & CONTACT_STRUCK;
}

/* As in pair_contact, by inverse masses. */
uint8_t imbalance_of(float inverse_a, float inverse_b);

/* Sets the imbalance of a contact of two dynamic bodies by their inverse masses, and guesses its
 * efforts. */
void weigh_masses(const rigid_solver *rigid, float inverse_a, float inverse_b, tn_vec3 normal,
                  pair_contact *contact);

/* For a new contact of two dynamic bodies, as if one lay on the other. `load` is the weight that it
 * would then bear, times the sum of their inverse masses. */
void guess_efforts(const rigid_solver *rigid, pair_contact *contact, float load);

/* Given an island's first node, once that has what all its contacts ask for. */
uint32_t island_effort(const body_node *first);
uint32_t substeps_for(const rigid_solver *rigid, uint32_t effort);

/* As in island_group. */
typedef struct sweep_demand {
    uint32_t sweeps, slowness;
    island_squeeze squeeze;
} sweep_demand;

/* A sweep hands on only the lighter body's share of an impact, so one between a heavy body and a
 * light one takes about as many sweeps as the ratio of their masses. With fewer it rebounds. */
sweep_demand island_sweeps(const body_node *first, uint32_t substeps);

#endif
