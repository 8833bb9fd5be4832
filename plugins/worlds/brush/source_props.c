/* The static prop lump holds three counted lists: models' names, leaves, and props. A prop's record
 * has grown with each game, but always begins alike. */
#include "source_props.h"

#include <tenon/entities.h>

#include "common/io/bytes.h"
#include "common/io/phy.h"
#include "common/io/source_text.h"
#include "entity.h"
#include "frame.h"
#include "pack.h"

/* Sizes, and offsets of the fields that are read, in bytes. */
enum {
    NAME_SIZE = 128,
    LEAF_SIZE = 2,
    SMALLEST_PROP = 56,
    SCALED_PROP = 80, /* ends with its scale */

    PROP_ORIGIN = 0,
    PROP_ANGLES = 12,
    PROP_MODEL = 24,
    PROP_SOLIDITY = 30,
};

enum {
    NOT_SOLID = 0,
    SOLID_BY_PIECES = 6,
};

enum {
    MOST_MODELS = 4096, /* as in Source */
    MOST_PROPS = 65536, /* likewise */
    MOST_PLACED_SIDES = 1 << 23,
};

#define MOST_SCALE 1000.0f

typedef struct prop_reader {
    importer *import;
    lump names, props;
    bool placed[MOST_MODELS]; /* by name: whether its props are in the level */
    uint32_t packed_models;
    uint64_t sides;
} prop_reader;

static void read_lists(prop_reader *reader, blob stored)
{
    byte_reader bytes = byte_reader_over(stored.bytes, stored.size);
    const uint32_t names = read_count(&bytes, NAME_SIZE);
    const uint8_t *first_name = read_bytes(&bytes, (uint64_t)names * NAME_SIZE);
    const uint32_t leaves = read_count(&bytes, LEAF_SIZE);
    (void)read_bytes(&bytes, (uint64_t)leaves * LEAF_SIZE);
    const uint32_t props = read_count(&bytes, SMALLEST_PROP);
    const uint64_t size = props ? bytes.left / props : SMALLEST_PROP;
    if (bytes.failed || size > LARGEST_RECORD || names > MOST_MODELS || props > MOST_PROPS ||
        size * props != bytes.left) {
        import_warn(reader->import, 0, "its static props are left out: their lump is damaged");
        return;
    }
    importer *import = reader->import;
    reader->names = lump_over(import, (blob){first_name, (uint64_t)names * NAME_SIZE},
                              (lump_kind){"model name", 0, NAME_SIZE});
    reader->props = lump_over(import, (blob){bytes.next, bytes.left},
                              (lump_kind){"static prop", 0, (uint32_t)size});
}

static record record_of(const lump *list, uint32_t index)
{
    return (record){list->kind.name, list->bytes + (size_t)index * list->kind.record_size, index};
}

/* Some games keep flags where others keep the scale, and those make no likely number. */
static double scale_of(const prop_reader *reader, record prop)
{
    if (reader->props.kind.record_size != SCALED_PROP) {
        return 1;
    }
    byte_reader field = byte_reader_over(prop.bytes + SCALED_PROP - 4, 4);
    const float scale = read_float(&field);
    return scale >= 1 / MOST_SCALE && scale <= MOST_SCALE ? scale : 1;
}

static void draft_pieces(prop_reader *reader, const phy_model *model, span name, const frame *place,
                         double scale)
{
    importer *import = reader->import;
    const uint32_t material = import_material(import, name);
    for (uint32_t i = 0; i < model->pieces.count && import_ok(import); i++) {
        const tn_convex *piece = model->pieces.items[i];
        for (uint32_t face = 0; face < piece->face_count; face++) {
            const tn_plane plane = piece->planes[face];
            brush_side side =
                side_of(dvec_normalize(dvec_from(plane.normal)), scale * plane.offset);
            side.material = material;
            draft_add_side(import, frame_side(place, side), 0);
        }
        draft_end_brush(import, TN_CONTENTS_SOLID, i, 0);
        reader->sides += piece->face_count;
        if (reader->sides > MOST_PLACED_SIDES) {
            import_fail(import, "its props have over %d sides, which is the limit",
                        MOST_PLACED_SIDES);
        }
    }
}

/* But for the extension, which the packed file is known to have. */
static bool is_same_model(span packed, span named)
{
    const uint32_t stem = packed.length - (uint32_t)strlen(".phy");
    return packed.length == named.length &&
           is_same_path((span){packed.start, stem}, (span){named.start, stem});
}

static void place_props(prop_reader *reader, const phy_model *model, uint32_t name)
{
    importer *import = reader->import;
    reader->placed[name] = true;
    for (uint32_t i = 0; i < reader->props.count && import_ok(import); i++) {
        const record prop = record_of(&reader->props, i);
        if (record_u16(prop, PROP_MODEL) == name && prop.bytes[PROP_SOLIDITY] == SOLID_BY_PIECES) {
            const dvec origin = record_point(import, prop, PROP_ORIGIN);
            const frame place = frame_at(origin, record_point(import, prop, PROP_ANGLES));
            draft_pieces(reader, model, record_name(record_of(&reader->names, name), NAME_SIZE),
                         &place, scale_of(reader, prop));
            entity_merge_into_level(import);
            import->tally.packed_props++;
        }
    }
}

static void list_model(prop_reader *reader, const phy_model *model, span name)
{
    importer *import = reader->import;
    const frame own = frame_at((dvec){0}, (dvec){0});
    draft_set_field(import, "classname", TN_COLLISION_MODEL_CLASS);
    draft_add_field(import, span_of("model"), name);
    if (tn_is_set(model->mass)) {
        draft_set_numbers(import, "mass", &(double){fmin(model->mass, LARGEST_COORDINATE)}, 1);
    }
    if (model->is_jointed) {
        draft_set_field(import, "jointed", "1");
    }
    draft_pieces(reader, model, name, &own, 1);
    entity_commit(import, IN_PLACE);
}

static void take_model(void *context, span name, blob contents)
{
    prop_reader *reader = context;
    importer *import = reader->import;
    phy_model model;
    tn_error cause;
    const tn_status status = phy_parse(import->host, contents.bytes, contents.size, &model, &cause);
    if (status == TN_NO_MEMORY) {
        import_fail_memory(import);
    } else if (++reader->packed_models > MOST_MODELS) {
        import_fail(import, "its pack has over %d collision models, which is the limit",
                    MOST_MODELS);
    } else if (status != TN_OK) {
        import_warn(import, 0, "%.*s in its own pack is left out: %s", SPAN_SHOWN(name),
                    cause.message);
    } else {
        list_model(reader, &model, name);
        for (uint32_t i = 0; i < reader->names.count; i++) {
            if (!reader->placed[i] &&
                is_same_model(name, record_name(record_of(&reader->names, i), NAME_SIZE))) {
                place_props(reader, &model, i);
            }
        }
    }
    phy_release(import->host, &model);
}

static void list_prop(const prop_reader *reader, record prop)
{
    importer *import = reader->import;
    const uint32_t solidity = prop.bytes[PROP_SOLIDITY];
    const record name = lump_follow(import, prop, &reader->names, record_u16(prop, PROP_MODEL));
    if (solidity == NOT_SOLID || (solidity == SOLID_BY_PIECES && reader->placed[name.index])) {
        return;
    }
    draft_set_field(import, "classname", "prop_static");
    draft_add_field(import, span_of("model"), record_name(name, NAME_SIZE));
    draft_set_vector(import, "origin", record_point(import, prop, PROP_ORIGIN));
    draft_set_vector(import, "angles", record_point(import, prop, PROP_ANGLES));
    draft_set_numbers(import, "solid", &(double){solidity}, 1);
    draft_set_numbers(import, "uniformscale", &(double){scale_of(reader, prop)}, 1);
    entity_commit(import, IN_PLACE);
}

void source_props_add(importer *import, const source_lumps *lumps)
{
    prop_reader reader = {.import = import};
    const tally own = import->tally;
    level_end_identity(import->builder);
    if (lumps->static_props.size) {
        read_lists(&reader, lumps->static_props);
    }
    if (lumps->pack.size) {
        pack_visit(import, lumps->pack, ".phy", take_model, &reader);
    }
    for (uint32_t i = 0; i < reader.props.count && import_ok(import); i++) {
        list_prop(&reader, record_of(&reader.props, i));
    }
    /* The summary counts what the map's editor would. */
    import->tally.entities = own.entities;
    import->tally.groups = own.groups;
}
