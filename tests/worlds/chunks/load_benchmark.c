/* The time and the memory that triangles and height fields take from a game's arrays to the solver,
 * beside Jolt's. */
#include "hills.h"
#include "jolt_loading.h"
#include "support/clock.h"
#include "support/sim.h"

#define ROUNDS 3

static void measure(const tn_world_chunk_parts *parts, double count, const char *what)
{
    double preparing = INFINITY, adding = INFINITY, jolts = INFINITY;
    uint64_t bytes = 0, jolts_bytes = 0;
    for (int round = 0; round < ROUNDS; round++) {
        test_sim *sim = sim_open("[modules]\nsolver = rigid-prop\nsystems = chunks\n");
        const tn_chunks *chunks = sim_table(sim, TN_CHUNKS);
        const tn_world_chunk *chunk = NULL;
        const uint64_t before = sim->memory.bytes;
        const double start = thread_milliseconds();
        assert_ok(chunks->prepare(chunks, parts, &chunk, &error));
        const double prepared = thread_milliseconds();
        assert_ok(tn_world_chunk_add(chunks, chunk, &error));
        chunks->remove(chunks, chunk->key);
        adding = fmin(adding, thread_milliseconds() - prepared);
        preparing = fmin(preparing, prepared - start);
        bytes = sim->memory.bytes - before;
        sim_close(sim);
        if (jolt_load_mesh && !parts->hulls) {
            const double begun = thread_milliseconds();
            jolts_bytes =
                parts->meshes ? jolt_load_mesh(parts->meshes) : jolt_load_field(parts->fields);
            jolts = fmin(jolts, thread_milliseconds() - begun);
        }
    }
    printf("%9.0f %s: %6.1f ms to prepare, %.4f ms to add and remove, %5.1f bytes each", count,
           what, preparing, adding, (double)bytes / count);
    printf(jolts_bytes ? "; Jolt %6.1f ms and %4.1f bytes; %.2f of Jolt's time\n" : "\n", jolts,
           (double)jolts_bytes / count, (preparing + adding) / jolts);
}

static void load_triangles(void **state)
{
    (void)state;
    for (uint32_t cells = 177; cells <= 708; cells *= 2) {
        const tn_world_chunk_height_field field = hills_field(cells + 1);
        const tn_world_chunk_mesh mesh = hills_mesh(&field);
        measure(
            &(tn_world_chunk_parts){sizeof(tn_world_chunk_parts), .meshes = &mesh, .mesh_count = 1},
            mesh.triangle_count, "triangles");
        hills_free(&field, &mesh);
    }
}

static void load_height_fields(void **state)
{
    (void)state;
    for (uint32_t cells = 1024; cells <= 4096; cells *= 2) {
        const tn_world_chunk_height_field field = hills_field(cells + 1);
        measure(&(tn_world_chunk_parts){sizeof(tn_world_chunk_parts), .fields = &field,
                                        .field_count = 1},
                field.columns * field.rows, "samples");
        free((void *)field.samples);
    }
}

static void load_hulls(void **state)
{
    (void)state;
    static const tn_vec3 spike[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {0, 0, 2}};
    static tn_world_chunk_hull hulls[16000];
    for (uint32_t i = 0; i < TN_COUNT(hulls); i++) {
        const uint32_t column = i % 128, row = i / 128;
        hulls[i] = (tn_world_chunk_hull){spike, TN_COUNT(spike),
                                         .pose.position = {3 * (float)column, 3 * (float)row, 0}};
    }
    for (uint32_t count = 1000; count <= TN_COUNT(hulls); count *= 4) {
        measure(&(tn_world_chunk_parts){sizeof(tn_world_chunk_parts), .hulls = hulls,
                                        .hull_count = count},
                count, "hulls");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(load_triangles),
                                       cmocka_unit_test(load_height_fields),
                                       cmocka_unit_test(load_hulls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
