#include "pack.h"

#ifdef HAS_LIBZIP
#include <zip.h>

#include "unpack.h"

#define MOST_NAMES_SHOWN 6u
#define LZMA_HEADER_SIZE 4u  /* a version and the size of the properties */
#define MOST_EXPANSION 1032u /* the most that deflate can reach */

static span name_at(zip_t *archive, zip_int64_t index)
{
    const char *name = zip_get_name(archive, (zip_uint64_t)index, 0);
    return span_of(name ? name : "");
}

/* A pack's sources count as its maps only where it has no compiled ones. */
static bool is_map(span name, bool compiled)
{
    /* macOS adds a shadow of each file under this folder. */
    if (span_begins(name, "__MACOSX/")) {
        return false;
    }
    return compiled ? span_ends(name, ".bsp") : span_ends(name, ".map") || span_ends(name, ".vmf");
}

typedef struct listing {
    char names[512];
    uint32_t count;
    zip_int64_t last;
} listing;

static listing list_maps(zip_t *archive, bool compiled)
{
    listing maps = {.count = 0};
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const span name = name_at(archive, i);
        if (!is_map(name, compiled)) {
            continue;
        }
        const size_t length = strlen(maps.names);
        if (maps.count <= MOST_NAMES_SHOWN) {
            const span shown = maps.count < MOST_NAMES_SHOWN ? name : span_of("and more");
            (void)snprintf(maps.names + length, sizeof maps.names - length, "%s%.*s",
                           length ? ", " : "", SPAN_SHOWN(shown));
        }
        maps.count++;
        maps.last = i;
    }
    return maps;
}

static zip_int64_t locate(zip_t *archive, const char *wanted)
{
    static const char *const forms[][2] = {{"", ""}, {"maps/", ""}, {"maps/", ".bsp"}};
    zip_int64_t index = -1;
    for (uint32_t i = 0; i < TN_COUNT(forms) && index < 0; i++) {
        char name[1024];
        (void)snprintf(name, sizeof name, "%s%s%s", forms[i][0], wanted, forms[i][1]);
        index = zip_name_locate(archive, name, ZIP_FL_NOCASE);
    }
    return index;
}

static tn_status choose(zip_t *archive, const char *path, const char *wanted, zip_int64_t *index,
                        tn_error *error)
{
    listing maps = list_maps(archive, true);
    if (maps.count == 0) {
        maps = list_maps(archive, false);
    }
    *index = wanted ? locate(archive, wanted) : maps.count == 1 ? maps.last : -1;
    if (*index >= 0) {
        return TN_OK;
    }
    if (maps.count == 0) {
        return tn_fail(error, TN_BAD_INPUT, "%s: the pack holds no .bsp, .map or .vmf file", path);
    }
    if (wanted) {
        return tn_fail(error, TN_BAD_INPUT, "%s: the pack has no \"%s\"; it has %s", path, wanted,
                       maps.names);
    }
    return tn_fail(error, TN_BAD_INPUT,
                   "%s: the pack holds %u maps; choose one by writing it after a colon: %s", path,
                   maps.count, maps.names);
}

/* Asks for a byte too many, since the checksum is compared only on reaching the end. */
static const char *inflate_into(zip_t *archive, zip_int64_t index, zip_flags_t flags,
                                packed_map *map, tn_error *cause)
{
    zip_file_t *file = zip_fopen_index(archive, (zip_uint64_t)index, flags);
    if (!file) {
        return zip_strerror(archive);
    }
    uint64_t size = 0;
    zip_int64_t step = 1;
    while (step > 0 && size <= map->size) {
        step = zip_fread(file, map->bytes + size, map->size + 1 - size);
        size += step > 0 ? (uint64_t)step : 0;
    }
    tn_error_write(cause, "%s",
                   step < 0 ? zip_file_strerror(file) : "it is not of its stated size");
    (void)zip_fclose(file);
    return step < 0 || size != map->size ? cause->message : NULL;
}

/* With ZIP_FL_COMPRESSED it gives the bytes as they are stored. */
static tn_status extract(const tn_host *host, zip_t *archive, zip_int64_t index, zip_flags_t flags,
                         const char *path, uint64_t pack_size, packed_map *map, tn_error *error)
{
    (void)snprintf(map->name, sizeof map->name, "%.*s", SPAN_SHOWN(name_at(archive, index)));
    zip_stat_t facts;
    const bool known = zip_stat_index(archive, (zip_uint64_t)index, 0, &facts) == 0;
    map->size = !known ? 0 : flags & ZIP_FL_COMPRESSED ? facts.comp_size : facts.size;
    if (!known || map->size > pack_size * MOST_EXPANSION) {
        return tn_fail(error, TN_BAD_INPUT, "%s: the pack gives an impossible size for %s", path,
                       map->name);
    }
    if (map->size > (uint64_t)MOST_UNPACKED_MEBIBYTES << 20) {
        return tn_fail(error, TN_BAD_INPUT, "%s: %s unpacks to over %u MiB, which is the limit",
                       path, map->name, MOST_UNPACKED_MEBIBYTES);
    }
    map->bytes = host->allocate(host, map->size + 1);
    if (!map->bytes) {
        return tn_fail_memory(error);
    }
    tn_error scratch;
    const char *cause = inflate_into(archive, index, flags, map, &scratch);
    if (cause) {
        host->release(host, map->bytes);
        map->bytes = NULL;
        return tn_fail(error, TN_BAD_INPUT, "%s: %s cannot be unpacked: %.200s", path, map->name,
                       cause);
    }
    return TN_OK;
}

static tn_status open_archive(const char *path, blob pack, zip_t **archive, tn_error *error)
{
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(pack.bytes, pack.size, 0, &cause);
    *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    tn_status status = TN_OK;
    if (!*archive) {
        status = tn_fail(error, TN_BAD_INPUT, "%s: the pack is cut short or damaged: %s", path,
                         zip_error_strerror(&cause));
        zip_source_free(source);
    }
    zip_error_fini(&cause);
    return status;
}

tn_status pack_read(const tn_host *host, const char *path, blob pack, const char *wanted,
                    packed_map *map, tn_error *error)
{
    zip_t *archive = NULL;
    tn_status status = open_archive(path, pack, &archive, error);
    if (status != TN_OK) {
        return status;
    }
    zip_int64_t index = 0;
    status = choose(archive, path, wanted, &index, error);
    if (status == TN_OK) {
        status = extract(host, archive, index, 0, path, pack.size, map, error);
    }
    zip_discard(archive);
    return status;
}

/* Source may use LZMA, which few builds of libzip know. The caller releases the bytes, which are
 * NULL after a warning or a failure. */
static packed_map unpack_file(importer *import, zip_t *archive, zip_int64_t index, blob pack)
{
    zip_stat_t facts;
    const bool is_lzma = zip_stat_index(archive, (zip_uint64_t)index, 0, &facts) == 0 &&
                         facts.comp_method == ZIP_CM_LZMA && facts.comp_size > LZMA_HEADER_SIZE;
    packed_map file = {.bytes = NULL};
    tn_error cause;
    const tn_status status = extract(import->host, archive, index, is_lzma ? ZIP_FL_COMPRESSED : 0,
                                     "its own pack", pack.size, &file, &cause);
    if (status == TN_NO_MEMORY) {
        import_fail_memory(import);
    } else if (status != TN_OK) {
        import_warn(import, 0, "%s", cause.message);
    } else if (is_lzma) {
        uint8_t *stored = file.bytes;
        const blob stream = {stored + LZMA_HEADER_SIZE, file.size - LZMA_HEADER_SIZE};
        file.bytes = unpack_lzma(import, file.name, stream, facts.size);
        file.size = facts.size;
        import->host->release(import->host, stored);
    }
    import->lump_bytes += file.bytes ? file.size : 0;
    if (import->lump_bytes > (uint64_t)MOST_UNPACKED_MEBIBYTES << 20) {
        import_fail(import, "with %s it unpacks to over %u MiB, which is the limit", file.name,
                    MOST_UNPACKED_MEBIBYTES);
    }
    return file;
}

void pack_visit(importer *import, blob pack, const char *ending, pack_visitor visit, void *context)
{
    zip_t *archive = NULL;
    tn_error cause;
    if (open_archive("its models are left out", pack, &archive, &cause) != TN_OK) {
        import_warn(import, 0, "%s", cause.message);
        return;
    }
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0) && import_ok(import); i++) {
        if (span_ends(name_at(archive, i), ending)) {
            const packed_map file = unpack_file(import, archive, i, pack);
            if (file.bytes && import_ok(import)) {
                visit(context, name_at(archive, i), (blob){file.bytes, file.size});
            }
            import->host->release(import->host, file.bytes);
        }
    }
    zip_discard(archive);
}

#else

tn_status pack_read(const tn_host *host, const char *path, blob pack, const char *wanted,
                    packed_map *map, tn_error *error)
{
    (void)host;
    (void)pack;
    (void)wanted;
    (void)map;
    return tn_fail(error, TN_UNSUPPORTED,
                   "%s: this build of the brush plugin cannot open packs; install libzip-dev and "
                   "build again, or unzip the map",
                   path);
}

void pack_visit(importer *import, blob pack, const char *ending, pack_visitor visit, void *context)
{
    (void)visit;
    (void)context;
    if (span_has((span){(const char *)pack.bytes, (uint32_t)pack.size}, ending)) {
        import_warn(import, 0,
                    "its models are left out, since this build of the brush plugin cannot open "
                    "packs; install libzip-dev and build again");
    }
}

#endif
