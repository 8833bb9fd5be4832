/* Finds the valid name that is nearest to a mistyped one, for messages.
 *
 *     tn_nearest nearest = tn_nearest_to(typed);
 *     for (...) tn_nearest_consider(&nearest, valid[i]);
 *     return tn_fail_at(error, place, "no control \"%s\"%s", typed, nearest.hint); */
#ifndef TENON_NEAREST_H
#define TENON_NEAREST_H

#include "error.h"

#define TN_NEAREST_LETTERS 64u /* how many of a name count */

typedef struct tn_nearest {
    const char *typed;
    uint32_t distance;
    char hint[100]; /* such as `; did you mean "jump"?`; "" until a name has been considered */
} tn_nearest;

/* Whatever the locale. */
static inline char tn_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Whether two names are equal but for letter case. */
static inline int tn_same_name(const char *a, const char *b)
{
    for (; *a && tn_lower(*a) == tn_lower(*b); a++) {
        b++;
    }
    return *a == *b;
}

/* Levenshtein's count of letters to add, drop or change, by Wagner and Fischer's table. */
static inline uint32_t tn_edit_distance(const char *a, const char *b)
{
    uint32_t row[TN_NEAREST_LETTERS + 1] = {0};
    uint32_t width = 0;
    for (; width < TN_NEAREST_LETTERS && b[width]; width++) {
        row[width + 1] = width + 1;
    }
    for (uint32_t i = 0; i < TN_NEAREST_LETTERS && a[i]; i++) {
        uint32_t diagonal = row[0]++;
        for (uint32_t j = 0; j < width; j++) {
            const uint32_t changed = diagonal + (tn_lower(a[i]) != tn_lower(b[j]) ? 1u : 0u);
            diagonal = row[j + 1];
            const uint32_t added = (row[j] < diagonal ? row[j] : diagonal) + 1;
            row[j + 1] = changed < added ? changed : added;
        }
    }
    return row[width];
}

static inline tn_nearest tn_nearest_to(const char *typed)
{
    const tn_nearest nearest = {typed, UINT32_MAX, ""};
    return nearest;
}

/* Whether one could be a slip of the fingers for the other: about one letter in three differs.
 * Since ABI 1.1. */
static inline int tn_similar_name(const char *typed, const char *name)
{
    const uint32_t distance = tn_edit_distance(typed, name);
    return distance < strlen(name) && distance <= (strlen(name) + 2) / 3;
}

/* The first of equally near names wins. The name need not outlive the call. */
static inline void tn_nearest_consider(tn_nearest *nearest, const char *name)
{
    const uint32_t distance = tn_edit_distance(nearest->typed, name);
    if (distance < nearest->distance) {
        const int alike = tn_similar_name(nearest->typed, name);
        nearest->distance = distance;
        (void)snprintf(nearest->hint, sizeof nearest->hint, "; %s \"%.64s\"%s",
                       alike ? "did you mean" : "the nearest is", name, alike ? "?" : "");
    }
}

#endif
