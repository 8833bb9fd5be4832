/* A solid is a binary tree whose leaves are convex pieces, called ledges: triangles over a shared
 * list of points. Records find each other by offsets from themselves. */
#include "phy.h"

#include <tenon/vector.h>

#include "bytes.h"
#include "common/math/convex_hull.h"
#include "number.h"

/* Sizes, and offsets of the fields that are read, in bytes. */
enum {
    FILE_HEADER_SIZE = 16,
    FILE_SOLID_COUNT = 8,

    SOLID_HEADER_SIZE = 28, /* "VPHY" and what follows; the oldest files have none */
    SOLID_KIND = 6,
    SURFACE_ROOT = 32,

    NODE_SIZE = 28, /* its first child comes next */
    NODE_SECOND_CHILD = 0,
    NODE_LEDGE = 4,

    LEDGE_SIZE = 16, /* its triangles come next */
    LEDGE_POINTS = 0,
    LEDGE_TRIANGLE_COUNT = 12,

    TRIANGLE_SIZE = 16,
    TRIANGLE_EDGES = 4,
    POINT_SIZE = 16,
};

#define INCHES_A_METRE (1 / 0.0254f)
#define LARGEST_METRES 1e4f

typedef struct phy_reader {
    const tn_host *host;
    const uint8_t *bytes;
    int64_t size;
    int64_t unread; /* ends a file whose records lead in circles or are shared without end */
    bool damaged;
    bool out_of_memory;
    ARRAY(int64_t) open_nodes;
    ARRAY(tn_vec3) corners;
} phy_reader;

static byte_reader field_at(phy_reader *phy, int64_t at, int64_t size)
{
    phy->damaged |= at < 0 || at + size > phy->size;
    return phy->damaged ? byte_reader_over(phy->bytes, 0)
                        : byte_reader_over(phy->bytes + at, (uint64_t)size);
}

static int32_t word_at(phy_reader *phy, int64_t at)
{
    byte_reader field = field_at(phy, at, 4);
    return (int32_t)read_u32(&field);
}

static int64_t half_word_at(phy_reader *phy, int64_t at)
{
    return (uint32_t)word_at(phy, at) & 0xffff;
}

/* Points are in metres, with y downward. */
static tn_vec3 point_at(phy_reader *phy, int64_t at)
{
    byte_reader field = field_at(phy, at, POINT_SIZE);
    const tn_vec3 stored = read_vec3(&field);
    phy->damaged |= field.failed || tn_length(stored) > LARGEST_METRES;
    return tn_scale(tn_vec(stored.x, stored.z, -stored.y), INCHES_A_METRE);
}

static bool take_record(phy_reader *phy, int64_t size)
{
    phy->unread -= size;
    phy->damaged |= phy->unread < 0;
    return !phy->damaged && !phy->out_of_memory;
}

static void add_ledge(phy_reader *phy, int64_t ledge, phy_model *model)
{
    const int64_t points = ledge + word_at(phy, ledge + LEDGE_POINTS);
    const int64_t triangles = half_word_at(phy, ledge + LEDGE_TRIANGLE_COUNT);
    phy->corners.count = 0;
    for (int64_t i = 0; i < triangles && take_record(phy, TRIANGLE_SIZE); i++) {
        const int64_t edges = ledge + LEDGE_SIZE + i * TRIANGLE_SIZE + TRIANGLE_EDGES;
        for (int64_t edge = 0; edge < 3; edge++) {
            const tn_vec3 corner =
                point_at(phy, points + half_word_at(phy, edges + 4 * edge) * POINT_SIZE);
            phy->out_of_memory |= !ARRAY_PUSH(phy->host, &phy->corners, corner);
        }
    }
    if (!take_record(phy, LEDGE_SIZE) || triangles == 0) {
        return;
    }
    tn_convex *piece = NULL;
    const tn_status status =
        polytope_from_points(phy->host, phy->corners.items, phy->corners.count, &piece, NULL);
    phy->damaged |= status == TN_UNSUPPORTED;
    if (status == TN_NO_MEMORY ||
        (status == TN_OK && !ARRAY_PUSH(phy->host, &model->pieces, piece))) {
        phy->host->release(phy->host, piece);
        phy->out_of_memory = true;
    }
}

static void add_tree(phy_reader *phy, int64_t node, phy_model *model)
{
    while (take_record(phy, NODE_SIZE)) {
        const int64_t second_child = word_at(phy, node + NODE_SECOND_CHILD);
        if (second_child) {
            phy->out_of_memory |= !ARRAY_PUSH(phy->host, &phy->open_nodes, node + second_child);
            node += NODE_SIZE;
            continue;
        }
        add_ledge(phy, node + word_at(phy, node + NODE_LEDGE), model);
        if (phy->open_nodes.count == 0) {
            return;
        }
        node = phy->open_nodes.items[--phy->open_nodes.count];
    }
}

/* After the solids comes text, with a block of quoted fields for each. */
static float mass_in(span text)
{
    static const char key[] = "\"mass\"";
    for (span word; (word = span_take_word(&text)).length;) {
        if (span_is(word, key)) {
            const span quoted = span_take_word(&text);
            float mass = 0;
            const bool sound =
                quoted.length > 2 &&
                number_parse_float((span){quoted.start + 1, quoted.length - 2}, &mass);
            return sound && mass > 0 ? mass : tn_unset();
        }
    }
    return tn_unset();
}

tn_status phy_parse(const tn_host *host, const uint8_t *bytes, uint64_t size, phy_model *model,
                    tn_error *error)
{
    const int64_t length = size < INT32_MAX ? (int64_t)size : INT32_MAX;
    phy_reader phy = {.host = host, .bytes = bytes, .size = length, .unread = length};
    *model = (phy_model){.mass = tn_unset()};
    const int32_t solids = word_at(&phy, FILE_SOLID_COUNT);
    if (word_at(&phy, 0) != FILE_HEADER_SIZE || solids < 1) {
        return tn_fail(error, TN_BAD_INPUT, "it is no collision model");
    }
    model->is_jointed = solids > 1;
    int64_t surface = FILE_HEADER_SIZE + 4;
    const byte_reader magic = field_at(&phy, surface, 4);
    if (magic.left && memcmp(magic.next, "VPHY", 4) == 0) {
        if (half_word_at(&phy, surface + SOLID_KIND) != 0) {
            return tn_fail(error, TN_BAD_INPUT, "its solid is not made of convex pieces");
        }
        surface += SOLID_HEADER_SIZE;
    }
    add_tree(&phy, surface + word_at(&phy, surface + SURFACE_ROOT), model);
    ARRAY_RELEASE(host, &phy.open_nodes);
    ARRAY_RELEASE(host, &phy.corners);

    int64_t text = FILE_HEADER_SIZE;
    for (int32_t i = 0; i < solids && !phy.damaged; i++) {
        text += 4 + (int64_t)(uint32_t)word_at(&phy, text);
    }
    if (phy.out_of_memory) {
        return tn_fail_memory(error);
    }
    if (phy.damaged || text > length) {
        return tn_fail(error, TN_BAD_INPUT, "it is cut short or damaged");
    }
    model->mass = mass_in((span){(const char *)bytes + text, (uint32_t)(length - text)});
    return model->pieces.count ? TN_OK : tn_fail(error, TN_BAD_INPUT, "it has no volume");
}

void phy_release(const tn_host *host, phy_model *model)
{
    for (uint32_t i = 0; i < model->pieces.count; i++) {
        host->release(host, model->pieces.items[i]);
    }
    ARRAY_RELEASE(host, &model->pieces);
}
