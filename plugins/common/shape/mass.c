#include "mass.h"

#include "common/math/precise.h"
#include "overlap.h"

#define SHEET_METRES 0.01 /* how thick an open mesh is taken to be */
#define CLOSED 1e-4       /* the share of a closed mesh's area that rounding leaves unbalanced */

static moments symmetric_solid(double volume, double xx, double yy, double zz)
{
    return (moments){.volume = volume, .second = {{xx}, {0, yy}, {0, 0, zz}}};
}

static moments box_moments(tn_vec3 half)
{
    const double volume = 8.0 * half.x * half.y * half.z;
    return symmetric_solid(volume, volume * half.x * half.x / 3, volume * half.y * half.y / 3,
                           volume * half.z * half.z / 3);
}

/* A cylinder between two half balls, whose own centres lie 3/8 of the radius beyond its ends. */
static moments capsule_moments(double radius, double half)
{
    const double rr = radius * radius;
    const double cylinder = TN_PI * rr * 2 * half;
    const double ball = TN_PI * rr * radius * 4 / 3;
    const double across = cylinder * rr / 4 + ball * rr / 5;
    const double along =
        cylinder * half * half / 3 + ball * (rr / 5 + half * half + half * radius * 3 / 4);
    return symmetric_solid(cylinder + ball, across, across, along);
}

/* The signed tetrahedron between the origin and a triangle. */
static void add_tetrahedron(moments *sum, tn_vec3 p, tn_vec3 q, tn_vec3 r)
{
    const double a[3] = {p.x, p.y, p.z}, b[3] = {q.x, q.y, q.z}, c[3] = {r.x, r.y, r.z};
    const double volume = (a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
                           a[2] * (b[0] * c[1] - b[1] * c[0])) /
                          6;
    sum->volume += volume;
    for (int i = 0; i < 3; i++) {
        sum->first[i] += volume * (a[i] + b[i] + c[i]) / 4;
        for (int j = 0; j < 3; j++) {
            const double sums = (a[i] + b[i] + c[i]) * (a[j] + b[j] + c[j]);
            sum->second[i][j] += volume * (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sums) / 20;
        }
    }
}

static moments convex_moments(const tn_convex *convex)
{
    moments sum = {0};
    for (uint32_t f = 0; f < convex->face_count; f++) {
        const uint32_t *corners = convex->indices + convex->faces[f].first;
        for (uint32_t i = 2; i < convex->faces[f].count; i++) {
            add_tetrahedron(&sum, convex->vertices[corners[0]], convex->vertices[corners[i - 1]],
                            convex->vertices[corners[i]]);
        }
    }
    return sum;
}

static moments cylinder_moments(double radius, double half)
{
    const double volume = TN_PI * radius * radius * 2 * half;
    const double across = volume * radius * radius / 4;
    return symmetric_solid(volume, across, across, volume * half * half / 3);
}

void moments_add(moments *sum, const moments *part, double factor)
{
    sum->volume += factor * part->volume;
    for (uint32_t i = 0; i < 3; i++) {
        sum->first[i] += factor * part->first[i];
        for (uint32_t j = 0; j < 3; j++) {
            sum->second[i][j] += factor * part->second[i][j];
        }
    }
}

static void add_sheet(moments *sum, const dvec corners[3], double volume, double thickness)
{
    const dvec total = dvec_add(dvec_add(corners[0], corners[1]), corners[2]);
    sum->volume += volume;
    for (uint32_t i = 0; i < 3; i++) {
        sum->first[i] += volume * dvec_part(total, i) / 3;
        sum->second[i][i] += volume * thickness * thickness / 12;
        for (uint32_t j = 0; j < 3; j++) {
            double products = dvec_part(total, i) * dvec_part(total, j);
            for (uint32_t k = 0; k < 3; k++) {
                products += dvec_part(corners[k], i) * dvec_part(corners[k], j);
            }
            sum->second[i][j] += volume * products / 12;
        }
    }
}

/* A closed mesh has areas that cancel out, as vectors, and the divergence theorem gives it the same
 * volume along each axis, which tells it from a pipe. */
static moments mesh_moments(const tn_convex *mesh, double metre)
{
    const double thickness = SHEET_METRES * metre;
    moments solid = {0}, sheet = {0};
    dvec balance = {0, 0, 0}, volumes = {0, 0, 0};
    double area = 0;
    for (const uint32_t *index = mesh->indices;
         index != mesh->indices + (size_t)3 * mesh->face_count; index += 3) {
        const tn_vec3 *v = mesh->vertices;
        const dvec corners[] = {dvec_from(v[index[0]]), dvec_from(v[index[1]]),
                                dvec_from(v[index[2]])};
        const dvec across = dvec_scale(
            dvec_cross(dvec_sub(corners[1], corners[0]), dvec_sub(corners[2], corners[0])), 0.5);
        const dvec middle =
            dvec_scale(dvec_add(dvec_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
        balance = dvec_add(balance, across);
        volumes = dvec_add(volumes,
                           (dvec){across.x * middle.x, across.y * middle.y, across.z * middle.z});
        area += dvec_length(across);
        add_tetrahedron(&solid, v[index[0]], v[index[1]], v[index[2]]);
        add_sheet(&sheet, corners, dvec_length(across) * thickness, thickness);
    }
    const double spread = fabs(volumes.x - volumes.y) + fabs(volumes.y - volumes.z);
    const bool closed = dvec_length(balance) <= CLOSED * area && spread <= CLOSED * solid.volume &&
                        solid.volume > CLOSED * sheet.volume;
    return closed ? solid : sheet;
}

static moments shape_moments(const tn_shape *shape, float metre)
{
    switch (shape->kind) {
    case TN_SHAPE_BOX:
        return box_moments(shape->half);
    case TN_SHAPE_SPHERE:
        return capsule_moments(shape->radius, 0);
    case TN_SHAPE_CAPSULE:
        return capsule_moments(shape->radius, shape->half.z);
    case TN_SHAPE_CONVEX:
        return convex_moments(shape->convex);
    case TN_SHAPE_CYLINDER:
        return cylinder_moments(shape->radius, shape->half.z);
    case TN_SHAPE_MESH:
        return mesh_moments(shape->convex, metre);
    default: /* A group is never dynamic, so any finite mass will do. */
        return box_moments(tn_vec(metre / 2, metre / 2, metre / 2));
    }
}

static void add_posed(moments *sum, const moments *part, tn_pose pose)
{
    const tn_vec3 x = tn_rotate(pose.rotation, tn_vec(1, 0, 0));
    const tn_vec3 y = tn_rotate(pose.rotation, tn_vec(0, 1, 0));
    const tn_vec3 z = tn_rotate(pose.rotation, tn_vec(0, 0, 1));
    const double turn[3][3] = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
    const double shift[3] = {pose.position.x, pose.position.y, pose.position.z};

    double first[3] = {0};
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            first[i] += turn[i][k] * part->first[k];
        }
    }
    sum->volume += part->volume;
    for (int i = 0; i < 3; i++) {
        sum->first[i] += first[i] + part->volume * shift[i];
        for (int j = 0; j < 3; j++) {
            for (int k = 0; k < 9; k++) {
                sum->second[i][j] += turn[i][k / 3] * part->second[k / 3][k % 3] * turn[j][k % 3];
            }
            sum->second[i][j] +=
                first[i] * shift[j] + shift[i] * first[j] + part->volume * shift[i] * shift[j];
        }
    }
}

mass_distribution mass_distribute(const tn_shape *shapes, const tn_bounds *bounds, uint32_t count,
                                  const tree *shape_tree, float metre)
{
    mass_distribution mass = {0};
    for (uint32_t i = 0; i < count; i++) {
        moments own = shape_moments(&shapes[i], metre);
        const moments covered = overlap_moments(shapes, bounds, i, shape_tree);
        moments_add(&own, &covered, -1);
        if (!(own.volume > 0)) {
            continue;
        }
        mass.volume += own.volume;
        if (shapes[i].density > 0) {
            moments placed = {0};
            add_posed(&placed, &own, shapes[i].offset);
            moments_add(&mass.weighted, &placed, shapes[i].density);
        } else {
            add_posed(&mass.plain, &own, shapes[i].offset);
        }
    }
    return mass;
}
