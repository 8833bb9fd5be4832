/* A small group is solved from start to finish by one thread, while it is in that core's cache. A
 * big one is solved by all the threads together, stage by stage. The results are the same. */
#include "solve.h"

#include "common/base/yield.h"
#include "effort.h"
#include "locks.h"
#include "momentum.h"

#define DAMPING_RATIO 10.0f   /* of the springs that contacts are */
#define JOINT_FREQUENCY 0.35f /* as MOVING_FREQUENCY */
#define JOINT_DAMPING_RATIO 2.0f
#define FREE_GAP_SLOPS 0.1f
#define SETTLED_SLOPS                                                                              \
    20.0f /* a second: the most that all further sweeps could still change a speed */
#define SQUEEZED_SLOPS 80.0f /* the same with friction, whose last flicker never ends */

#define BOUNCE_SWEEPS 4u
#define LOCKED_BOUNCE_SWEEPS 16u /* a lock and a bounce take turns */
#define SHARED_BATCHES 192u      /* a group with fewer is not worth the threads' waiting */
#define LEAST_SHARE 4u           /* batches or rows */
#define PATIENT_SPINS 2000u      /* before a waiting thread yields its core */

#define ROW_BYTES (3 * sizeof(body_row) + sizeof(inertia_columns))
#define ENERGY_ROW_BYTES (2 * sizeof(body_row))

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
    uint32_t idle_stride; /* the substeps from one visit of the idle colours to the next */
    uint32_t woken;       /* a bit for each of those that has borne a load */
    bool visits_idle;
    uint32_t spare_sweeps; /* that earlier substeps have not needed, for the one with the impact */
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
            yield_core();
        }
    }
}

static void sweep_colours(solve_worker *worker, kernel *task, const index_span *colours,
                          uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        run_stage(worker, task, colours[i]);
    }
}

/* What a sweep does to contacts, to joints in lanes and to assemblies. The last two may be NULL. */
typedef struct sweep_tasks {
    kernel *contacts, *joints, *assemblies;
} sweep_tasks;

static void hold_locks(solve_worker *worker)
{
    if (worker->team->rigid->store.counts.locked > 0) {
        run_stage(worker, hold_locked_rows, (index_span){0, worker->group->rows.count});
    }
}

/* On a visit, a gap has to last until the next. A group with such colours is never shared. */
static void sweep_idle(solve_worker *worker, kernel *task)
{
    const rigid_solver *rigid = worker->team->rigid;
    solve_terms *terms = &worker->work.terms;
    const float substep_rate = terms->substep_rate;
    for (uint32_t i = 0; i < worker->group->idle_colours; i++) {
        const index_span colour = rigid->plan.colours.items[worker->group->colours.first + i];
        if (worker->woken >> i & 1) {
            task(&worker->work, colour);
        } else if (worker->visits_idle) {
            terms->substep_rate = substep_rate / (float)worker->idle_stride;
            task(&worker->work, colour);
            terms->substep_rate = substep_rate;
            worker->woken |= (uint32_t)rigid->kernels->is_loaded(&worker->work, colour) << i;
        }
    }
}

/* An exact solve undoes what contacts have done to its joints, but the level has the last word. */
static void sweep(solve_worker *worker, sweep_tasks tasks)
{
    const rigid_solver *rigid = worker->team->rigid;
    const island_group *group = worker->group;
    if (tasks.joints && group->joint_colours.count > 0) {
        sweep_colours(worker, tasks.joints,
                      rigid->joint_plan.colours.items + group->joint_colours.first,
                      group->joint_colours.count);
    }
    sweep_idle(worker, tasks.contacts);
    for (uint32_t i = group->idle_colours; i <= group->colours.count; i++) {
        if (i == group->moving_colours && tasks.assemblies && group->assembly_sets.count > 0) {
            hold_locks(worker);
            run_stage(worker, tasks.assemblies, (index_span){0, group->assembly_sets.count});
        }
        if (i < group->colours.count) {
            run_stage(worker, tasks.contacts, rigid->plan.colours.items[group->colours.first + i]);
        }
    }
    hold_locks(worker);
    worker->work.terms.is_first_sweep = false;
}

/* What a sweep has changed of the bodies' velocities. */
typedef struct sweep_change {
    float fastest; /* squared */
    float energy;  /* twice that of the change alone */
} sweep_change;

static sweep_change sweep_and_compare(solve_worker *worker, sweep_tasks tasks)
{
    const workspace *work = &worker->work;
    body_row before[GROUP_WEIGHT + 1];
    memcpy(before, work->velocities, (work->body_count + 1) * sizeof *before);
    sweep(worker, tasks);
    /* Only a heavy body converges slowly, so a light one's change has that much less behind it. */
    float lightest = 0; /* inverse mass */
    for (uint32_t i = 1; i <= work->body_count && worker->group->squeeze != NOT_SQUEEZED; i++) {
        lightest = tn_max(before[i].inverse_mass, lightest);
    }
    const float share = lightest * EVEN_SLOWNESS / (float)worker->group->slowness;
    sweep_change change = {0};
    for (uint32_t i = 1; i <= work->body_count; i++) {
        const body_row own = row_add_scaled(&work->velocities[i], &before[i], -1);
        const float weight = share > 0 ? tn_min(share / own.inverse_mass, 1) : 1;
        change.fastest = tn_max(length_squared(own.linear) * weight * weight, change.fastest);
        change.energy += row_product(&own, &own, 1 / own.inverse_mass);
    }
    return change;
}

static void carry_on(solve_worker *worker, float momentum)
{
    worker->work.terms.momentum = momentum;
    worker->team->rigid->kernels->carry_on(&worker->work, (index_span){1, worker->work.body_count});
}

/* Sweeps until the bodies' velocities stop changing, and then once more with `last`. Friction
 * comes last, or it would act on what is only an error on the way. But what a heavy body squeezes
 * would squirt out without it. Only a small group, which one thread has, gets more than one. */
static void converge(solve_worker *worker, sweep_tasks early, sweep_tasks last, bool visits_idle)
{
    const island_group *group = worker->group;
    solve_terms *terms = &worker->work.terms;
    const float settled = (group->squeeze == SQUEEZED ? SQUEEZED_SLOPS : SETTLED_SLOPS) *
                          terms->slop / (float)group->slowness;
    terms->is_gripping = group->squeeze != NOT_SQUEEZED;
    sweep_change change = {.fastest = INFINITY};
    worker->spare_sweeps += group->sweeps - 1;
    for (uint32_t round = 1;
         round < group->slowness && worker->spare_sweeps > 0 && change.fastest > settled * settled;
         round++) {
        worker->spare_sweeps--;
        worker->visits_idle = visits_idle && round == 1;
        const float before = change.energy;
        change = sweep_and_compare(worker, early);
        if (worker->work.history && change.fastest > settled * settled) {
            carry_on(worker, round > 2 && change.energy < before ? change.energy / before : 0);
        }
    }
    terms->is_gripping = false;
    worker->visits_idle = visits_idle;
    sweep(worker, last);
}

/* In a large island, one contact's gain of energy would be lost among the others' losses. */
static bool is_small(const island_group *group)
{
    return group->weight <= GROUP_WEIGHT;
}

static bool has_joints(const island_group *group)
{
    return group->joint_batches.count > 0;
}

static bool has_momentum(const island_group *group)
{
    return group->squeeze != NOT_SQUEEZED && !has_joints(group);
}

static bool weighs_energy(const island_group *group)
{
    return is_small(group) || has_joints(group);
}

static void note_start(const workspace *work, index_span rows)
{
    memcpy(work->start + rows.first, work->earlier + rows.first, rows.count * sizeof(body_row));
    memcpy(work->forced + rows.first, work->velocities + rows.first, rows.count * sizeof(body_row));
}

static void take_substep(solve_worker *worker, uint32_t number)
{
    const rigid_solver *rigid = worker->team->rigid;
    const kernel_table *kernels = rigid->kernels;
    const island_group *group = worker->group;
    const index_span rows = {0, group->rows.count};
    solve_terms *terms = &worker->work.terms;
    terms->past_lead = ((float)number + 0.5f) * terms->substep - terms->lead;
    terms->is_repeated = number > 0;
    terms->is_first_sweep = true;
    if (terms->is_repeated) {
        run_stage(worker, kernels->repeat, rows);
        if (group->assembly_sets.count > 0) {
            run_stage(worker, kernels->assemblies.warm_start,
                      (index_span){0, group->assembly_sets.count});
        }
    }
    const sweep_tasks biased = {group->squeeze != NOT_SQUEEZED ? kernels->grip : kernels->biased,
                                kernels->joints.biased, kernels->assemblies.biased};
    converge(worker, biased, biased, number % worker->idle_stride == 0);
    run_stage(worker, kernels->advance, rows);
    terms->has_moved = true;
    terms->bow += terms->past_lead * terms->substep;
    if (has_joints(group)) {
        run_stage(worker, kernels->turn, rows);
    }
    if (group->assembly_sets.count > 0) {
        run_stage(worker, kernels->linearise, exact_batches(&rigid->joint_plan, group));
    }
    terms->is_first_sweep = true;
    /* What has not arrived by the end is the next step's to stop, at its full speed. */
    const bool is_last = number + 1 == group->substeps;
    terms->free_gap = is_last ? FREE_GAP_SLOPS * rigid->tuning.slop : INFINITY;
    /* Until then, the next exact solve does as well for an assembly. */
    kernel *exact = is_last ? kernels->assemblies.relax : NULL;
    converge(worker, (sweep_tasks){kernels->settle, kernels->joints.relax, exact},
             (sweep_tasks){kernels->relax, kernels->joints.relax, exact},
             is_last || (number + 1) % worker->idle_stride == 0);
}

static void solve_group(solve_worker *worker)
{
    const kernel_table *kernels = worker->team->rigid->kernels;
    const island_group *group = worker->group;
    blank_contact blank = {.manifold.normal = {0, 0, 1}};
    blank.definition.frames[0].rotation = blank.definition.frames[1].rotation = tn_quat_identity();
    worker->work.blank = &blank;
    const index_span rows = {0, group->rows.count}, batches = {0, group->batches.count};
    const index_span joints = {0, group->joint_batches.count};
    run_stage(worker, kernels->load, rows);
    if (worker->work.start) {
        run_stage(worker, note_start, rows);
    }
    run_stage(worker, kernels->prepare, batches);
    if (group->assembly_sets.count > 0) {
        const index_span exact = exact_batches(&worker->team->rigid->joint_plan, group);
        run_stage(worker, kernels->prepare_joints, exact);
        run_stage(worker, kernels->linearise, exact);
        run_stage(worker, kernels->begin_assemblies, (index_span){0, group->assembly_sets.count});
    }
    sweep(worker, (sweep_tasks){kernels->warm_start, kernels->joints.warm_start,
                                kernels->assemblies.warm_start});
    for (uint32_t i = 0; i < group->substeps; i++) {
        take_substep(worker, i);
    }
    run_stage(worker, kernels->keep, batches);
    if (has_joints(group)) {
        run_stage(worker, kernels->keep_joints, joints);
    }
    const uint32_t bounce_sweeps =
        worker->team->rigid->store.counts.locked > 0 ? LOCKED_BOUNCE_SWEEPS : BOUNCE_SWEEPS;
    for (uint32_t i = 0; i < bounce_sweeps && atomic_load(worker->work.bounces); i++) {
        sweep(worker, (sweep_tasks){.contacts = kernels->bounce});
    }
    if (has_joints(group) || (is_small(group) && batches.count > 0)) {
        run_stage(worker, limit_energy, (index_span){0, 1});
    }
    run_stage(worker, kernels->move, rows);
    worker->work.blank = NULL;
}

/* Where the parts of a group's workspace begin. Its contacts come first. */
typedef struct workspace_layout {
    uint64_t joints, exact, turns, history, rows, end;
} workspace_layout;

static workspace_layout layout_of(const island_group *group)
{
    const uint64_t rows = group->rows.count, lanes = BATCH_LANES * sizeof(float);
    workspace_layout at;
    at.joints = aligned(group->constraint_floats * lanes);
    at.exact = at.joints + aligned(group->joint_floats * lanes);
    at.turns = at.exact + group->exact_bytes;
    at.history = at.turns + aligned(has_joints(group) ? rows * sizeof(tn_quat) : 0);
    at.rows = at.history + aligned(has_momentum(group) ? history_bytes(group) : 0);
    at.end = at.rows + rows * (ROW_BYTES + (weighs_energy(group) ? ENERGY_ROW_BYTES : 0));
    return at;
}

/* The spring of Erin Catto's soft constraints, stepped implicitly. */
static contact_softness soften(float frequency, float damping_ratio, float substep,
                               float longest_substep)
{
    const float turn = 2 * (float)TN_PI * frequency; /* radians a substep */
    const float resistance = 2 * damping_ratio + turn;
    return (contact_softness){.rate = turn / resistance / substep,
                              .share = turn * resistance / (1 + turn * resistance),
                              .sag = longest_substep * longest_substep / (substep * turn * turn)};
}

static solve_terms terms_for(const rigid_solver *rigid, const island_group *group)
{
    const float substep = rigid->request.dt / (float)group->substeps;
    const float longest = rigid->request.dt / (float)rigid->settings.substeps;
    return (solve_terms){
        .rigid = rigid,
        .softness = {soften(MOVING_FREQUENCY, DAMPING_RATIO, substep, longest),
                     soften(STATIC_FREQUENCY, DAMPING_RATIO, substep, longest)},
        .joint_softness = soften(JOINT_FREQUENCY, JOINT_DAMPING_RATIO, substep, longest),
        .pull_speed = rigid->tuning.pull_speed,
        .substep = substep,
        .substep_rate = 1 / substep,
        .substep_count = group->substeps,
        .lead = (rigid->request.dt - substep) / 2,
        .lands_twice = is_small(group) && group->substeps <= 2 * (uint32_t)rigid->settings.substeps,
        .push_speed = rigid->tuning.push_speed,
        .impact_speed = rigid->tuning.impact_speed,
        .slop = rigid->tuning.slop};
}

static solve_worker worker_on(solve_team *team, const island_group *group, uint8_t *memory,
                              atomic_bool *bounces)
{
    const workspace_layout at = layout_of(group);
    body_row *rows = (body_row *)(memory + at.rows);
    const size_t count = group->rows.count;
    const contact_batch *batches = team->rigid->plan.batches.items + group->batches.first;
    inertia_columns *factors = (inertia_columns *)(rows + 3 * count);
    body_row *start = weighs_energy(group) ? (body_row *)(factors + count) : NULL;
    workspace work = {.terms = terms_for(team->rigid, group),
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
                      .history = has_momentum(group) ? (float *)(memory + at.history) : NULL,
                      .bounces = bounces};
    if (has_joints(group)) {
        const joint_plan *plan = &team->rigid->joint_plan;
        work.joint_batches = plan->batches.items + group->joint_batches.first;
        work.joint_batches_end = work.joint_batches + group->joint_batches.count;
        work.assembly_sets = plan->sets.items + group->assembly_sets.first;
        work.turns = (tn_quat *)(memory + at.turns);
        work.joints = (float *)(memory + at.joints);
        work.exact = memory + at.exact;
    }
    return (solve_worker){.team = team,
                          .group = group,
                          .work = work,
                          .shares = 1,
                          .idle_stride =
                              group->substeps / (uint32_t)team->rigid->settings.substeps};
}

static uint32_t team_size(const rigid_solver *rigid)
{
    return rigid->host->thread_count < MOST_JOBS ? rigid->host->thread_count : MOST_JOBS;
}

static bool is_shared(const rigid_solver *rigid, const island_group *group)
{
    return team_size(rigid) > 1 &&
           group->batches.count + group->joint_batches.count >= SHARED_BATCHES &&
           !is_small(group) && group->idle_colours == 0;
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
        const uint64_t bytes = layout_of(group).end;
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
