/* [body NAME] */
#ifndef SCENE_BODY_SECTION_H
#define SCENE_BODY_SECTION_H

#include "shape_section.h"

enum {
    BODY_SETTING_COUNT = 38
};
extern const tn_setting body_settings[BODY_SETTING_COUNT];

tn_status count_body_section(const tn_section *section, double *total, tn_error *error);
tn_status add_body_section(struct scene *scene, const tn_section *section,
                           const part_sections *parts, tn_error *error);

#endif
