/* Opens a .gltf or a .glb, and keeps its memory and its first failure. */
#include "document.h"

#include "common/io/bytes.h"
#include "common/io/text.h"

#define MOST_JSON_MEBIBYTES 256u
#define GLB_JSON 0x4e4f534au
#define GLB_BINARY 0x004e4942u

bool document_check(document *file, entry place, tn_status status, const tn_error *cause)
{
    if (!document_ok(file) || status == TN_OK) {
        return document_ok(file);
    }
    file->status = status;
    const char *name = json_string_value(json_object_get(place.item, "name"));
    if (!place.list) {
        tn_error_write(file->error, "%s: %s", file->path, cause->message);
    } else if (name && *name) {
        tn_error_write(file->error, "%s: %s[%u] \"%.80s\": %s", file->path, place.list, place.index,
                       name, cause->message);
    } else {
        tn_error_write(file->error, "%s: %s[%u]: %s", file->path, place.list, place.index,
                       cause->message);
    }
    return false;
}

bool document_refuse(document *file, entry place, const char *format, ...)
{
    tn_error cause;
    va_list arguments;
    va_start(arguments, format);
    tn_error_write_list(&cause, format, arguments);
    va_end(arguments);
    document_check(file, place, TN_BAD_INPUT, &cause);
    return false;
}

bool document_fits(document *file, bool memory_sufficed)
{
    if (!memory_sufficed && document_ok(file)) {
        file->status = tn_fail(file->error, TN_NO_MEMORY, "%s: out of memory", file->path);
    }
    return memory_sufficed && document_ok(file);
}

bool document_spend(document *file, entry place, uint64_t work)
{
    file->work += work;
    return file->work <= MOST_WORK
               ? document_ok(file)
               : document_refuse(file, place,
                                 "the file places over %u triangles, which is the limit",
                                 MOST_WORK);
}

void *document_adopt(document *file, void *block)
{
    if (!document_fits(file, block && ARRAY_RESERVE(file->host, &file->blocks,
                                                    (uint64_t)file->blocks.count + 1))) {
        file->host->release(file->host, block);
        return NULL;
    }
    return file->blocks.items[file->blocks.count++] = block;
}

void *document_allocate(document *file, uint64_t size)
{
    return document_ok(file) ? document_adopt(file, file->host->allocate(file->host, size + 1))
                             : NULL;
}

/* Returns the JSON chunk, and notes the binary one. */
static byte_run unpack_glb(document *file, byte_run whole)
{
    byte_reader reader = byte_reader_over(whole.start, whole.size);
    (void)read_u32(&reader);
    const uint32_t version = read_u32(&reader), length = read_u32(&reader);
    byte_run text = {0};
    if (reader.failed || length > whole.size) {
        document_refuse(file, file->root, "it is cut short at byte %llu",
                        (unsigned long long)whole.size);
    } else if (version != 2) {
        document_refuse(file, file->root, "it is a GLB of version %u, and only 2 is read", version);
    }
    for (uint64_t at = 12; at + 8 <= length && document_ok(file);) {
        reader = byte_reader_over(whole.start + at, 8);
        const byte_run chunk = {whole.start + at + 8, read_u32(&reader)};
        const uint32_t type = read_u32(&reader);
        if (chunk.size > length - at - 8) {
            document_refuse(file, file->root, "the chunk at byte %llu runs past the file's end",
                            (unsigned long long)at);
        } else if (type == GLB_JSON && !text.start) {
            text = chunk;
        } else if (type == GLB_BINARY && !file->binary.start) {
            file->binary = chunk;
        }
        at += 8 + chunk.size;
    }
    if (!text.start) {
        document_refuse(file, file->root, "it has no JSON chunk");
    }
    return text;
}

static void parse(document *file, byte_run bytes)
{
    if (bytes.size > (uint64_t)MOST_JSON_MEBIBYTES << 20) {
        document_refuse(file, file->root, "its JSON is over %u MiB, which is the limit; use a .glb",
                        MOST_JSON_MEBIBYTES);
        return;
    }
    char *text = NULL;
    file->status = file->host->decode_text(file->host, file->path, bytes.start, bytes.size, &text,
                                           file->error);
    if (!document_ok(file)) {
        return;
    }
    json_error_t fault;
    file->json = json_loads(text, JSON_DECODE_INT_AS_REAL, &fault);
    file->host->release(file->host, text);
    if (!file->json) {
        file->status = tn_fail(file->error, TN_BAD_INPUT, "%s:%d:%d: it is not glTF's JSON: %s",
                               file->path, fault.line, fault.column, fault.text);
    }
    file->root.json = file->json;
}

/* Whether it is read here, or bears only on drawing, sound and the like. Compression is refused
 * where it is met, since a file's colliders may do without the compressed meshes. */
static bool may_be_required(const char *extension)
{
    static const char *const beginnings[] = {
        "EXT_lights_",
        "EXT_materials_",
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "EXT_texture_",
        "GODOT_single_root",
        "KHR_animation_pointer",
        "KHR_audio",
        "KHR_draco_mesh_compression",
        "KHR_implicit_shapes",
        "KHR_lights_",
        "KHR_materials_",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_node_",
        "KHR_physics_rigid_bodies",
        "KHR_techniques_",
        "KHR_texture_",
        "KHR_xmp",
        "MSFT_texture_",
        "OMI_collider",
        "OMI_physics_body",
        "OMI_physics_joint",
        "OMI_physics_shape",
        "OMI_spawn_point",
    };
    bool known = false;
    for (uint32_t i = 0; i < TN_COUNT(beginnings); i++) {
        known |= span_begins(span_of(extension), beginnings[i]);
    }
    return known;
}

static void check_version_and_extensions(document *file)
{
    const char *version = entry_text(file, entry_object(file, file->root, "asset"), "version");
    if (!*version) {
        document_refuse(file, file->root, "it is not glTF: it has no \"asset\" with a \"version\"");
    } else if (strncmp(version, "2.", 2) != 0) {
        document_refuse(file, file->root, "it is glTF %.20s, and only glTF 2 is read", version);
    }
    const list required = entry_list(file, file->root, "extensionsRequired");
    for (uint32_t i = 0; i < required.count; i++) {
        const char *name = json_string_value(json_array_get(required.json, i));
        if (name && !may_be_required(name)) {
            document_refuse(file, file->root,
                            "it requires the extension %.80s, which is not read; export it without",
                            name);
        }
    }
}

void document_open(document *file, const tn_host *host, const char *path, tn_error *error)
{
    *file = (document){.host = host, .path = path, .error = error};
    uint8_t *bytes = NULL;
    byte_run text = {0};
    file->status = host->read_file(host, path, &bytes, &text.size, error);
    if (!document_ok(file) || !(text.start = document_adopt(file, bytes))) {
        return;
    }
    if (text.size >= 4 && memcmp(text.start, "glTF", 4) == 0) {
        text = unpack_glb(file, text);
    }
    if (document_ok(file)) {
        parse(file, text);
    }
    check_version_and_extensions(file);
    file->nodes = entry_list(file, file->root, "nodes");
    file->meshes = entry_list(file, file->root, "meshes");
    file->materials = entry_list(file, file->root, "materials");
    file->accessors = entry_list(file, file->root, "accessors");
    file->views = entry_list(file, file->root, "bufferViews");
    file->buffers = entry_list(file, file->root, "buffers");
    file->buffer_bytes = document_allocate(file, file->buffers.count * sizeof(byte_run));
    file->view_bytes = document_allocate(file, file->views.count * sizeof(byte_run));
}

void document_close(document *file)
{
    json_decref(file->json);
    for (uint32_t i = 0; i < file->blocks.count; i++) {
        file->host->release(file->host, file->blocks.items[i]);
    }
    ARRAY_RELEASE(file->host, &file->blocks);
}
