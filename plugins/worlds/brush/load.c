#include "load.h"

#include "entity.h"
#include "pack.h"
#include "recognise.h"

tn_status brush_load_bytes(const tn_host *host, const char *name, blob file, bool curves,
                           level **result, tn_error *error)
{
    importer import = {.host = host, .file = name, .curves = curves, .error = error};
    import_begin(&import);
    if (import_ok(&import)) {
        read_any_format(&import, file);
    }
    entity_add_prop_clips(&import);
    return import_finish(&import, result);
}

static tn_status load_from_pack(const tn_host *host, const char *path, blob pack,
                                const char *wanted, bool curves, level **result, tn_error *error)
{
    packed_map map = {.bytes = NULL};
    tn_status status = pack_read(host, path, pack, wanted, &map, error);
    if (status == TN_OK) {
        char name[sizeof(tn_error)];
        (void)snprintf(name, sizeof name, "%.700s:%s", path, map.name);
        status = brush_load_bytes(host, name, (blob){map.bytes, map.size}, curves, result, error);
        host->release(host, map.bytes);
    }
    return status;
}

/* Ends the path at the colon after a pack's extension, and returns what follows; or NULL. Any other
 * colon is part of a name. */
static const char *split_off_map(char *path)
{
    for (char *colon = strchr(path, ':'); colon; colon = strchr(colon + 1, ':')) {
        const span before = {path, (uint32_t)(colon - path)};
        if (span_ends(before, ".pk3") || span_ends(before, ".zip") || span_ends(before, ".dpk")) {
            *colon = 0;
            return colon[1] ? colon + 1 : NULL;
        }
    }
    return NULL;
}

tn_status brush_load(const tn_host *host, const char *path, bool curves, level **result,
                     tn_error *error)
{
    const size_t path_size = strlen(path) + 1;
    char *file_path = host->allocate(host, path_size);
    if (!file_path) {
        return tn_fail_memory(error);
    }
    const char *wanted = split_off_map(memcpy(file_path, path, path_size));
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    tn_status status = host->read_file(host, file_path, &bytes, &size, error);
    if (status == TN_OK) {
        const blob file = {bytes, size};
        status = wanted || is_pack(file)
                     ? load_from_pack(host, file_path, file, wanted, curves, result, error)
                     : brush_load_bytes(host, path, file, curves, result, error);
        host->release(host, bytes);
    }
    host->release(host, file_path);
    return status;
}
