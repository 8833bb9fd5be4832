/* The principal axes of an inertia tensor, by Jacobi's rotations. */
#include "rigid.h"

#define MOST_SWEEPS 12u
#define NEGLIGIBLE 1e-7 /* a product of inertia, as a share of the least moment beside it */
#define ISOTROPIC 1e-5  /* the share by which moments may differ and count as one */

typedef struct tensor_in_axes {
    double tensor[3][3];
    double axes[4]; /* a quaternion: x, y, z and w */
} tensor_in_axes;

/* Turns the axes about one of them, by the angle with that cosine and sine. */
static void turn_about(tensor_in_axes *found, uint32_t k, double cosine, double sine)
{
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t n = 0; n < 3; n++) {
            double *first = pass ? &found->tensor[i][n] : &found->tensor[n][i];
            double *second = pass ? &found->tensor[j][n] : &found->tensor[n][j];
            const double before = *first;
            *first = cosine * before + sine * *second;
            *second = cosine * *second - sine * before;
        }
    }
    const double c = sqrt((1 + cosine) / 2), s = sine / (2 * c);
    double *q = found->axes;
    const double old[] = {q[0], q[1], q[2], q[3]};
    q[i] = c * old[i] + s * old[j];
    q[j] = c * old[j] - s * old[i];
    q[k] = c * old[k] + s * old[3];
    q[3] = c * old[3] - s * old[k];
}

static void clear_product(tensor_in_axes *found, uint32_t k)
{
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    const double product = found->tensor[i][j];
    const double first = found->tensor[i][i], second = found->tensor[j][j];
    if (fabs(product) > NEGLIGIBLE * fabs(first < second ? first : second)) {
        const double ratio = (first - second) / (2 * product);
        const double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
        const double cosine = 1 / sqrt(tangent * tangent + 1);
        turn_about(found, k, cosine, tangent * cosine);
    }
}

static bool lies_between(const tensor_in_axes *found, uint32_t k)
{
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    const double own = found->tensor[k][k];
    return (own - found->tensor[i][i]) * (own - found->tensor[j][j]) <= 0;
}

void find_principal_axes(const tn_body *source, rigid_body *body)
{
    const tn_vec3 diagonal = source->inertia, products = source->inertia_products;
    tensor_in_axes found = {{{diagonal.x, products.x, products.y},
                             {products.x, diagonal.y, products.z},
                             {products.y, products.z, diagonal.z}},
                            {0, 0, 0, 1}};
    for (uint32_t i = 0; i < 3 * MOST_SWEEPS; i++) {
        clear_product(&found, i % 3);
    }
    if (!lies_between(&found, 1)) {
        turn_about(&found, lies_between(&found, 0) ? 2 : 0, 0, 1);
    }
    /* An axis of symmetry is z. */
    if (fabs(found.tensor[0][0] - found.tensor[1][1]) >
        fabs(found.tensor[2][2] - found.tensor[1][1])) {
        turn_about(&found, 1, 0, 1);
    }
    const double x = found.tensor[0][0], y = found.tensor[1][1], z = found.tensor[2][2];
    if (source->flags & TN_BODY_LOCK_ROTATION || !(x > 0 && y > 0 && z > 0)) {
        return;
    }
    const float middle = (float)sqrt(1 / y);
    if (fabs(x - z) <= ISOTROPIC * y) {
        body->inertia_factor = tn_vec(middle, middle, middle);
        return;
    }
    const double *q = found.axes;
    body->inertia_factor = tn_vec((float)sqrt(1 / x), middle, (float)sqrt(1 / z));
    body->principal = (tn_quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]};
}
