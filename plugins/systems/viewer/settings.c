#include "settings.h"

#define KEY(field, kind, measure) TN_FIELD(viewer_settings, field, kind, measure)

/* clang-format off */
static const tn_setting settings[] = {
    {KEY(width, INTEGER, NONE), .fallback = "1280", .least = "64", .most = "8192",
     .help = "of the window or the screenshot, in pixels"},
    {KEY(height, INTEGER, NONE), .fallback = "720", .least = "64", .most = "8192",
     .help = "likewise"},
    {KEY(samples, INTEGER, NONE), .fallback = "4", .least = "1", .most = "16",
     .help = "for each pixel, to smooth edges; 1 is fastest"},
    {KEY(shadows, SWITCH, NONE), .fallback = "on", .help = "of bodies and actors"},
    {KEY(field_of_view, NUMBER, ANGLE), .fallback = "68", .least = "10", .most = "140",
     .help = "from top to bottom"},
    {KEY(sensitivity, NUMBER, ANGLE), .fallback = "0.1", .least = "0", .most = "10",
     .help = "the turn for each count of the mouse"},
    {KEY(follow, TEXT, NONE),
     .help = "the object to follow and steer; by default an actor, else a vehicle"},
    {KEY(camera, CHOICE, NONE), .fallback = "eyes",
     .choices = (const char *const[]){"eyes", "chase", "free", NULL},
     .help = "at the start; what has no eyes is chased"},
    {KEY(position, NUMBER, LENGTH), .components = 3, .least = "-10 km", .most = "10 km",
     .help = "starts a free camera there"},
    {KEY(yaw, NUMBER, ANGLE), .least = "-360", .most = "360",
     .help = "of a free camera, or of one that follows a plain body"},
    {KEY(pitch, NUMBER, ANGLE), .least = "-90", .most = "90", .help = "of a free camera"},
    {KEY(wireframe, SWITCH, NONE), .fallback = "off",
     .help = "shows true shapes, clip brushes, contacts and wheels' forces"},
    {KEY(clips, SWITCH, NONE), .fallback = "off",
     .help = "shows what stops only players, as many surf ramps do"},
    {KEY(keys, SWITCH, NONE), .fallback = "on", .help = "lists the keys on the screen"},
};
/* clang-format on */

const tn_section_kind viewer_section = {
    .name = "viewer",
    .help = "the window of `tenon play`",
    .settings = settings,
    .setting_count = TN_COUNT(settings),
    .values_size = sizeof(viewer_settings),
};
