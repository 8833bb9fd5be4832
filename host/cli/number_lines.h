/* Standard input as lines that each hold the same count of numbers. */
#ifndef CLI_NUMBER_LINES_H
#define CLI_NUMBER_LINES_H

#include <stdbool.h>
#include <tenon/error.h>

/* Starts from zero but for the first three fields. */
typedef struct number_lines {
    FILE *from;
    uint32_t width;
    const char *layout; /* what the numbers are, for messages */
    tn_place place;     /* of the last line read */
    tn_status status;
    char line[4096];
} number_lines;

/* Reads the next line's numbers, passing over blank lines and # comments. False at the end, or with
 * a status after a bad line. */
bool number_lines_next(number_lines *lines, float *numbers, tn_error *error);

#endif
