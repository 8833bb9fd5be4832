#include "pe_image.h"

#ifdef __x86_64__
#define OWN_MACHINE IMAGE_FILE_MACHINE_AMD64
#else
#define OWN_MACHINE IMAGE_FILE_MACHINE_ARM64
#endif

static uint64_t headers_offset(const object_image *image)
{
    return (uint32_t)((const IMAGE_DOS_HEADER *)image->file.bytes)->e_lfanew;
}

IMAGE_NT_HEADERS64 pe_headers(const object_image *image)
{
    IMAGE_NT_HEADERS64 headers;
    memcpy(&headers, image->file.bytes + headers_offset(image), sizeof headers);
    return headers;
}

bool pe_section(const object_image *image, uint32_t index, IMAGE_SECTION_HEADER *section)
{
    const IMAGE_FILE_HEADER header = pe_headers(image).FileHeader;
    const uint64_t offset = headers_offset(image) + offsetof(IMAGE_NT_HEADERS64, OptionalHeader) +
                            header.SizeOfOptionalHeader + index * sizeof *section;
    return index < header.NumberOfSections && image_holds(image, offset, sizeof *section) &&
           memcpy(section, image->file.bytes + offset, sizeof *section);
}

bool image_segment_at(const object_image *image, uint32_t index, image_segment *segment)
{
    IMAGE_SECTION_HEADER section;
    if (!pe_section(image, index, &section)) {
        return false;
    }
    *segment = (image_segment){
        pe_headers(image).OptionalHeader.ImageBase + section.VirtualAddress,
        section.PointerToRawData, section.SizeOfRawData,
        !(section.Characteristics & (IMAGE_SCN_CNT_CODE | IMAGE_SCN_MEM_DISCARDABLE))};
    return true;
}

/* A pointer in the file is right for the address at which the DLL would like to be. */
uint64_t image_pointer(const object_image *image, uint64_t address)
{
    uint64_t value = 0;
    (void)image_read(image, address, &value, sizeof value);
    return value;
}

image_fault image_read_headers(object_image *image)
{
    if (image->file.size < 2 || memcmp(image->file.bytes, "MZ", 2) != 0) {
        return IMAGE_IS_NO_OBJECT;
    }
    if (!image_holds(image, 0, sizeof(IMAGE_DOS_HEADER)) ||
        !image_holds(image, headers_offset(image), sizeof(IMAGE_NT_HEADERS64))) {
        return IMAGE_IS_TRUNCATED;
    }
    const IMAGE_NT_HEADERS64 headers = pe_headers(image);
    if (headers.Signature != IMAGE_NT_SIGNATURE ||
        !(headers.FileHeader.Characteristics & IMAGE_FILE_DLL)) {
        return IMAGE_IS_NO_OBJECT;
    }
    if (headers.FileHeader.Machine != OWN_MACHINE) {
        return IMAGE_IS_FOREIGN;
    }
    for (uint32_t i = 0; i < headers.FileHeader.NumberOfSections; i++) {
        image_segment segment;
        if (!image_segment_at(image, i, &segment) ||
            !image_holds(image, segment.offset, segment.size)) {
            return IMAGE_IS_TRUNCATED;
        }
    }
    return IMAGE_IS_SOUND;
}
