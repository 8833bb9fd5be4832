/* Taking a joint's error back moves bodies without giving them speed, but only to first order.
 * Where errors are large, as among joints that contradict each other, the rest would pile up. So an
 * island that nothing drives loses whatever energy it has gained in a step. All its velocities are
 * scaled alike, which breaks no joint, and for a loose one about their mean, which keeps its
 * momentum. */
#include "../solve/solve.h"

/* Of its kinetic energy. While its joints hold, what a step gains is what others lose, and taking
 * that would run a pendulum down. */
#define UNSTRAINED_GAIN 2e-3

/* Of the work of its forces. Joints that are swept are springs, which give back what a load has put
 * into them, and a large net's are always strained. */
#define REBOUND 2.0

typedef struct island_energy {
    double had, work; /* its kinetic energy before the step, and what its forces did in it */
    double kinetic, mass;
    double momentum[3];
    double wavering; /* by how much a step's order of force and move shifts it to and fro */
    tn_vec3 mean;
    float kept, mean_kept;
} island_energy;

static void add_body(const workspace *work, uint32_t row, island_energy *island)
{
    const body_row *before = &work->start[row], *after = &work->velocities[row];
    const float mass = 1 / before->inverse_mass;
    const body_row forced = row_add_scaled(&work->forced[row], before, -1);
    const body_row change = row_add_scaled(after, before, -1);
    const double kinetic = row_product(after, after, mass) / 2;
    island->had += row_product(before, before, mass) / 2;
    island->work += row_product(&forced, &work->moves[row], mass) / work->terms.substep;
    island->wavering += row_product(&forced, &change, mass) / 2;
    island->kinetic += kinetic;
    island->mass += mass;
    island->momentum[0] += mass * after->linear.x;
    island->momentum[1] += mass * after->linear.y;
    island->momentum[2] += mass * after->linear.z;
}

static void settle_island(island_energy *island, uint32_t flags, bool is_large)
{
    const double *momentum = island->momentum;
    const bool is_strained = flags & NODE_STRAINED;
    const double work = is_strained && !is_large ? island->work : REBOUND * fabs(island->work);
    const double allowed = fmax(island->had + work + fabs(island->wavering), 0) *
                           (is_strained ? 1 : 1 + UNSTRAINED_GAIN);
    const double share = flags & NODE_TETHERED ? 0 : 1 / island->mass;
    const double shared =
        (momentum[0] * momentum[0] + momentum[1] * momentum[1] + momentum[2] * momentum[2]) *
        share / 2;

    island->mean = tn_vec((float)(momentum[0] * share), (float)(momentum[1] * share),
                          (float)(momentum[2] * share));
    island->kept = island->mean_kept = 1;
    if (!(island->kinetic <= allowed) && !(flags & NODE_DRIVEN)) {
        island->kept =
            allowed > shared ? (float)sqrt((allowed - shared) / (island->kinetic - shared)) : 0;
        island->mean_kept = allowed >= shared ? 1 : (float)sqrt(allowed / shared);
    }
}

/* A group too big for these arrays is one island. */
void limit_jointed_energy(const workspace *work, index_span span)
{
    island_energy islands[GROUP_WEIGHT + 1];
    const uint32_t count = span.count == 0 ? 0 : work->body_count;
    memset(islands, 0, ((count < GROUP_WEIGHT ? count : GROUP_WEIGHT) + 1) * sizeof *islands);
    for (uint32_t row = 1; row <= count; row++) {
        add_body(work, row, &islands[island_of(work, row)->row]);
    }
    for (uint32_t row = 1; row <= count; row++) {
        const body_node *first = island_of(work, row);
        island_energy *island = &islands[first->row];
        if (first->row == row) {
            settle_island(island, first->island_flags, first->weight > GROUP_WEIGHT);
        }
        body_row *own = &work->velocities[row];
        if (island->kept < 1) {
            own->linear = tn_add_scaled(tn_scale(island->mean, island->mean_kept),
                                        tn_sub(own->linear, island->mean), island->kept);
            own->angular = tn_scale(own->angular, island->kept);
        }
    }
}
