/* The models that a level names, from its own pack or from files. A level may be a download, so the
 * names are not trusted to stay inside the folder that the user gave. */
#include <tenon/nearest.h>

#include "common/io/bytes.h"
#include "common/io/obj.h"
#include "common/io/source_text.h"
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

static bool stays_inside(const char *name)
{
    for (const char *at = name; *at; at++) {
        const bool begins_part = at == name || is_slash(at[-1]);
        const bool goes_up = at[0] == '.' && at[1] == '.' && (!at[2] || is_slash(at[2]));
        if ((begins_part && goes_up) || *at == ':') {
            return false;
        }
    }
    return !is_slash(name[0]);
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

static tn_status read_phy(const entities *all, const char *path, model *found, tn_error *error)
{
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    tn_error cause;
    tn_status status = all->host->read_file(all->host, path, &bytes, &size, error);
    if (status == TN_OK &&
        (status = phy_parse(all->host, bytes, size, &found->file, &cause)) != TN_OK) {
        phy_release(all->host, &found->file);
        status = tn_fail(error, status == TN_NO_MEMORY ? status : TN_UNSUPPORTED, "%.800s: %.100s",
                         path, cause.message);
    }
    all->host->release(all->host, bytes);
    for (uint32_t i = 0; i < found->file.pieces.count; i++) {
        const tn_convex *piece = found->file.pieces.items[i];
        for (uint32_t j = 0; j < piece->vertex_count; j++) {
            const tn_bounds point = {piece->vertices[j], piece->vertices[j]};
            found->bounds = i || j ? tn_bounds_merge(found->bounds, point) : point;
        }
    }
    found->mass = found->file.mass;
    found->is_jointed = found->file.is_jointed;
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

static span without_extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && !strpbrk(dot, "/\\") ? (span){name, (uint32_t)(dot - name)} : span_of(name);
}

static char folded(char character, bool lowered)
{
    return (char)(is_slash(character) ? '/' : lowered ? tn_lower(character) : character);
}

static bool compose_path(char *path, const char *folder, const char *name, bool lowered,
                         const char *extension)
{
    const uint32_t stem = without_extension(name).length;
    const int length = snprintf(path, LONGEST_PATH, "%s/%.*s%s", folder,
                                (int)(stem < LONGEST_PATH ? stem : LONGEST_PATH), name, extension);
    if (length < 0 || length >= LONGEST_PATH) {
        return false;
    }
    for (char *at = path + strlen(folder); *at; at++) {
        *at = folded(*at, lowered);
    }
    return true;
}

/* Source ignores letter case, and its packs unpack to lower-case names. A file that is there but
 * cannot be used gives TN_UNSUPPORTED. */
static void search_for(loader *load, const thing *item, model *wanted)
{
    static const struct {
        const char *extension;
        tn_status (*read)(const entities *, const char *, model *, tn_error *);
    } formats[] = {{".phy", read_phy}, {".mdl", read_mdl}, {".obj", read_obj}};
    entities *all = load->all;
    tn_error causes[TN_COUNT(formats)] = {{""}, {"its name is too long"}, {"so is an OBJ's"}};
    for (uint32_t attempt = 0; attempt < 2 * TN_COUNT(formats) && !wanted->found; attempt++) {
        const uint32_t format = attempt / 2;
        char path[LONGEST_PATH];
        tn_error cause;
        if (!compose_path(path, all->settings->models, wanted->name, attempt % 2,
                          formats[format].extension)) {
            break;
        }
        const tn_status status = formats[format].read(all, path, wanted, &cause);
        have_memory(all, status != TN_NO_MEMORY);
        wanted->found = status == TN_OK;
        if (status == TN_UNSUPPORTED && format == 0) {
            warn_about(load, item, "its collision model is not used: %.900s", cause.message);
            attempt |= 1;
        } else if (!wanted->found && (attempt % 2 == 0 || status == TN_UNSUPPORTED)) {
            causes[format] = cause;
        }
    }
    if (!wanted->found) {
        warn_about(load, item, "all with the model \"%.128s\" are left out: %.400s; %.400s",
                   wanted->name, causes[1].message, causes[2].message);
    }
}

static model *add_model(loader *load, const thing *item, const char *name)
{
    if (load->models.count == MOST_MODELS) {
        warn_about(load, item, "it is left out, since the level names over %d models", MOST_MODELS);
        return NULL;
    }
    const model named = {.name = name, .stem = without_extension(name)};
    return have_memory(load->all, ARRAY_PUSH(load->all->host, &load->models, named))
               ? &load->models.items[load->models.count - 1]
               : NULL;
}

void list_packed_models(loader *load)
{
    for (uint32_t i = load->first; i < load->end; i++) {
        const thing *item = &load->all->things.items[i];
        const char *name = key_text(item, "model");
        const uint32_t group = item->record->group;
        model *packed = name && group && is_class(item, TN_COLLISION_MODEL_CLASS)
                            ? add_model(load, item, name)
                            : NULL;
        if (packed) {
            const tn_bounds native = load->level->groups[group].bounds;
            packed->found = true;
            packed->is_jointed = key_is_on(load, item, "jointed");
            packed->group = group;
            packed->bounds = (tn_bounds){tn_scale(native.min, 1 / load->unit),
                                         tn_scale(native.max, 1 / load->unit)};
            packed->mass = key_nonzero(load, item, "mass", tn_unset());
        }
    }
}

model *find_model(loader *load, const thing *item, const char *name)
{
    const span stem = without_extension(name);
    for (uint32_t i = 0; i < load->models.count; i++) {
        if (is_same_path(load->models.items[i].stem, stem)) {
            return load->models.items[i].found ? &load->models.items[i] : NULL;
        }
    }
    if (!load->all->settings->models) {
        /* Nearly every Source map has scenery, so for that the note of what was skipped will do. */
        if (item->kind != KIND_WALL && !load->has_asked_for_models) {
            load->has_asked_for_models = true;
            warn_about(load, item,
                       "props are left out until \"models\" in [entities] names the folder that "
                       "holds \"%.128s\"",
                       name);
        }
        return NULL;
    }
    model *wanted = add_model(load, item, name);
    if (wanted && stays_inside(name)) {
        search_for(load, item, wanted);
    } else if (wanted) {
        warn_about(load, item, "the model \"%.128s\" is outside the models folder and is not read",
                   name);
    }
    return wanted && wanted->found ? wanted : NULL;
}
