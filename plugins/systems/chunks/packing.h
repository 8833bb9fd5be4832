/* A chunk's parts as one block of bytes, and the level that such a block describes.
 *
 * The block is little-endian, and each array or name is padded to four bytes. After the version
 * come the site's three doubles and four lists, each with its count first: materials, meshes, hulls
 * and height fields. */
#ifndef CHUNKS_PACKING_H
#define CHUNKS_PACKING_H

#include <tenon/chunks.h>

#include "common/level/level.h"

#define PACKING_VERSION 1u

/* pack.c: the caller releases `*bytes`. */
tn_status parts_pack(const tn_host *host, const tn_world_chunk_parts *parts, uint8_t **bytes,
                     uint32_t *size, tn_error *error);

/* unpack.c: distrusts the bytes, which are aligned and must outlive the level. */
tn_status parts_unpack(const tn_host *host, const uint8_t *bytes, uint32_t size, level **result,
                       tn_site *site, tn_error *error);

#endif
