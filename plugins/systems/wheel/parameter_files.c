#include "parameter_files.h"

#include <stdbool.h>
#include <string.h>

#include "common/io/big_endian.h"

#define FRAMES_A_SECOND 60.0f

/* In the files' units. */
#define SMALLEST 0.01f
#define LARGEST 10000.0f

enum {
    BSP_BYTES = 0x25c,
    BSP_HITBOXES = 0x004,
    BSP_CUBOID = 0x184,
    BSP_POINT_MASS = 0x190,
    BSP_WHEELS = 0x1a4,
    HITBOX_BYTES = 0x18,
    WHEEL_BYTES = 0x2c,
    BIKE_BYTES = 0xb0,
};

/* The first failure sticks, so a run of reads needs one check. */
typedef struct parameter_file {
    const char *path;
    uint8_t *bytes;
    uint64_t size;
    float unit;
    tn_status status;
    tn_error *error;
} parameter_file;

TN_PRINTF(3, 4) static void refuse(parameter_file *file, uint64_t offset, const char *format, ...)
{
    if (file->status == TN_OK) {
        char cause[200];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        file->status = tn_fail(file->error, TN_BAD_INPUT, "%s: offset 0x%llx: %s", file->path,
                               (unsigned long long)offset, cause);
    }
}

static float number_at(parameter_file *file, uint64_t offset, const char *what, float least,
                       float most)
{
    const float value = big_float(file->bytes + offset);
    if (!(value >= least && value <= most)) {
        refuse(file, offset, "%s is %g, and must be from %g to %g", what, (double)value,
               (double)least, (double)most);
        return least;
    }
    return value;
}

static float length_at(parameter_file *file, uint64_t offset, const char *what, float least)
{
    return number_at(file, offset, what, least, LARGEST) * file->unit;
}

/* The files have x to the left, y up and z forward. */
static tn_vec3 point_at(parameter_file *file, uint64_t offset, const char *what, float least)
{
    const float left = length_at(file, offset, what, least);
    const float up = length_at(file, offset + 4, what, least);
    return tn_vec(length_at(file, offset + 8, what, least), left, up);
}

static bool switch_at(parameter_file *file, uint64_t offset, const char *what)
{
    const uint32_t value = big_u16(file->bytes + offset);
    if (value > 1) {
        refuse(file, offset, "%s is %u, and must be 0 or 1", what, value);
    }
    return value == 1;
}

static axle_settings read_wheel(parameter_file *file, uint64_t at)
{
    if (!switch_at(file, at, "a wheel's switch")) {
        refuse(file, at, "the front and the rear wheel must both be enabled");
    }
    axle_settings axle;
    axle.spring = number_at(file, at + 0x04, "a spring", 0, 25) * FRAMES_A_SECOND * FRAMES_A_SECOND;
    axle.damping = number_at(file, at + 0x08, "a damper", 0, 15) * FRAMES_A_SECOND;
    axle.travel = length_at(file, at + 0x0c, "a wheel's travel", 0);
    axle.position = point_at(file, at + 0x10, "a wheel's position", -LARGEST);
    axle.tilt = number_at(file, at + 0x1c, "a wheel's rotation", -360, 360);
    axle.radius = length_at(file, at + 0x20, "a wheel's radius", SMALLEST);
    axle.hitbox = length_at(file, at + 0x24, "the radius of a wheel's hitbox", SMALLEST);
    return axle;
}

/* A body's shapes all meet the floor, so those that are meant for walls alone are left out. */
static void read_hitboxes(parameter_file *file, parts *into)
{
    into->shape_count = 0;
    for (uint64_t i = 0; i < MOST_HITBOXES; i++) {
        const uint64_t at = BSP_HITBOXES + i * HITBOX_BYTES;
        if (switch_at(file, at, "a hitbox's switch") && big_u16(file->bytes + at + 0x14) == 0) {
            tn_shape *shape = &into->shapes[into->shape_count++];
            *shape = tn_shape_sphere(length_at(file, at + 0x10, "a hitbox's radius", SMALLEST));
            shape->offset.position = point_at(file, at + 0x04, "a hitbox's centre", -LARGEST);
        }
    }
    if (into->shape_count == 0) {
        refuse(file, BSP_HITBOXES, "the chassis needs a hitbox that is enabled for floors");
    }
}

static void read_bsp(parameter_file *file, parts *into)
{
    if (file->size >= 4 && memcmp(file->bytes + 1, "BSP", 3) == 0) {
        refuse(file, 0, "this is a map's BSP, for [brush]; a vehicle's is a file of parameters");
        return;
    }
    if (file->size != BSP_BYTES) {
        refuse(file, file->size, "the file ends here, and a vehicle's BSP has 0x%x bytes",
               (unsigned)BSP_BYTES);
        return;
    }
    into->spawn_height = length_at(file, 0, "the spawn height", -LARGEST);
    read_hitboxes(file, into);
    /* The second "cuboid" counts as a point mass would, which is twelve times a box of its size. */
    const tn_vec3 cuboid = point_at(file, BSP_CUBOID, "the cuboid's size", SMALLEST);
    const tn_vec3 point = point_at(file, BSP_POINT_MASS, "the second cuboid", -LARGEST);
    into->inertia = tn_add_scaled(box_inertia(cuboid), box_inertia(point), 12);
    into->centre = tn_vec(0, 0, 0);
    into->front = read_wheel(file, BSP_WHEELS);
    into->rear = read_wheel(file, BSP_WHEELS + WHEEL_BYTES);
    into->handle = tn_pose_at(tn_vec(0, 0, 0));
}

static void read_handle(parameter_file *file, uint32_t index, parts *into)
{
    if (file->size < 4) {
        refuse(file, file->size, "the file ends before its count of bikes");
        return;
    }
    const uint32_t count = big_u32(file->bytes);
    if (4 + (uint64_t)count * BIKE_BYTES > file->size) {
        refuse(file, file->size, "the file ends here, too soon for %u bikes of 0x%x bytes", count,
               (unsigned)BIKE_BYTES);
    } else if (index >= count) {
        refuse(file, 0, "there are %u bikes, counted from 0, and bike_index is %u", count, index);
    } else {
        const uint64_t at = 4 + (uint64_t)index * BIKE_BYTES;
        static const tn_vec3 file_axes[] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
        into->handle = tn_pose_at(point_at(file, at + 0x0c, "the handle's position", -LARGEST));
        for (uint64_t i = 0; i < 3; i++) {
            const float angle = number_at(file, at + 0x18 + 4 * i, "a handle's angle", -360, 360);
            into->handle.rotation =
                tn_quat_multiply(tn_quat_about(file_axes[i], angle), into->handle.rotation);
        }
    }
}

static bool open_file(const tn_host *host, const char *path, parameter_file *file)
{
    if (!path || file->status != TN_OK) {
        return false;
    }
    file->path = path;
    file->status = host->read_file(host, path, &file->bytes, &file->size, file->error);
    return file->status == TN_OK;
}

tn_status read_parameter_files(const tn_host *host, const kart_settings *settings, parts *into,
                               tn_error *error)
{
    parameter_file file = {.unit = settings->file_unit, .error = error};
    if (open_file(host, settings->bsp, &file)) {
        read_bsp(&file, into);
        host->release(host, file.bytes);
    }
    if (open_file(host, settings->bike_parts, &file)) {
        read_handle(&file, (uint32_t)settings->bike_index, into);
        host->release(host, file.bytes);
    }
    return file.status;
}
