#include "samples.h"

#include <errno.h>
#include <stdlib.h>

#include "../block.h"
#include "platform/disk.h"

#define METRES_AN_INCH 0.0254f
#define HEIGHTS_A_SIDE 17u
#define SOLID TN_CONTENTS_SOLID

/* In inches. */
static const block level[] = {
    /* A floor of flush slabs, which meet in a T. */
    {{-256, -256, -16}, {0, 256, 0}, SOLID, 0},
    {{0, -256, -16}, {256, 0, 0}, SOLID, 0},
    {{0, 0, -16}, {256, 256, 0}, SOLID, 0},
    /* A wall of two panels, a thin one, and two blocks that overlap with their tops level. */
    {{256, -256, 0}, {272, 32, 160}, SOLID, 0},
    {{256, 32, 0}, {272, 256, 160}, SOLID, 0},
    {{-256, 255, 0}, {0, 256, 160}, SOLID, 0},
    {{64, 128, 0}, {128, 192, 18}, SOLID, 0},
    {{72, 136, 0}, {160, 200, 18}, SOLID, 0},
    /* A ramp of two flush pieces. */
    {{-224, -224, 0}, {-128, -96, 8}, SOLID, 36},
    {{-128, -224, 0}, {-32, -96, 44}, SOLID, 36},
    {{-224, 96, 0}, {-128, 192, 64}, TN_CONTENTS_WATER, 0},
    {{128, -224, 0}, {192, -160, 96}, TN_CONTENTS_PLAYER_CLIP, 0},
};

static const block door = {{32, -128, 8}, {40, -64, 104}, SOLID, 0};

static void write_brush(FILE *to, const block *shape, uint32_t number)
{
    char stone[32];
    (void)snprintf(stone, sizeof stone, "stone%u", number);
    const char *other = shape->contents == TN_CONTENTS_WATER ? "*water" : "clip";
    (void)fputs("{\n", to);
    for (uint32_t face = 0; face < BLOCK_FACES; face++) {
        /* A map gives three points of a side, clockwise. */
        for (uint32_t i = 3; i-- > 0;) {
            const tn_vec3 point = block_corner(shape, block_indices[4 * face + i]);
            (void)fprintf(to, "( %g %g %g ) ", XYZ(point));
        }
        (void)fprintf(to, "%s 0 0 0 1 1\n", shape->contents == SOLID ? stone : other);
    }
    (void)fputs("}\n", to);
}

static void write_map(FILE *to)
{
    (void)fputs("{\n\"classname\" \"worldspawn\"\n", to);
    for (uint32_t i = 0; i < TN_COUNT(level); i++) {
        write_brush(to, &level[i], i);
    }
    (void)fputs("}\n{\n\"classname\" \"func_door\"\n", to);
    write_brush(to, &door, 0);
    (void)fputs("}\n{\n\"classname\" \"info_player_start\"\n\"origin\" \"0 0 24\"\n}\n", to);
}

/* Y is up in the file. */
static void write_obj(FILE *to, float scale)
{
    uint32_t first = 1;
    for (const block *shape = level; shape != level + TN_COUNT(level); shape++) {
        if (shape->contents != SOLID) {
            continue;
        }
        for (uint32_t i = 0; i < BLOCK_CORNERS; i++) {
            const tn_vec3 corner = tn_scale(block_corner(shape, i), scale);
            (void)fprintf(to, "v %.9g %.9g %.9g\n", corner.x, corner.z, -corner.y);
        }
        for (size_t face = 0; face < BLOCK_FACES; face++) {
            const uint32_t *c = &block_indices[4 * face];
            (void)fprintf(to, "f %u %u %u\nf %u %u %u\n", first + c[0], first + c[1], first + c[2],
                          first + c[0], first + c[2], first + c[3]);
        }
        first += BLOCK_CORNERS;
    }
}

static void write_obj_in_inches(FILE *to)
{
    write_obj(to, 1);
}

static void write_obj_in_metres(FILE *to)
{
    write_obj(to, METRES_AN_INCH);
}

static void write_bits(FILE *to, uint32_t bits, uint32_t byte_count)
{
    for (uint32_t i = 0; i < byte_count; i++) {
        (void)fputc((uint8_t)(bits >> 8 * i), to);
    }
}

/* Each block's triangles in turn, in metres with Y up. */
static void write_gltf_buffer(FILE *to)
{
    static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};
    for (const block *shape = level; shape != level + TN_COUNT(level); shape++) {
        for (uint32_t i = 0; i < 6 * BLOCK_FACES && shape->contents == SOLID; i++) {
            const tn_vec3 corner = tn_scale(
                block_corner(shape, block_indices[i / 6 * 4 + halves[i % 6]]), METRES_AN_INCH);
            uint32_t bits[3];
            memcpy(bits, &(tn_vec3){corner.x, corner.z, -corner.y}, sizeof bits);
            for (uint32_t axis = 0; axis < 3; axis++) {
                write_bits(to, bits[axis], sizeof *bits);
            }
        }
    }
}

static void write_gltf(FILE *to)
{
    uint32_t corners = 0;
    for (uint32_t i = 0; i < TN_COUNT(level); i++) {
        corners += level[i].contents == SOLID ? 6 * BLOCK_FACES : 0;
    }
    (void)fprintf(
        to,
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],\n"
        "\"nodes\": [{\"mesh\": 0}],\n"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],\n"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": %u,\n"
        "\"type\": \"VEC3\", \"min\": [-7, -1, -7], \"max\": [7, 5, 7]}],\n"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": %u}],\n"
        "\"buffers\": [{\"uri\": \"room.bin\", \"byteLength\": %u}]}\n",
        corners, 12 * corners, 12 * corners);
}

/* Level ground, a ramp and rough ground, side by side. */
static void write_heights(FILE *to)
{
    for (uint32_t row = 0; row < HEIGHTS_A_SIDE; row++) {
        for (uint32_t column = 0; column < HEIGHTS_A_SIDE; column++) {
            const uint32_t ramp = column > 5 ? column - 5 : 0;
            const uint32_t rough = column > 10 ? (row * row + 3 * column) % 7 : 0;
            write_bits(to, 3000 * ramp + 4000 * rough, sizeof(uint16_t));
        }
    }
}

static void write_blocks(FILE *ini)
{
    for (uint32_t i = 0; i < TN_COUNT(level); i++) {
        const char *other = level[i].contents == TN_CONTENTS_WATER ? "water" : "playerclip";
        (void)fprintf(ini,
                      "[block sample%u]\nmin = %g %g %g in\nmax = %g %g %g in\ncontents = %s\n"
                      "material = stone%u\n",
                      i, XYZ(level[i].min), XYZ(level[i].max),
                      level[i].contents == SOLID ? "solid" : other, i);
    }
}

enum {
    MAP,
    OBJ_IN_METRES,
    OBJ_IN_INCHES,
    GLTF,
    GLTF_BUFFER,
    HEIGHTS
};

static const struct sample_file {
    const char *name;
    void (*write)(FILE *to);
} files[] = {
    [MAP] = {"room.map", write_map},
    [OBJ_IN_METRES] = {"metres.obj", write_obj_in_metres},
    [OBJ_IN_INCHES] = {"inches.obj", write_obj_in_inches},
    [GLTF] = {"room.gltf", write_gltf},
    [GLTF_BUFFER] = {"room.bin", write_gltf_buffer},
    [HEIGHTS] = {"hills.r16", write_heights},
};

void samples_write_recipe(const subject *tested, uint32_t index, FILE *ini)
{
    const uint32_t forms[] = {MAP, tested->in_inches ? OBJ_IN_INCHES : OBJ_IN_METRES, GLTF,
                              HEIGHTS};
    if (index < TN_COUNT(forms)) {
        (void)fprintf(ini, "[%s]\nfile = %s/%s\n", tested->name, tested->sample_folder,
                      files[forms[index]].name);
    } else if (index == TN_COUNT(forms) && is_listed(&tested->named_sections, "block")) {
        write_blocks(ini);
    }
}

tn_status samples_write(char **folder, tn_error *error)
{
    char path[PATH_SIZE] = "the folder for temporary files";
    *folder = folder_make_temporary();
    bool written = *folder != NULL;
    for (uint32_t i = 0; written && i < TN_COUNT(files); i++) {
        (void)snprintf(path, sizeof path, "%s/%s", *folder, files[i].name);
        FILE *to = file_open(path, "w");
        if (to) {
            files[i].write(to);
        }
        written = to && fclose(to) == 0;
    }
    return written ? TN_OK
                   : tn_fail(error, TN_BAD_INPUT,
                             "%.800s: cannot write it: %s; set TMPDIR, or TMP on Windows", path,
                             strerror(errno));
}

void samples_remove(char *folder)
{
    for (uint32_t i = 0; folder && i < TN_COUNT(files); i++) {
        char path[PATH_SIZE];
        (void)snprintf(path, sizeof path, "%s/%s", folder, files[i].name);
        (void)file_remove(path);
    }
    if (folder) {
        (void)folder_remove(folder);
    }
    free(folder);
}
