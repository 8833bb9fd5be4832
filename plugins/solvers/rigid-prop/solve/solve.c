/* A small group is solved from start to finish by one thread, while it is in that core's cache. A
 * big one is solved by all the threads together, stage by stage. The results are the same. */
#include "solve.h"

#include <sched.h>

#include "effort.h"

#define DAMPING_RATIO 10.0f /* of the springs that contacts are */
#define FREE_GAP_SLOPS 0.1f
#define SETTLED_SLOPS                                                                              \
    20.0f /* a second: the most that all further sweeps could still change a speed */

#define BOUNCE_SWEEPS 4u
#define SHARED_BATCHES 192u /* a group with fewer is not worth the threads' waiting */
#define LEAST_SHARE 4u      /* batches or rows */
#define PATIENT_SPINS 2000u /* before a waiting thread yields its core */

#define ROW_BYTES (3 * sizeof(body_row) + sizeof(inertia_columns))
#define SMALL_ROW_BYTES (2 * sizeof(body_row))

typedef struct counter {
    _Alignas(TN_ALIGNMENT) atomic_uint value;
} counter;

/* Threads that share a group. Each stage has one share for each, and a share goes to whoever claims
 * it first. So a thread waits only for work that is under way, and one that comes late, or alone,
 * holds nobody up. */
typedef struct solve_team {
    counter finished;           /* shares, over all stages */
    counter claimed[MOST_JOBS]; /* for each share, in how many stages */
    counter next_group;
    rigid_solver *rigid;
    const island_group *group;
    uint32_t size;
    atomic_bool bounces;
} solve_team;

/* One thread's way through one group. */
typedef struct solve_worker {
    solve_team *team;
    const island_group *group;
    workspace work;
    uint32_t seat;
    uint32_t shares; /* 1 when it is alone */
    uint32_t stage;
} solve_worker;

static index_span share_of(index_span whole, uint32_t share, uint32_t shares)
{
    uint32_t size = (whole.count + shares - 1) / shares;
    size = size > LEAST_SHARE ? size : LEAST_SHARE;
    const uint32_t first = share * size < whole.count ? share * size : whole.count;
    return (index_span){whole.first + first,
                        size < whole.count - first ? size : whole.count - first};
}

static void run_stage(solve_worker *worker, kernel *task, index_span whole)
{
    if (worker->shares == 1) {
        task(&worker->work, whole);
        return;
    }
    solve_team *team = worker->team;
    const uint32_t stage = worker->stage++;
    /* Its own share first, whose data its core has from the last substep. */
    for (uint32_t i = 0; i < worker->shares; i++) {
        const uint32_t share = (worker->seat + i) % worker->shares;
        atomic_uint *claimed = &team->claimed[share].value;
        uint32_t expected = stage;
        if (atomic_load(claimed) == stage &&
            atomic_compare_exchange_strong(claimed, &expected, stage + 1)) {
            task(&worker->work, share_of(whole, share, worker->shares));
            atomic_fetch_add(&team->finished.value, 1);
        }
    }
    for (uint32_t spins = 0; atomic_load(&team->finished.value) < worker->stage * worker->shares;
         spins++) {
        if (spins > PATIENT_SPINS) {
            sched_yield();
        }
    }
}

static void sweep(solve_worker *worker, kernel *task)
{
    const index_span *colours = worker->team->rigid->plan.colours.items;
    for (uint32_t i = 0; i < worker->group->colours.count; i++) {
        run_stage(worker, task, colours[worker->group->colours.first + i]);
    }
}

/* Sweeps until the bodies' velocities stop changing, and then once more with `last`. Friction must
 * come last, or it would act on what is only an error on the way. Only a small group, which one
 * thread has, gets more than that one. */
static void converge(solve_worker *worker, kernel *early, kernel *last)
{
    const workspace *work = &worker->work;
    const float settled = SETTLED_SLOPS * work->terms.slop / (float)worker->group->sweeps;
    tn_vec3 before[GROUP_WEIGHT + 1];
    bool changed = true;
    for (uint32_t round = 1; round < worker->group->sweeps && changed; round++) {
        for (uint32_t i = 1; i <= work->body_count; i++) {
            before[i] = work->velocities[i].linear;
        }
        sweep(worker, early);
        changed = false;
        for (uint32_t i = 1; i <= work->body_count && !changed; i++) {
            changed =
                length_squared(tn_sub(work->velocities[i].linear, before[i])) > settled * settled;
        }
    }
    sweep(worker, last);
}

/* In a large island, one contact's gain of energy would be lost among the others' losses. */
static bool is_small(const island_group *group)
{
    return group->weight <= GROUP_WEIGHT;
}

static void solve_group(solve_worker *worker)
{
    const rigid_solver *rigid = worker->team->rigid;
    const kernel_table *kernels = rigid->kernels;
    blank_contact blank = {.manifold.normal = {0, 0, 1}};
    worker->work.blank = &blank;
    const index_span rows = {0, worker->group->rows.count};
    const index_span batches = {0, worker->group->batches.count};
    run_stage(worker, kernels->load, rows);
    if (is_small(worker->group)) {
        const size_t size = (worker->work.body_count + 1) * sizeof(body_row);
        memcpy(worker->work.start, worker->work.earlier, size);
        memcpy(worker->work.forced, worker->work.velocities, size);
    }
    run_stage(worker, kernels->prepare, batches);
    sweep(worker, kernels->warm_start);
    for (uint32_t i = 0; i < worker->group->substeps; i++) {
        if (i > 0) {
            run_stage(worker, kernels->repeat, rows);
        }
        converge(worker, kernels->biased, kernels->biased);
        run_stage(worker, kernels->advance, rows);
        /* What has not arrived by the end is the next step's to stop, at its full speed. */
        const bool is_last = i + 1 == worker->group->substeps;
        worker->work.terms.free_gap = is_last ? FREE_GAP_SLOPS * rigid->tuning.slop : INFINITY;
        converge(worker, kernels->settle, kernels->relax);
    }
    run_stage(worker, kernels->keep, batches);
    for (uint32_t i = 0; i < BOUNCE_SWEEPS && atomic_load(worker->work.bounces); i++) {
        sweep(worker, kernels->bounce);
    }
    if (is_small(worker->group) && batches.count > 0) {
        limit_energy(&worker->work, worker->group->substeps);
    }
    run_stage(worker, kernels->move, rows);
    worker->work.blank = NULL;
}

static uint64_t constraint_bytes(const island_group *group)
{
    const uint64_t bytes = (uint64_t)group->constraint_floats * BATCH_LANES * sizeof(float);
    return (bytes + TN_ALIGNMENT - 1) / TN_ALIGNMENT * TN_ALIGNMENT;
}

static uint64_t workspace_bytes(const island_group *group)
{
    return constraint_bytes(group) +
           group->rows.count * (ROW_BYTES + (is_small(group) ? SMALL_ROW_BYTES : 0));
}

/* The spring of Erin Catto's soft constraints, stepped implicitly. */
static contact_softness soften(float frequency, float substep, float longest_substep)
{
    const float turn = 2 * (float)TN_PI * frequency; /* radians a substep */
    const float resistance = 2 * DAMPING_RATIO + turn;
    return (contact_softness){.rate = turn / resistance / substep,
                              .share = turn * resistance / (1 + turn * resistance),
                              .sag = longest_substep * longest_substep / (substep * turn * turn)};
}

static solve_terms terms_for(const rigid_solver *rigid, const island_group *group)
{
    const float substep = rigid->request.dt / (float)group->substeps;
    const float longest = rigid->request.dt / (float)rigid->settings.substeps;
    return (solve_terms){.rigid = rigid,
                         .softness = {soften(MOVING_FREQUENCY, substep, longest),
                                      soften(STATIC_FREQUENCY, substep, longest)},
                         .substep = substep,
                         .push_speed = rigid->tuning.push_speed,
                         .impact_speed = rigid->tuning.impact_speed,
                         .slop = rigid->tuning.slop};
}

static solve_worker worker_on(solve_team *team, const island_group *group, uint8_t *memory,
                              atomic_bool *bounces)
{
    body_row *rows = (body_row *)(memory + constraint_bytes(group));
    const size_t count = group->rows.count;
    const contact_batch *batches = team->rigid->plan.batches.items + group->batches.first;
    inertia_columns *factors = (inertia_columns *)(rows + 3 * count);
    body_row *start = is_small(group) ? (body_row *)(factors + count) : NULL;
    const workspace work = {.terms = terms_for(team->rigid, group),
                            .batches = batches,
                            .batches_end = batches + group->batches.count,
                            .members = team->rigid->plan.members.items + group->rows.first,
                            .body_count = group->body_count,
                            .velocities = rows,
                            .earlier = rows + count,
                            .moves = rows + 2 * count,
                            .factors = factors,
                            .start = start,
                            .forced = start ? start + count : NULL,
                            .constraints = (float *)memory,
                            .bounces = bounces};
    return (solve_worker){.team = team, .group = group, .work = work, .shares = 1};
}

static uint32_t team_size(const rigid_solver *rigid)
{
    return rigid->host->thread_count < MOST_JOBS ? rigid->host->thread_count : MOST_JOBS;
}

static bool is_shared(const rigid_solver *rigid, const island_group *group)
{
    return team_size(rigid) > 1 && group->batches.count >= SHARED_BATCHES && !is_small(group);
}

static void solve_small_groups(void *context, uint32_t seat)
{
    solve_team *team = context;
    rigid_solver *rigid = team->rigid;
    for (uint32_t i = 0;
         (i = atomic_fetch_add(&team->next_group.value, 1)) < rigid->plan.groups.count;) {
        const island_group *group = &rigid->plan.groups.items[i];
        if (!is_shared(rigid, group)) {
            atomic_bool bounces = false;
            solve_worker worker =
                worker_on(team, group, rigid->jobs[seat].workspace.items, &bounces);
            solve_group(&worker);
        }
    }
}

static void join_shared_group(void *context, uint32_t seat)
{
    solve_team *team = context;
    solve_worker worker =
        worker_on(team, team->group, team->rigid->jobs[0].workspace.items, &team->bounces);
    worker.seat = seat;
    worker.shares = team->size;
    solve_group(&worker);
}

static void solve_shared_group(solve_team *team, const island_group *group)
{
    team->group = group;
    atomic_store(&team->bounces, false);
    atomic_store(&team->finished.value, 0);
    for (uint32_t i = 0; i < team->size; i++) {
        atomic_store(&team->claimed[i].value, 0);
    }
    team->rigid->host->run_jobs(team->rigid->host, join_shared_group, team, team->size);
}

bool solve_reserve(rigid_solver *rigid)
{
    uint64_t most = 0;
    uint64_t most_alone = 0;
    for (uint32_t i = 0; i < rigid->plan.groups.count; i++) {
        const island_group *group = &rigid->plan.groups.items[i];
        const uint64_t bytes = workspace_bytes(group);
        most = bytes > most ? bytes : most;
        most_alone = bytes > most_alone && !is_shared(rigid, group) ? bytes : most_alone;
    }
    for (uint32_t i = 0; i < team_size(rigid); i++) {
        if (!ARRAY_RESERVE(rigid->host, &rigid->jobs[i].workspace, i == 0 ? most : most_alone)) {
            return false;
        }
    }
    return true;
}

void solve(rigid_solver *rigid)
{
    solve_team team = {.rigid = rigid, .size = team_size(rigid)};
    uint32_t small_count = 0;
    for (uint32_t i = 0; i < rigid->plan.groups.count; i++) {
        if (is_shared(rigid, &rigid->plan.groups.items[i])) {
            solve_shared_group(&team, &rigid->plan.groups.items[i]);
        } else {
            small_count++;
        }
    }
    if (small_count > 1 && team.size > 1) {
        rigid->host->run_jobs(rigid->host, solve_small_groups, &team, team.size);
    } else {
        solve_small_groups(&team, 0);
    }
}
