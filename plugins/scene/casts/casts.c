#include "casts.h"

#include "ray.h"
#include "sweeps.h"

enum {
    RAYS_A_JOB = 128
};

static tn_cast_filter filter_or_solid(const tn_cast_filter *filter)
{
    return filter ? *filter : tn_cast_filter_solid();
}

typedef struct volley {
    const struct scene *scene;
    const tn_ray *rays;
    uint32_t count;
    tn_cast_filter filter;
    tn_cast_hit *hits;
} volley;

static void cast_share(void *context, uint32_t job)
{
    const volley *all = context;
    for (uint32_t i = job * RAYS_A_JOB; i < all->count && i / RAYS_A_JOB == job; i++) {
        all->hits[i] = cast_ray(all->scene, &all->rays[i], &all->filter, false);
    }
}

static void cast_rays(const tn_casts *casts, const tn_ray *rays, uint32_t count,
                      const tn_cast_filter *filter, tn_cast_hit *hits)
{
    struct scene *scene = casts->self;
    volley all = {scene, rays, count, filter_or_solid(filter), hits};
    expect_rays(scene, count);
    if (count > RAYS_A_JOB) {
        scene->host->run_jobs(scene->host, cast_share, &all, (count - 1) / RAYS_A_JOB + 1);
    } else {
        cast_share(&all, 0);
    }
}

static uint32_t pierce_all(const tn_casts *casts, const tn_ray *ray, const tn_cast_filter *filter,
                           tn_passage *passages, uint32_t capacity)
{
    const tn_cast_filter seen = filter_or_solid(filter);
    expect_rays(casts->self, 1);
    return pierce(casts->self, ray, &seen, passages, capacity);
}

static tn_status sweep(const tn_casts *casts, const tn_shape *shape, tn_vec3 move,
                       const tn_cast_filter *filter, tn_cast_hit *hit, tn_error *error)
{
    const tn_cast_filter seen = filter_or_solid(filter);
    return sweep_shape(casts->self, shape, move, &seen, hit, error);
}

static tn_status overlap(const tn_casts *casts, const tn_shape *shape, const tn_cast_filter *filter,
                         tn_id *ids, uint32_t capacity, uint32_t *count, tn_error *error)
{
    const tn_cast_filter seen = filter_or_solid(filter);
    return overlap_shape(casts->self, shape, &seen, ids, capacity, count, error);
}

tn_casts casts_table(struct scene *scene)
{
    return (tn_casts){sizeof(tn_casts), 0, scene, cast_rays, pierce_all, sweep, overlap};
}
