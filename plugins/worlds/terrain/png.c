/* A PNG's first channel, as it is stored: a height has no gamma. */
#include "image.h"

#ifdef HAS_LIBPNG
#include <png.h>
#include <tenon/height_field.h>

#include "common/io/bytes.h"

/* Deflate packs no more bits into a byte, so a larger claim is refused before it takes memory. */
#define MOST_BITS_A_BYTE (UINT64_C(1032) * 8)

typedef struct decoding {
    const tn_host *host;
    byte_reader reader;
    uint64_t size;
    uint8_t *row;
    tn_status status;
    tn_error *error;
} decoding;

static void give_up(png_structp png, const char *cause)
{
    decoding *work = png_get_error_ptr(png);
    if (work->status == TN_OK) {
        work->status = tn_fail(work->error, TN_BAD_INPUT, "it is no sound PNG, at byte %llu: %s",
                               (unsigned long long)(work->size - work->reader.left), cause);
    }
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *warning)
{
    (void)png, (void)warning;
}

static void *allocate(png_structp png, size_t size)
{
    decoding *work = png_get_mem_ptr(png);
    void *memory = work->host->allocate(work->host, size);
    work->status = memory ? work->status : tn_fail_memory(work->error);
    return memory;
}

static void release(png_structp png, void *memory)
{
    const decoding *work = png_get_mem_ptr(png);
    work->host->release(work->host, memory);
}

static void feed(png_structp png, uint8_t *into, size_t count)
{
    decoding *work = png_get_io_ptr(png);
    if (count > work->reader.left) {
        png_error(png, "it is cut short");
    }
    memcpy(into, read_bytes(&work->reader, count), count);
}

/* Row by row, and pass by pass if it is interlaced, so that no other channel is ever kept. */
static void read_rows(png_structp png, png_infop info, uint8_t *row, uint32_t pixel_size,
                      bool as_indices, const image *read)
{
    const bool is_interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    const bool is_deep = png_get_bit_depth(png, info) == 16;
    const size_t stride = (size_t)png_get_channels(png, info) << is_deep;
    for (int pass = 0; pass < (is_interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        const size_t left = is_interlaced ? (size_t)PNG_PASS_START_COL(pass) : 0;
        const size_t top = is_interlaced ? (size_t)PNG_PASS_START_ROW(pass) : 0;
        const size_t across = is_interlaced ? (size_t)PNG_PASS_COL_OFFSET(pass) : 1;
        const size_t down = is_interlaced ? (size_t)PNG_PASS_ROW_OFFSET(pass) : 1;
        for (size_t y = top; y < read->rows && left < read->columns; y += down) {
            png_read_row(png, row, NULL);
            const size_t first = (read->rows - 1 - y) * read->columns;
            const uint8_t *from = row;
            for (size_t x = left; x < read->columns; x += across, from += stride) {
                if (pixel_size == 1) {
                    /* An editor widens an index to both bytes, and a program to the low one. */
                    ((uint8_t *)read->pixels)[first + x] =
                        is_deep && as_indices && from[0] == 0 ? from[1] : *from;
                } else {
                    ((uint16_t *)read->pixels)[first + x] =
                        (uint16_t)(is_deep ? from[0] << 8 | from[1] : *from);
                }
            }
        }
    }
}

static void decode(png_structp png, png_infop info, uint32_t pixel_size, bool as_indices,
                   image *read)
{
    decoding *work = png_get_error_ptr(png);
    png_set_read_fn(png, work, feed);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    read->columns = png_get_image_width(png, info);
    read->rows = png_get_image_height(png, info);
    if (read->columns > TN_MOST_HEIGHT_FIELD_SAMPLES || read->rows > TN_MOST_HEIGHT_FIELD_SAMPLES) {
        work->status = tn_fail(work->error, TN_BAD_INPUT,
                               "it has %u by %u pixels, and the limit is %u each way",
                               read->columns, read->rows, TN_MOST_HEIGHT_FIELD_SAMPLES);
        return;
    }
    const uint64_t count = (uint64_t)read->columns * read->rows;
    if (count * png_get_bit_depth(png, info) > work->size * MOST_BITS_A_BYTE) {
        png_error(png, "it is too short for its pixels");
    }
    (as_indices ? png_set_packing : png_set_expand)(png);
    png_read_update_info(png, info);
    read->most = pixel_size == 2 && png_get_bit_depth(png, info) == 16 ? UINT16_MAX : UINT8_MAX;
    work->row = png_malloc(png, png_get_rowbytes(png, info));
    read->pixels = png_malloc(png, count * pixel_size);
    read_rows(png, info, work->row, pixel_size, as_indices, read);
    png_read_end(png, NULL);
}

tn_status png_decode(const tn_host *host, const uint8_t *bytes, uint64_t size, uint32_t pixel_size,
                     bool as_indices, image *read, tn_error *error)
{
    /* Not on the stack, where a jump could undo what has been written. */
    decoding *work = host->allocate(host, sizeof *work);
    if (!work) {
        return tn_fail_memory(error);
    }
    *work = (decoding){host, byte_reader_over(bytes, size), size, .error = error};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, work, give_up, ignore_warning,
                                               work, allocate, release);
    png_infop info = png_create_info_struct(png);
    if (!info) {
        work->status = tn_fail_memory(error);
    } else if (setjmp(png_jmpbuf(png)) == 0) {
        decode(png, info, pixel_size, as_indices, read);
    }
    png_destroy_read_struct(&png, &info, NULL);
    const tn_status status = work->status;
    if (status != TN_OK) {
        host->release(host, read->pixels);
        read->pixels = NULL;
    }
    host->release(host, work->row);
    host->release(host, work);
    return status;
}
#else
tn_status png_decode(const tn_host *host, const uint8_t *bytes, uint64_t size, uint32_t pixel_size,
                     bool as_indices, image *read, tn_error *error)
{
    (void)host, (void)bytes, (void)size, (void)pixel_size, (void)as_indices, (void)read;
    return tn_fail(error, TN_UNSUPPORTED,
                   "PNG is read only where libpng (Debian's libpng-dev) is installed; install that "
                   "and build Tenon again");
}
#endif
