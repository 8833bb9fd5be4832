/* The entity being read, in the file's inches. What its brushes mean depends on its class, and a
 * file may give that last, so readers collect everything here and then call entity_commit. */
#ifndef BRUSH_DRAFT_H
#define BRUSH_DRAFT_H

#include "common/base/array.h"
#include "common/io/text.h"
#include "common/level/level.h"
#include "common/math/precise.h"

typedef struct importer importer;

/* Offsets into the draft's characters. */
typedef struct draft_field {
    uint32_t key;
    uint32_t value;
} draft_field;

typedef struct draft_brush {
    uint32_t first_side;
    uint32_t side_count;
    uint32_t contents; /* TN_CONTENTS_ bits, or MARK_ORIGIN */
    uint32_t number;   /* by which the map's editor or compiler knows it */
    uint32_t line;
} draft_brush;

/* Its indices count from its first vertex. */
typedef struct draft_mesh {
    uint32_t first_vertex;
    uint32_t vertex_count;
    uint32_t first_index;
    uint32_t triangle_count;
    uint32_t contents;
    uint32_t material;
} draft_mesh;

typedef struct draft {
    uint32_t line;
    ARRAY(char) characters;
    ARRAY(draft_field) fields;
    ARRAY(draft_brush) brushes;
    ARRAY(brush_side) sides;
    ARRAY(uint32_t) side_marks;
    ARRAY(draft_mesh) meshes;
    ARRAY(tn_vec3) vertices;
    ARRAY(uint32_t) indices;
    /* Where the brush and the mesh that have not been ended begin. */
    uint32_t open_side;
    uint32_t open_vertex;
    uint32_t open_index;
} draft;

void draft_add_field(importer *import, span key, span value);

/* Gives the index-th field another value, which must not lie in the draft. */
void draft_replace_value(importer *import, uint32_t index, span value);
void draft_replace_key(importer *import, uint32_t index, span key);

/* Adds a field in place of any with that key. */
void draft_set_field(importer *import, const char *key, const char *value);

/* The same for up to three numbers, to a thousandth. */
void draft_set_numbers(importer *import, const char *key, const double *values, uint32_t count);
void draft_set_vector(importer *import, const char *key, dvec value);

/* The last value of a key in any letter case, or NULL. Valid until the next field is added. */
const char *draft_value(const draft *entity, const char *key);

/* Whether the key has that value, both in any letter case. */
bool draft_value_is(const draft *entity, const char *key, const char *value);

/* Reads `count` coordinates from a field. False when it is absent, and with a warning when it holds
 * something else. */
bool draft_numbers(importer *import, const char *key, double *values, uint32_t count);

/* `marks` are what the side's texture says; see games.h. */
void draft_add_side(importer *import, brush_side side, uint32_t marks);

/* Makes a brush of the sides added since the last. */
void draft_end_brush(importer *import, uint32_t contents, uint32_t number, uint32_t line);

/* Returns the vertex's index in the mesh being added. */
uint32_t draft_add_vertex(importer *import, dvec position);

/* Counter-clockwise seen from the front. */
void draft_add_triangle(importer *import, uint32_t a, uint32_t b, uint32_t c);
void draft_end_mesh(importer *import, uint32_t contents, uint32_t material);

/* Keeps the fields alone. */
void draft_drop_geometry(draft *entity);

/* Empties the draft for the next entity, keeping its memory. */
void draft_clear(draft *entity);
void draft_release(importer *import);

#endif
