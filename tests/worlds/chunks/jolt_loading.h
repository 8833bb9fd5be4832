/* Jolt's shapes for the same ground, with its default settings. Their addresses are NULL where Jolt
 * was not found. Each gives the bytes that the shape takes. */
#ifndef TESTS_CHUNKS_JOLT_LOADING_H
#define TESTS_CHUNKS_JOLT_LOADING_H

#include <tenon/chunks.h>

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((weak)) uint64_t jolt_load_mesh(const tn_world_chunk_mesh *mesh);
__attribute__((weak)) uint64_t jolt_load_field(const tn_world_chunk_height_field *field);

#ifdef __cplusplus
}
#endif

#endif
