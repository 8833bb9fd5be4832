#include "buffers.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/io/text.h"

/* Its place among the digits, or -1. */
static int digit_of(char character, const char *digits)
{
    const char *found = character ? strchr(digits, character) : NULL;
    return found ? (int)(found - digits) : -1;
}

static byte_run decode_data_uri(document *file, entry buffer, const char *uri)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = strchr(uri, ',');
    if (!text || !span_ends((span){uri, (uint32_t)(text - uri)}, ";base64")) {
        document_refuse(file, buffer, "its data URI is not in base64");
        return (byte_run){0};
    }
    uint8_t *bytes = document_allocate(file, strlen(text) / 4 * 3 + 3);
    uint64_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (text++; bytes && *text && *text != '='; text++) {
        const int digit = digit_of(*text, digits);
        if (digit < 0) {
            document_refuse(file, buffer, "character %td of its data URI is not base64",
                            text - uri);
            break;
        }
        bits = (bits & 0xffu) << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return (byte_run){bytes, size};
}

/* Undoes "%20" and the like, and turns Windows' separators. `name` has room for the URI. */
static void unescape(const char *uri, char *name)
{
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    for (; *uri; uri++, name++) {
        const int high = *uri == '%' ? digit_of(uri[1], digits) : -1;
        const int low = high < 0 ? -1 : digit_of(uri[2], digits);
        *name = *uri;
        if (low >= 0) {
            *name = (char)(high % 16 * 16 + low % 16);
            uri += 2;
        }
        if (*name == '\\') {
            *name = '/';
        }
    }
}

/* By its spelling alone, so that nothing outside is even looked at. */
static bool leaves_folder(const char *name)
{
    bool leaves = *name == '/' || name[strcspn(name, ":/")] == ':';
    for (const char *step = name; *step && !leaves; step += strspn(step, "/")) {
        const size_t length = strcspn(step, "/");
        leaves = length == 2 && strncmp(step, "..", 2) == 0;
        step += length;
    }
    return leaves;
}

/* A link could lead out of the folder, and a pipe or a device would never end. */
static bool check_real_file(document *file, entry buffer, const char *folder, const char *path)
{
    char real_folder[PATH_MAX], real_path[PATH_MAX];
    struct stat status;
    if (!realpath(*folder ? folder : ".", real_folder) || !realpath(path, real_path) ||
        stat(real_path, &status) != 0) {
        return document_refuse(file, buffer, "cannot read %s: %s", path, strerror(errno));
    }
    const size_t length = strlen(real_folder);
    if (strncmp(real_path, real_folder, length) != 0 || (length > 1 && real_path[length] != '/')) {
        return document_refuse(file, buffer, "%s is a link that leads outside the file's folder",
                               path);
    }
    return S_ISREG(status.st_mode) || document_refuse(file, buffer, "%s is not a plain file", path);
}

static byte_run read_neighbour(document *file, entry buffer, const char *uri)
{
    const char *slash = strrchr(file->path, '/');
    const size_t length = slash ? (size_t)(slash + 1 - file->path) : 0;
    char *folder = document_allocate(file, length);
    char *path = document_allocate(file, length + strlen(uri));
    byte_run read = {0};
    if (!folder || !path) {
        return read;
    }
    memcpy(path, memcpy(folder, file->path, length), length);
    unescape(uri, path + length);
    if (leaves_folder(path + length)) {
        document_refuse(file, buffer,
                        "its uri \"%.200s\" is outside the file's folder; put the data beside the "
                        "file, or export a .glb",
                        uri);
    } else if (check_real_file(file, buffer, folder, path)) {
        uint8_t *bytes = NULL;
        tn_error cause;
        const tn_status status =
            file->host->read_file(file->host, path, &bytes, &read.size, &cause);
        read.start =
            document_check(file, buffer, status, &cause) ? document_adopt(file, bytes) : NULL;
    }
    return read;
}

static byte_run read_buffer(document *file, entry buffer)
{
    const char *uri = entry_text(file, buffer, "uri");
    const uint32_t size = entry_whole(file, buffer, "byteLength", 0);
    byte_run bytes = file->binary;
    if (*uri) {
        bytes = span_begins(span_of(uri), "data:") ? decode_data_uri(file, buffer, uri)
                                                   : read_neighbour(file, buffer, uri);
    } else if (buffer.index > 0 || !bytes.start) {
        document_refuse(file, buffer, "it has no \"uri\", and is not a GLB's binary chunk");
    }
    if (bytes.size < size) {
        document_refuse(file, buffer, "its data is cut short: %llu bytes of %u",
                        (unsigned long long)bytes.size, size);
    }
    return (byte_run){bytes.start, size};
}

byte_run buffer_slice(document *file, entry slice)
{
    const entry buffer = entry_link(file, slice, "buffer", file->buffers);
    const uint64_t offset = entry_whole(file, slice, "byteOffset", 0);
    const uint64_t size = entry_whole(file, slice, "byteLength", 0);
    if (!buffer.json) {
        document_refuse(file, slice, "it names no \"buffer\"");
        return (byte_run){0};
    }
    byte_run *whole = &file->buffer_bytes[buffer.index];
    if (!whole->start) {
        *whole = read_buffer(file, buffer);
    }
    if (offset + size > whole->size) {
        document_refuse(file, slice, "it ends at byte %llu of a buffer of %llu",
                        (unsigned long long)offset + size, (unsigned long long)whole->size);
    }
    return document_ok(file) ? (byte_run){whole->start + offset, size} : (byte_run){0};
}
