/* Reading an entity's fields. */
#include <tenon/nearest.h>

#include "common/io/number.h"
#include "load.h"

#define LARGEST_NUMBER 1e9 /* leaves a float room for products */

/* Of two equal keys the games keep the last. */
const char *key_text(const thing *item, const char *key)
{
    for (uint32_t i = item->record->field_count; i-- > 0;) {
        const tn_field *field = &item->record->fields[i];
        if (tn_same_name(field->key, key)) {
            return field->value[0] ? field->value : NULL;
        }
    }
    return NULL;
}

const char *key_numbered(const thing *item, const char *stem, uint32_t index)
{
    char key[32];
    (void)snprintf(key, sizeof key, "%s%02u", stem, index + 1);
    return key_text(item, key);
}

static bool key_numbers(loader *load, const thing *item, const char *key, double *values,
                        uint32_t count)
{
    const char *text = key_text(item, key);
    if (!text) {
        return false;
    }
    span rest = span_of(text);
    bool sound = number_take_list(&rest, values, count);
    for (uint32_t i = 0; sound && i < count; i++) {
        sound = fabs(values[i]) <= LARGEST_NUMBER;
    }
    if (!sound) {
        warn_about(load, item, "\"%s\" should be %s within a billion, not \"%.64s\"; it is ignored",
                   key, count == 1 ? "a number" : "three numbers", text);
    }
    return sound;
}

float key_number(loader *load, const thing *item, const char *key, float fallback)
{
    double value = 0;
    return key_numbers(load, item, key, &value, 1) ? (float)value : fallback;
}

float key_nonzero(loader *load, const thing *item, const char *key, float fallback)
{
    const float value = key_number(load, item, key, 0);
    return value != 0 ? value : fallback;
}

tn_vec3 key_vector(loader *load, const thing *item, const char *key)
{
    double parts[3];
    return key_numbers(load, item, key, parts, 3)
               ? tn_vec((float)parts[0], (float)parts[1], (float)parts[2])
               : tn_vec(0, 0, 0);
}

tn_vec3 key_point(loader *load, const thing *item, const char *key)
{
    return tn_scale(key_vector(load, item, key), load->unit);
}

bool key_is_on(loader *load, const thing *item, const char *key)
{
    return key_number(load, item, key, 0) != 0;
}

bool key_flag(loader *load, const thing *item, uint32_t spawn_flag)
{
    double flags = 0;
    return key_numbers(load, item, "spawnflags", &flags, 1) &&
           ((uint32_t)(int32_t)flags & spawn_flag);
}

/* The games write pitch, yaw and roll, with pitch positive downward: turns about y, z and x. */
static tn_quat rotation_of(tn_vec3 angles)
{
    return tn_quat_from_angles(tn_vec(angles.z, angles.x, angles.y));
}

static tn_vec3 key_angles(loader *load, const thing *item)
{
    return key_text(item, "angles") ? key_vector(load, item, "angles")
                                    : tn_vec(0, key_number(load, item, "angle", 0), 0);
}

tn_quat key_rotation(loader *load, const thing *item)
{
    return rotation_of(key_angles(load, item));
}

tn_vec3 key_direction(loader *load, const thing *item, const char *source_key)
{
    enum {
        YAW_FOR_UP = -1,
        YAW_FOR_DOWN = -2
    };
    const tn_vec3 angles =
        in_source(load) ? key_vector(load, item, source_key) : key_angles(load, item);
    if (angles.x == 0 && (angles.y == YAW_FOR_UP || angles.y == YAW_FOR_DOWN)) {
        return tn_vec(0, 0, angles.y == YAW_FOR_UP ? 1 : -1);
    }
    return tn_view_forward(angles.y, -angles.x);
}
