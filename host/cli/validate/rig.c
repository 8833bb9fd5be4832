#include "rig.h"

#include <inttypes.h>
#include <stdlib.h>

#include "platform/memory_stream.h"
#include "platform/pages.h"

/* A damaged snapshot may ask for any amount. */
#define LARGEST_ALLOCATION (UINT64_C(1) << 28)

#define TRAIL_TOLERANCE_METRES 0.01f

/* FNV-1a. */
void trail_mix(trail *seen, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        seen->hash = (seen->hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
}

void require_same_trail(const trail *seen, const trail *expected, bool exactly, const char *when)
{
    for (uint32_t i = 0; i < TRAIL_PLACES; i++) {
        const float apart = tn_length(tn_sub(seen->places[i], expected->places[i]));
        require(apart <= TRAIL_TOLERANCE_METRES, "results differ by %g m %s", apart, when);
    }
    require(!exactly || seen->hash == expected->hash, "results differ in their bits %s", when);
}

/* Knuth's 64-bit linear congruential generator. */
uint32_t random_below(uint64_t *seed, uint32_t count)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*seed >> 32) * count >> 32);
}

float random_between(uint64_t *seed, float low, float high)
{
    const uint32_t steps = 1u << 24;
    return low + (high - low) * ((float)random_below(seed, steps) / (float)steps);
}

static void *allocate(void *context, uint64_t size)
{
    rig *on = context;
    if (size > LARGEST_ALLOCATION) {
        return NULL;
    }
    if (++on->allocations == on->options.fail_at) {
        on->releases++;
        return NULL;
    }
    void *memory = aligned_allocate(size ? size : 1);
    require(memory, "the validator ran out of memory");
    return memory;
}

static void release(void *context, void *memory)
{
    ((rig *)context)->releases += memory != NULL;
    aligned_release(memory);
}

static void run_jobs_backward(void *context, tn_job job, void *job_context, uint32_t count)
{
    ((rig *)context)->job_batches++;
    while (count-- > 0) {
        job(job_context, count);
    }
}

static char *write_ini(const subject *tested, rig_options options)
{
    memory_stream text;
    FILE *ini = memory_stream_open(&text);
    require(ini, "the validator ran out of memory");
    subject in_unit = *tested;
    in_unit.in_inches ^= options.other_unit;
    (void)fprintf(ini, "[simulation]\nunits = %s\nthreads = %u\nsimd = %s\n[modules]\n%s = %s\n",
                  in_unit.in_inches ? "inch" : "metre", options.threads ? options.threads : 1,
                  options.baseline ? "baseline" : "auto", tested->role->key, tested->name);
    if (tested->role->write_recipe) {
        tested->role->write_recipe(&in_unit, tested->recipe, ini);
    }
    require(memory_stream_close(&text), "the validator ran out of memory");
    return text.bytes;
}

tn_status rig_try(rig *on, const subject *tested, rig_options options, tn_error *error)
{
    *on = (rig){.tested = tested, .options = options};
    const tn_sim_options sim_options = {
        .size = sizeof sim_options,
        .override_count = tested->override_count,
        .overrides = tested->overrides,
        .plugin_path = tested->plugin_path,
        .context = on,
        .allocate = allocate,
        .release = release,
        .run_jobs = options.jobs_backward ? run_jobs_backward : NULL,
        .flags = tested->role->needs_scene ? 0 : TN_SIM_NO_SCENE,
    };
    char *text = write_ini(tested, options);
    const tn_status status =
        tn_sim_open_text(text, "the validator's ini", &sim_options, &on->sim, error);
    free(text);
    if (status == TN_OK) {
        on->host = tn_sim_host(on->sim);
        on->table = rig_table(on, tested->role->interface);
    }
    return status;
}

void rig_open(rig *on, const subject *tested, rig_options options)
{
    require_ok(on, "create", rig_try(on, tested, options, &error));
    require(on->table, "it is no longer among the chosen plugins; keep it in any --set modules");
    on->state = require_memory(1, tested->role->state_size);
    tested->role->open(on);
}

void rig_begin(rig *on, const subject *tested, rig_options options)
{
    rig_open(on, tested, options);
    if (tested->role->begin_workout) {
        tested->role->begin_workout(on);
    }
}

void rig_close(rig *on)
{
    tn_sim_close(on->sim);
    if (on->state && on->tested->role->close) {
        on->tested->role->close(on);
    }
    free(on->state);
    require(on->allocations == on->releases, "it leaks %" PRIu64 " of the host's blocks of memory",
            on->allocations - on->releases);
}

void rig_work_out(rig *on, uint32_t ticks, trail *seen)
{
    for (uint32_t i = 0; i < ticks; i++) {
        on->tested->role->work_out(on, tn_sim_ticks(on->sim), seen);
        require_ok(on, "a tick", tn_sim_tick(on->sim, &error));
    }
}

const void *rig_table(const rig *on, const char *interface)
{
    const tn_provider *provider = NULL;
    for (uint32_t i = 0; (provider = on->host->find(on->host, interface, i)); i++) {
        if (strcmp(provider->plugin, on->tested->name) == 0) {
            return provider->table;
        }
    }
    return NULL;
}

bool rig_can(const rig *on, const char *capability)
{
    return is_listed(&on->tested->capabilities, capability);
}

void require_status(const rig *on, tn_status status, const tn_error *error, const char *call)
{
    if (status == TN_NO_MEMORY && on->options.starved) {
        longjmp(*on->options.starved, 1);
    }
    require(status == TN_OK, "%s fails with status %u: %.900s", call, status, error->message);
}
