#include "hud.h"

#include <inttypes.h>
#include <tenon/carry.h>
#include <tenon/vehicles.h>

#include "palette.h"
#include "spare_keys.h"

#define LINES_A_SCREEN 40.0f
#define LEAST_LINE_PIXELS 14.0f

static const colour bright = {255, 255, 255, 255}, faint = {190, 200, 214, 255};
static const colour accent = {255, 205, 100, 255};
static const colour backing = {16, 22, 32, 185}, alarm = {150, 24, 30, 235};

typedef struct key_help {
    const char *key, *does;
} key_help;

/* clang-format off */
static const key_help actor_keys[] = {{"WASD", "move"}, {0}};
/* With the names of their buttons. */
static const key_help standard_keys[] = {
    {"Space", "jump"}, {"Ctrl", "duck"}, {"Shift", "walk"}, {"E", "use"}, {"Click", "attack"},
    {"R-click", "aim"}, {"N", "noclip"}, {0}};
static const key_help vehicle_keys[] = {
    {"W S", "drive, brake"}, {"A D", "steer"}, {"Space", "handbrake"}, {"Mouse", "look"}, {0}};
static const key_help watching_keys[] = {{"Mouse", "look"}, {0}};
static const key_help flying_keys[] = {
    {"WASD", "fly"}, {"Space", "up"}, {"Ctrl", "down"}, {"Shift", "fast"}, {0}};
static const key_help common_keys[] = {
    {"M-click", "drag a prop"},
    {"Tab", "next subject"}, {"V", "camera"}, {"P", "pause"}, {", .", "step"}, {"R", "rewind"},
    {"G", "wireframe"}, {"F4", "clips"}, {"F5", "reload"}, {"H", "hide keys"},
    {"Esc", "unlock, quit"}, {0}};
/* clang-format on */

static float line_height(const hud *shown)
{
    return tn_max(floorf(shown->height / LINES_A_SCREEN), LEAST_LINE_PIXELS);
}

static void write_centred(overlay *sheet, const hud *shown, float top, float line, colour tint,
                          const char *text)
{
    overlay_text(sheet, (shown->width - overlay_text_width(line, text)) / 2, top, line, tint, text);
}

static void write_figures(overlay *sheet, const hud *shown)
{
    const tn_frame *frame = shown->frame;
    const float line = line_height(shown);
    char time[96];
    (void)snprintf(time, sizeof time, "tick %" PRIu64 "   %.2f s   %.3f ms a tick", frame->tick,
                   (double)frame->tick * shown->on->host->dt, frame->tick_ms);
    const char *lines[] = {frame->title ? frame->title : "", frame->modules ? frame->modules : "",
                           time};
    float width = 0;
    for (uint32_t i = 0; i < TN_COUNT(lines); i++) {
        width = tn_max(width, overlay_text_width(line, lines[i]));
    }
    overlay_box(sheet, line, line, width + 1.3f * line, 4 * line, backing);
    for (uint32_t i = 0; i < TN_COUNT(lines); i++) {
        overlay_text(sheet, 1.7f * line, (1.5f + (float)i) * line, line, i ? faint : bright,
                     lines[i]);
    }
}

static void describe_subject(const hud *shown, const tn_object *subject, char *text, size_t size)
{
    const stage *on = shown->on;
    const tn_carry *carry = tn_host_table(on->host, TN_CARRY);
    const tn_object held = tn_body_read(on->bodies, carry ? carry->held(carry, subject->id) : 0);
    tn_vehicle vehicle;
    if (subject->kind == TN_BODY_ACTOR) {
        (void)snprintf(text, size, "%.32s: %s%s%.32s", subject->name,
                       on->actors->mode_name(on->actors, subject->id), held.id ? ", holding " : "",
                       held.name);
    } else if (tn_vehicle_find(on->host, subject->id, &vehicle)) {
        (void)snprintf(text, size, "%.32s: %.0f km/h%s", subject->name,
                       3.6f * fabsf(vehicle.speed) / on->host->metre,
                       vehicle.ground || subject->ground ? "" : ", airborne");
    } else {
        (void)snprintf(text, size, "%.32s: %s", subject->name,
                       subject->flags & TN_OBJECT_ASLEEP ? "asleep" : "awake");
    }
}

static void write_subject(overlay *sheet, const hud *shown)
{
    const tn_object subject = tn_body_read(shown->on->bodies, shown->user->subject);
    if (subject.id == TN_ID_NONE) {
        return;
    }
    const float line = line_height(shown), top = shown->height - 5 * line;
    const bool is_metric = shown->on->host->metre == 1;
    char speed[32], state[128];
    (void)snprintf(speed, sizeof speed, "%.*f %s", is_metric, tn_length(subject.velocity),
                   is_metric ? "m/s" : "in/s");
    describe_subject(shown, &subject, state, sizeof state);
    const float width = tn_max(overlay_text_width(line, state), 10 * line) + 2 * line;
    overlay_box(sheet, (shown->width - width) / 2, top, width, 4 * line, backing);
    write_centred(sheet, shown, top + 0.3f * line, 2.2f * line, bright, speed);
    write_centred(sheet, shown, top + 2.5f * line, line, accent, state);
}

typedef struct key_list {
    struct {
        char key[16];
        const char *does;
    } rows[TN_SPARE_INPUT_BITS + TN_COUNT(actor_keys) + TN_COUNT(standard_keys) +
           TN_COUNT(common_keys)];
    uint32_t count;
} key_list;

static void list_key(key_list *list, const char *key, const char *second_key, const char *does)
{
    (void)snprintf(list->rows[list->count].key, sizeof list->rows->key, "%s %s", key, second_key);
    list->rows[list->count++].does = does;
}

static void list_keys(key_list *list, const key_help *keys)
{
    for (; keys->key; keys++) {
        list_key(list, keys->key, "", keys->does);
    }
}

static const char *help_of(const tn_input *read)
{
    return read->help ? read->help : read->name;
}

/* Those that the chosen plugins read. */
static void list_inputs(key_list *list, const tn_host *host)
{
    for (const key_help *standard = standard_keys; standard->key; standard++) {
        const tn_input *read = tn_input_find(host, standard->does);
        if (read) {
            list_key(list, standard->key, "", help_of(read));
        }
    }
    for (spare_binding spare = {0}; next_spare_binding(host, &spare);) {
        list_key(list, spare_key_name(spare.first_key),
                 spare.key_count == 2 ? spare_key_name(spare.first_key + 1) : "",
                 help_of(spare.input));
    }
}

static void write_keys(overlay *sheet, const hud *shown)
{
    static const key_help *const by_subject[] = {actor_keys, vehicle_keys, watching_keys,
                                                 flying_keys};
    const key_help *own =
        shown->lens->mode == CAMERA_FREE ? flying_keys : by_subject[shown->user->kind];
    key_list list = {0};
    list_keys(&list, own);
    if (own == actor_keys) {
        list_inputs(&list, shown->on->host);
    }
    const uint32_t own_count = list.count;
    list_keys(&list, common_keys);

    const float line = 0.9f * line_height(shown), margin = line_height(shown);
    const float height = ((float)list.count + 1.5f) * line;
    float width = 10.6f * line;
    for (uint32_t i = 0; i < list.count; i++) {
        width = tn_max(width, 5.2f * line + overlay_text_width(line, list.rows[i].does));
    }
    const float left = tn_max(shown->width - margin - width, 0);
    float top = shown->height - margin - height;
    overlay_box(sheet, left, top, width, height, backing);
    for (uint32_t i = 0; i < list.count; i++) {
        top += i == 0 || i == own_count ? line / 2 : 0;
        overlay_text(sheet, left + 0.7f * line, top, line, accent, list.rows[i].key);
        overlay_text(sheet, left + 4.5f * line, top, line, faint, list.rows[i].does);
        top += line;
    }
}

/* Centred lines on a banner, broken at spaces where they can be. Returns where it ends. */
static float write_banner(overlay *sheet, const hud *shown, float top, float line, colour behind,
                          const char *text)
{
    char part[256];
    const float room = 0.85f * shown->width;
    const size_t most = (size_t)tn_clamp(room / overlay_text_width(line, " "), 8, sizeof part - 1);
    const float width = tn_min(overlay_text_width(line, text), room) + 2 * line;
    while (*text) {
        size_t length = strlen(text);
        if (length > most) {
            const char *space = memrchr(text + most / 2, ' ', most - most / 2);
            length = space ? (size_t)(space - text) + 1 : most;
        }
        (void)snprintf(part, sizeof part, "%.*s", (int)length, text);
        overlay_box(sheet, (shown->width - width) / 2, top, width, 1.5f * line, behind);
        write_centred(sheet, shown, top + line / 4, line, bright, part);
        text += length;
        top += 1.5f * line;
    }
    return top + line / 2;
}

static void write_crosshair(overlay *sheet, const hud *shown)
{
    const float dot = floorf(line_height(shown) / 8) + 1;
    const float x = floorf(shown->width / 2), y = floorf(shown->height / 2);
    overlay_box(sheet, x - dot, y - dot, 2 * dot, 2 * dot, backing);
    overlay_box(sheet, x - dot + 1, y - dot + 1, 2 * dot - 2, 2 * dot - 2, bright);
}

void hud_write(overlay *sheet, const hud *shown)
{
    const tn_world *level = shown->on->queries->level(shown->on->queries);
    const uint32_t liquid = level->contents(level, shown->lens->view.eye, TN_MASK_LIQUID);
    if (liquid) {
        const colour tint = colour_with_alpha(colour_of_surface(liquid, "", false), 100);
        overlay_box(sheet, 0, 0, shown->width, shown->height, tint);
    }
    if (shown->lens->mode == CAMERA_EYES || input_has_mouse()) {
        write_crosshair(sheet, shown);
    }
    write_figures(sheet, shown);
    write_subject(sheet, shown);
    if (shown->shows_keys) {
        write_keys(sheet, shown);
    }
    const float line = line_height(shown);
    float top = 6 * line;
    if (shown->frame->problem) {
        top = write_banner(sheet, shown, top, line, alarm, shown->frame->problem);
    }
    if (shown->frame->notice) {
        write_banner(sheet, shown, top, 1.4f * line, backing, shown->frame->notice);
    }
}
