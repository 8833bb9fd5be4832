/* Load time and memory against the number of brushes, in three formats. The largest of OpenArena's
 * maps has 9,384. Each line's last two figures are the cost of a brush, relative to that size. */
#include <stdlib.h>
#include <time.h>

#include "loading.h"
#include "writers.h"

#define LARGEST_REAL_MAP 9384u
#define REPEATS 5

/* Boxes of many heights on a square grid, each flush with its neighbours. */
static tn_bounds box_number(uint32_t index, uint32_t count)
{
    const uint32_t across = (uint32_t)ceil(sqrt(count));
    const uint32_t row = index / across;
    const tn_vec3 corner = {64.0f * (float)(index % across), 64.0f * (float)row, 0};
    return (tn_bounds){corner, tn_add(corner, tn_vec(64, 64, (float)(16 + index * 37 % 200)))};
}

static blob write_bsp(uint32_t count)
{
    quake3_box *boxes = calloc(count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = (quake3_box){box_number(i, count), 1, 0};
    }
    const blob file = write_quake3_bsp((quake3_level){
        .entities = "{ \"classname\" \"worldspawn\" }", .boxes = boxes, .box_count = count});
    free(boxes);
    return file;
}

static blob write_text(uint32_t count, bool is_vmf)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    (void)fprintf(file, "%s{\n\"classname\" \"worldspawn\"\n", is_vmf ? "world\n" : "");
    for (uint32_t i = 0; i < count; i++) {
        (void)fputs(is_vmf ? "solid\n{\n" : "{\n", file);
        for (int side = 0; side < 6; side++) {
            (void)fprintf(file,
                          is_vmf ? "side\n{\n\"plane\" \"%s\"\n\"material\" \"wall%u\"\n}\n"
                                 : "%s wall%u 0 0 0 1 1\n",
                          box_side_points(box_number(i, count), side).text, i / 64);
        }
        (void)fputs("}\n", file);
    }
    (void)fputs("}\n", file);
    (void)fclose(file);
    return (blob){(uint8_t *)bytes, size};
}

typedef struct cost {
    double seconds;
    size_t held;
    size_t peak;
} cost;

/* The least processor time of several loads. */
static cost measure(blob file)
{
    cost best = {.seconds = INFINITY};
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        cost used = {0};
        const tn_host *host = fake_host_open(INCHES);
        level *result = NULL;
        const clock_t start = clock();
        assert_ok(brush_load_bytes(host, "benchmark", file, true, &result, &error));
        used.seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        used.held = fake_of(host)->memory.bytes;
        used.peak = fake_of(host)->memory.peak_bytes;
        best = used.seconds < best.seconds ? used : best;
        level_destroy(result);
        fake_host_close(host);
    }
    return best;
}

int main(void)
{
    const char *const formats[] = {"BSP", ".map", "VMF"};
    const uint32_t multiples[] = {1, 3, 10};
    printf("format  brushes       ms  peak MB  kept MB   time  memory\n");
    for (uint32_t format = 0; format < TN_COUNT(formats); format++) {
        cost first = {0};
        for (uint32_t i = 0; i < TN_COUNT(multiples); i++) {
            const uint32_t count = LARGEST_REAL_MAP * multiples[i];
            const blob file = format == 0 ? write_bsp(count) : write_text(count, format == 2);
            const cost used = measure(file);
            free_blob(file);
            first = i == 0 ? used : first;
            printf("%-6s %8u %8.1f %8.1f %8.1f %6.2f %7.2f\n", formats[format], count,
                   1e3 * used.seconds, (double)used.peak / 1e6, (double)used.held / 1e6,
                   used.seconds / first.seconds / multiples[i],
                   (double)used.peak / (double)first.peak / multiples[i]);
        }
    }
    return 0;
}
