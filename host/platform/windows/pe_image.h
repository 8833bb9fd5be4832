/* The headers of a DLL, as in Microsoft's "PE Format". For an image that has been opened. */
#ifndef WINDOWS_PE_IMAGE_H
#define WINDOWS_PE_IMAGE_H

#include "../image.h"
#include "win32.h"

IMAGE_NT_HEADERS64 pe_headers(const object_image *image);

/* False past the last. */
bool pe_section(const object_image *image, uint32_t index, IMAGE_SECTION_HEADER *section);

#endif
