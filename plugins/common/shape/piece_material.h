/* Which of a level piece's materials a contact meets. */
#ifndef COMMON_PIECE_MATERIAL_H
#define COMMON_PIECE_MATERIAL_H

#include <tenon/geometry.h>

/* That of the face which is nearest to a normal that leaves the piece, in its group's axes. */
static inline uint32_t piece_material(const tn_piece *piece, tn_vec3 normal)
{
    const tn_plane *planes = piece->convex.planes;
    uint32_t face = 0;
    for (uint32_t i = 1; i < piece->convex.face_count; i++) {
        face = tn_dot(planes[i].normal, normal) > tn_dot(planes[face].normal, normal) ? i : face;
    }
    return piece->materials ? piece->materials[face] : 0;
}

#endif
