/* Fields of the Wii's files. The caller has checked that the bytes are there. */
#ifndef COMMON_IO_BIG_ENDIAN_H
#define COMMON_IO_BIG_ENDIAN_H

#include <tenon/vector.h>

static inline uint32_t big_u16(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static inline uint32_t big_u32(const uint8_t *bytes)
{
    return big_u16(bytes) << 16 | big_u16(bytes + 2);
}

static inline float big_float(const uint8_t *bytes)
{
    const uint32_t bits = big_u32(bytes);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline tn_vec3 big_vec3(const uint8_t *bytes)
{
    return tn_vec(big_float(bytes), big_float(bytes + 4), big_float(bytes + 8));
}

#endif
