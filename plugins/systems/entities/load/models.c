/* The bounds of the models that a level names. A level may be a download, so the names are not
 * trusted to stay inside the folder that the user gave. */
#include <tenon/nearest.h>

#include "common/io/bytes.h"
#include "common/io/obj.h"
#include "load.h"

/* The header of a Source model, as the Valve Developer Community's page on MDL describes it. */
enum {
    OLDEST_VERSION = 44,
    NEWEST_VERSION = 49,
    HULL_OFFSET = 104,
    MASS_OFFSET = 328,
};

enum {
    LONGEST_PATH = 4096,
    MOST_MODELS = 4096, /* as in Source */
};

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

static bool stays_inside(const char *name)
{
    for (const char *at = name; *at; at++) {
        const bool begins_part = at == name || is_separator(at[-1]);
        const bool goes_up = at[0] == '.' && at[1] == '.' && (!at[2] || is_separator(at[2]));
        if ((begins_part && goes_up) || *at == ':') {
            return false;
        }
    }
    return !is_separator(name[0]);
}

static tn_status parse_header(const uint8_t *bytes, uint64_t size, model *found)
{
    byte_reader reader = byte_reader_over(bytes, size);
    const uint8_t *magic = read_bytes(&reader, 4);
    const uint32_t version = read_u32(&reader);
    (void)read_bytes(&reader, HULL_OFFSET - 8);
    found->bounds.min = read_vec3(&reader);
    found->bounds.max = read_vec3(&reader);
    (void)read_bytes(&reader, MASS_OFFSET - HULL_OFFSET - sizeof(tn_bounds));
    const float mass = read_finite(&reader);
    found->mass = mass > 0 ? mass : tn_unset();
    const tn_vec3 half = tn_bounds_half(found->bounds);
    return !reader.failed && memcmp(magic, "IDST", 4) == 0 && version >= OLDEST_VERSION &&
                   version <= NEWEST_VERSION && half.x >= 0 && half.y >= 0 && half.z >= 0
               ? TN_OK
               : TN_BAD_INPUT;
}

static tn_status read_mdl(const entities *all, const char *path, model *found, tn_error *error)
{
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    tn_status status = all->host->read_file(all->host, path, &bytes, &size, error);
    if (status == TN_OK && parse_header(bytes, size, found) != TN_OK) {
        status = tn_fail(error, TN_UNSUPPORTED, "%.900s is no Source model of version %d to %d",
                         path, OLDEST_VERSION, NEWEST_VERSION);
    }
    all->host->release(all->host, bytes);
    return status;
}

static tn_status read_obj(const entities *all, const char *path, model *found, tn_error *error)
{
    tn_vec3 *points = NULL;
    uint32_t count = 0;
    const tn_status status = obj_read_vertices(all->host, path, &points, &count, error);
    if (status != TN_OK) {
        return status;
    }
    for (uint32_t i = 0; i < count; i++) {
        const tn_vec3 p = points[i];
        const tn_vec3 upright = all->settings->obj_up == UP_Y ? tn_vec(p.x, -p.z, p.y) : p;
        const tn_bounds point = {upright, upright};
        found->bounds = i ? tn_bounds_merge(found->bounds, point) : point;
    }
    found->mass = tn_unset();
    all->host->release(all->host, points);
    return TN_OK;
}

static bool compose_path(char *path, const char *folder, const char *name, bool lowered,
                         const char *extension)
{
    const char *dot = strrchr(name, '.');
    const size_t stem = dot && !strpbrk(dot, "/\\") ? (size_t)(dot - name) : strlen(name);
    const int length = snprintf(path, LONGEST_PATH, "%s/%.*s%s", folder,
                                (int)(stem < LONGEST_PATH ? stem : LONGEST_PATH), name, extension);
    if (length < 0 || length >= LONGEST_PATH) {
        return false;
    }
    for (char *at = path + strlen(folder); *at; at++) {
        *at = (char)(is_separator(*at) ? '/' : lowered ? tn_lower(*at) : *at);
    }
    return true;
}

/* Source ignores letter case, and its packs unpack to lower-case names. */
static void search_for(loader *load, const thing *item, model *wanted)
{
    entities *all = load->all;
    tn_error causes[2] = {{"its name is too long"}, {"so is an OBJ's"}};
    for (int attempt = 0; attempt < 4 && !wanted->found; attempt++) {
        const int as_obj = attempt / 2;
        char path[LONGEST_PATH];
        tn_error cause;
        if (!compose_path(path, all->settings->models, wanted->name, attempt % 2,
                          as_obj ? ".obj" : ".mdl")) {
            break;
        }
        const tn_status status = (as_obj ? read_obj : read_mdl)(all, path, wanted, &cause);
        have_memory(all, status != TN_NO_MEMORY);
        wanted->found = status == TN_OK;
        if (!wanted->found && (attempt % 2 == 0 || status == TN_UNSUPPORTED)) {
            causes[as_obj] = cause;
        }
    }
    if (!wanted->found) {
        warn_about(load, item, "all with the model \"%.128s\" are left out: %.400s; %.400s",
                   wanted->name, causes[0].message, causes[1].message);
    }
}

const model *find_model(loader *load, const thing *item, const char *name)
{
    for (uint32_t i = 0; i < load->models.count; i++) {
        if (tn_same_name(load->models.items[i].name, name)) {
            return load->models.items[i].found ? &load->models.items[i] : NULL;
        }
    }
    if (load->models.count == MOST_MODELS) {
        warn_about(load, item, "it is left out, since the level names over %d models", MOST_MODELS);
        return NULL;
    }
    if (!have_memory(load->all,
                     ARRAY_PUSH(load->all->host, &load->models, (model){.name = name}))) {
        return NULL;
    }
    model *wanted = &load->models.items[load->models.count - 1];
    if (!load->all->settings->models) {
        if (load->models.count == 1) {
            warn_about(load, item,
                       "props are left out until \"models\" in [entities] names the folder that "
                       "holds \"%.128s\"",
                       name);
        }
    } else if (!stays_inside(name)) {
        warn_about(load, item, "the model \"%.128s\" is outside the models folder and is not read",
                   name);
    } else {
        search_for(load, item, wanted);
    }
    return wanted->found ? wanted : NULL;
}
