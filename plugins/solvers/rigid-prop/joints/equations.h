/* The equations of rows that are solved together: J M^-1 J' times their changes of impulse is the
 * speed that they lack. An end is one row's Jacobian on one body, and the matrix is the sum of the
 * products of ends that share a body. */
#ifndef RIGID_EQUATIONS_H
#define RIGID_EQUATIONS_H

#include "skyline.h"

/* Each end is multiplied by the square root of its body's inverse mass and inertia. */
typedef struct row_equation {
    tn_vec3 first_linear;
    float lack; /* of speed */
    tn_vec3 first_angular;
    float give; /* is added to its diagonal, */
    tn_vec3 second_linear;
    float caution; /* and so is this share of it */
    tn_vec3 second_angular;
    float change; /* the solution */
} row_equation;

#define PANEL_ENDS ((size_t)2 * PANEL_ROWS) /* the first of each row, and then the second */

typedef struct equation_panel {
    _Alignas(TN_ALIGNMENT) panel_column ends[6][2];
    /* For each of the bodies that its rows have: the last end on it, and a bit for all. */
    const struct end_link *last_ends[PANEL_ENDS];
    uint8_t end_bits[PANEL_ENDS];
    uint32_t body_count;
} equation_panel;

typedef struct end_link {
    const struct end_link *earlier; /* the end before it on its body, or NULL */
    const double *jacobian;         /* its parts lie PANEL_ENDS apart */
    size_t row;
} end_link;

typedef struct equation_set {
    row_equation *rows; /* with one more, which is not solved, for lanes that are not used */
    equation_panel *panels;
    end_link *ends;
    panel_column *entries;
    uint32_t panel_count, column_count;
    skyline matrix;
} equation_set;

/* What the equations have of a body so far. */
typedef struct body_ends {
    const end_link *last;
    uint32_t first_row;
    uint32_t panel, place; /* of its last end, and its own among that panel's bodies */
} body_ends;

/* Once a step: clear them, add every end that is on a dynamic body row by row, and lay them out. */
void WIDE(clear_equations)(const equation_set *set);
void WIDE(add_end)(const equation_set *set, uint32_t row, uint32_t side, body_ends *body);
void WIDE(lay_out_equations)(equation_set *set);

/* If the matrix `is_factored`, only the rows' lacks are read. */
void WIDE(solve_equations)(const equation_set *set, bool is_factored);

#endif
