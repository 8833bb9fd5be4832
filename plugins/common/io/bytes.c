#include "bytes.h"

#include <math.h>

static void put_u32(uint8_t *to, uint32_t value)
{
    to[0] = (uint8_t)value;
    to[1] = (uint8_t)(value >> 8);
    to[2] = (uint8_t)(value >> 16);
    to[3] = (uint8_t)(value >> 24);
}

static void put_float(uint8_t *to, float value)
{
    /* Machines disagree on the bits of a NaN that arithmetic made. */
    const float canonical = tn_set_or(value, tn_unset());
    uint32_t bits = 0;
    memcpy(&bits, &canonical, sizeof bits);
    put_u32(to, bits);
}

static void put_vec3(uint8_t *to, tn_vec3 value)
{
    put_float(to, value.x);
    put_float(to + 4, value.y);
    put_float(to + 8, value.z);
}

void write_u32(const tn_sink *sink, uint32_t value)
{
    uint8_t bytes[4];
    put_u32(bytes, value);
    sink->write(sink, bytes, sizeof bytes);
}

void write_u64(const tn_sink *sink, uint64_t value)
{
    uint8_t bytes[8];
    put_u32(bytes, (uint32_t)value);
    put_u32(bytes + 4, (uint32_t)(value >> 32));
    sink->write(sink, bytes, sizeof bytes);
}

void write_float(const tn_sink *sink, float value)
{
    uint8_t bytes[4];
    put_float(bytes, value);
    sink->write(sink, bytes, sizeof bytes);
}

void write_double(const tn_sink *sink, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_u64(sink, bits);
}

void write_vec3(const tn_sink *sink, tn_vec3 value)
{
    uint8_t bytes[12];
    put_vec3(bytes, value);
    sink->write(sink, bytes, sizeof bytes);
}

void write_pose(const tn_sink *sink, tn_pose value)
{
    uint8_t bytes[28];
    put_vec3(bytes, value.position);
    put_vec3(bytes + 12, (tn_vec3){value.rotation.x, value.rotation.y, value.rotation.z});
    put_float(bytes + 24, value.rotation.w);
    sink->write(sink, bytes, sizeof bytes);
}

void write_text(const tn_sink *sink, const char *text)
{
    const size_t size = strlen(text) + 1;
    write_u32(sink, (uint32_t)size);
    sink->write(sink, text, size);
}

const uint8_t *read_bytes(byte_reader *reader, uint64_t count)
{
    if (reader->failed || count > reader->left) {
        reader->failed = true;
        return NULL;
    }
    const uint8_t *start = reader->next;
    reader->next += count;
    reader->left -= count;
    return start;
}

uint32_t read_u32(byte_reader *reader)
{
    const uint8_t *b = read_bytes(reader, 4);
    return b ? b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24 : 0;
}

uint64_t read_u64(byte_reader *reader)
{
    const uint64_t low = read_u32(reader);
    return low | (uint64_t)read_u32(reader) << 32;
}

float read_float(byte_reader *reader)
{
    const uint32_t bits = read_u32(reader);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double read_double(byte_reader *reader)
{
    const uint64_t bits = read_u64(reader);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float read_finite(byte_reader *reader)
{
    const float value = read_float(reader);
    reader->failed |= !isfinite(value);
    return reader->failed ? 0 : value;
}

tn_vec3 read_vec3(byte_reader *reader)
{
    tn_vec3 value;
    value.x = read_finite(reader);
    value.y = read_finite(reader);
    value.z = read_finite(reader);
    return value;
}

tn_pose read_pose(byte_reader *reader)
{
    const tn_vec3 position = read_vec3(reader);
    const tn_vec3 axis = read_vec3(reader);
    return (tn_pose){position, {axis.x, axis.y, axis.z, read_finite(reader)}};
}

const char *read_text(byte_reader *reader)
{
    const uint32_t size = read_u32(reader);
    const uint8_t *text = read_bytes(reader, size);
    if (!text || size == 0 || text[size - 1] != 0) {
        reader->failed = true;
        return "";
    }
    return (const char *)text;
}

uint32_t read_count(byte_reader *reader, uint32_t record_size)
{
    const uint32_t count = read_u32(reader);
    reader->failed |= (uint64_t)count * record_size > reader->left;
    return reader->failed ? 0 : count;
}
