/* The viewer's descriptor and wiring. What it keeps is about the user and the window, never the
 * simulation, so it has no state to save. */
#include <tenon/calls.h>
#include <tenon/carry.h>
#include <tenon/joints.h>
#include <tenon/nearest.h>
#include <tenon/plugin.h>
#include <tenon/solver.h>
#include <tenon/system.h>
#include <tenon/wheels.h>

#include "drag.h"
#include "hud.h"
#include "picture.h"
#include "window.h"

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

typedef struct viewer {
    tn_viewer table;
    tn_system system;
    bool is_steered_by_game;
    stage on;
    tn_place follow_place;
    window screen;
    input devices;
    pilot user;
    camera lens;
    drag hand;
    uint32_t drag_button; /* SDL's mask */
    sketch page;
    overlay sheet;
    uint64_t stored_level; /* its identity; 0 for none */
    uint64_t last_tick;    /* that has run; a frame of any other follows a restore */
    bool shows_wireframe, shows_clips, shows_keys;
} viewer;

static tn_status find_subject(const viewer *self, tn_id *subject, tn_error *error)
{
    const tn_bodies *bodies = self->on.bodies;
    const char *name = self->on.settings->follow;
    *subject = name ? bodies->find(bodies, name) : pilot_first_subject(&self->on);
    if (!name || *subject) {
        return TN_OK;
    }
    tn_nearest nearest = tn_nearest_to(name);
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id));) {
        tn_nearest_consider(&nearest, tn_body_read(bodies, id).name);
    }
    return tn_fail_at(error, self->follow_place, "there is no \"%.200s\" to follow%s", name,
                      nearest.hint);
}

/* Whoever reloads after an edit wants to go on looking at the same thing. */
static void take_over(viewer *self, viewer *old)
{
    self->screen = old->screen;
    self->devices = old->devices;
    old->screen = (window){0};
    old->devices = (input){0};
    self->shows_wireframe = old->shows_wireframe;
    self->shows_clips = old->shows_clips;
    self->shows_keys = old->shows_keys;
    const char *name = tn_body_read(old->on.bodies, old->user.subject).name;
    const tn_id same = *name ? self->on.bodies->find(self->on.bodies, name) : TN_ID_NONE;
    if (same) {
        pilot_follow(&self->user, &self->on, same);
    }
    if (old->on.host->metre == self->on.host->metre) {
        self->lens.view = old->lens.view;
        self->lens.view.field_of_view = self->on.settings->field_of_view;
        camera_choose(&self->lens, &self->user, old->lens.mode);
    }
}

static tn_status open_window(const tn_viewer *table, const tn_window_request *request,
                             tn_error *error)
{
    viewer *self = table->self;
    const tn_host *game = TN_HAS(tn_window_request, request, game) ? request->game : NULL;
    if (game) {
        self->is_steered_by_game = true;
        self->on.host = game;
        self->on.bodies = tn_host_table(game, TN_BODIES);
        self->on.actors = tn_host_table(game, TN_ACTORS);
    }
    if (self->screen.handle || (request->previous && request->previous->open != open_window)) {
        return tn_fail(error, TN_BAD_INPUT, "a viewer opens once, and follows only its own kind");
    }
    tn_id subject = TN_ID_NONE;
    tn_status status = find_subject(self, &subject, error);
    if (status != TN_OK) {
        return status;
    }
    pilot_follow(&self->user, &self->on, subject);
    camera_start(&self->lens, &self->on, &self->user);
    if (request->previous) {
        take_over(self, request->previous->self);
        return TN_OK;
    }
    status = window_open(&self->screen, &self->on, request, error);
    if (status == TN_OK && !request->hidden) {
        input_start(&self->devices);
    }
    return status;
}

/* The left button drags unless it is an actor's, to throw with. */
static void follow_mouse(viewer *self, const intent *wanted)
{
    const viewpoint *view = &self->lens.view;
    const bool is_actor = self->user.kind == SUBJECT_ACTOR && self->lens.mode != CAMERA_FREE;
    const uint32_t buttons =
        SDL_BUTTON_MMASK | (is_actor && input_has_mouse() ? 0 : SDL_BUTTON_LMASK);
    if (wanted->clicked && !self->hand.body) {
        self->drag_button = wanted->clicked & buttons;
        const tn_vec3 sight = line_of_sight(view, wanted->click.right, wanted->click.up);
        if (!self->drag_button || !drag_start(&self->hand, &self->on, view->eye, sight,
                                              is_actor ? self->user.subject : TN_ID_NONE)) {
            input_take_mouse();
        }
    }
    drag_aim(&self->hand, view->eye, line_of_sight(view, wanted->aim.right, wanted->aim.up));
    if (!(wanted->mouse_buttons & self->drag_button)) {
        drag_stop(&self->hand);
    }
    /* In case a tick failed between the pull and its end. */
    drag_slacken(&self->hand, &self->on);
}

static uint32_t poll_user(const tn_viewer *table, float seconds)
{
    viewer *self = table->self;
    if (!self->screen.handle) {
        return TN_ASK_QUIT;
    }
    const intent wanted = input_poll(&self->devices, seconds, self->on.settings->sensitivity);
    if (wanted.asks & ASK_NEXT_SUBJECT) {
        pilot_follow(&self->user, &self->on, pilot_next_subject(&self->user, &self->on));
        camera_choose(&self->lens, &self->user,
                      self->lens.mode == CAMERA_CHASE ? CAMERA_CHASE : CAMERA_EYES);
    }
    if (wanted.asks & ASK_NEXT_CAMERA) {
        camera_choose(&self->lens, &self->user, (self->lens.mode + 1) % (CAMERA_FREE + 1));
    }
    self->shows_wireframe ^= (wanted.asks & ASK_WIREFRAME) != 0;
    self->shows_clips ^= (wanted.asks & ASK_CLIPS) != 0;
    self->shows_keys ^= (wanted.asks & ASK_KEYS) != 0;
    follow_mouse(self, &wanted);
    camera_listen(&self->lens, &self->on, &self->user, &wanted, seconds);
    if (self->lens.mode == CAMERA_FREE) {
        input_forget_taps(&self->devices);
    }
    pilot_listen(&self->user, &self->on, self->lens.mode == CAMERA_FREE ? &(intent){0} : &wanted);
    return wanted.asks & ASK_OF_CALLER;
}

/* False when memory runs out. */
static bool compose(viewer *self, const tn_frame *frame)
{
    renderer *painter = &self->screen.painter;
    const uint64_t level = level_identity(&self->on, self->shows_clips);
    if (level != self->stored_level) {
        sketch whole = {.host = self->on.host};
        picture_level(&whole, &self->on, self->shows_clips);
        if (!whole.out_of_memory) {
            renderer_store_level(painter, &whole);
            self->stored_level = level;
        }
        sketch_release(&whole);
    }
    /* The wireframe is of the present poses, and all else must agree with it. */
    const float fraction = self->shows_wireframe ? 1 : frame->fraction;
    camera_place(&self->lens, &self->on, &self->user, fraction);
    sketch_clear(&self->page);
    picture_objects(&self->page, &self->on,
                    &(casting){fraction, self->user.subject, self->lens.mode == CAMERA_EYES,
                               self->shows_wireframe, self->shows_clips});
    drag_picture(&self->hand, &self->on, &self->page, fraction);
    self->sheet.triangles.count = 0;
    self->sheet.out_of_memory = false;
    hud_write(&self->sheet,
              &(hud){&self->on, &self->user, &self->lens, frame, (float)painter->width,
                     (float)painter->height, self->shows_keys});
    return level == self->stored_level && !self->page.out_of_memory && !self->sheet.out_of_memory;
}

static tn_status draw(const tn_viewer *table, const tn_frame *frame, const tn_sink *png,
                      tn_error *error)
{
    viewer *self = table->self;
    if (!self->screen.handle) {
        return tn_fail(error, TN_BAD_INPUT, "the viewer has no window; open it first");
    }
    if (frame->tick != self->last_tick) {
        pilot_recall(&self->user, &self->on);
        self->last_tick = frame->tick;
    }
    const tn_status status = window_begin(&self->screen, &self->on, error);
    if (status != TN_OK) {
        return status;
    }
    if (!compose(self, frame)) {
        return tn_fail_memory(error);
    }
    renderer_draw(&self->screen.painter, &self->lens.view, &self->page, &self->sheet);
    if (png) {
        return window_write_png(&self->screen, self->on.host, png, error);
    }
    window_show(&self->screen);
    return TN_OK;
}

static void steer(const tn_viewer *table)
{
    viewer *self = table->self;
    drag_slacken(&self->hand, &self->on);
    pilot_steer(&self->user, &self->on);
    input_forget_taps(&self->devices);
    drag_pull(&self->hand, &self->on);
}

static tn_status take_part(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    (void)error;
    viewer *self = system->self;
    if (self->is_steered_by_game && tick->phase != TN_PHASE_REACTIONS) {
        return TN_OK;
    }
    if (tick->phase == TN_PHASE_INPUT) {
        pilot_steer(&self->user, &self->on);
        input_forget_taps(&self->devices);
    } else if (tick->phase == TN_PHASE_FORCES) {
        drag_pull(&self->hand, &self->on);
    } else {
        if (!self->is_steered_by_game) {
            drag_slacken(&self->hand, &self->on);
        }
        pilot_observe(&self->user, &self->on);
        self->last_tick = tick->number + 1;
    }
    return TN_OK;
}

static tn_status create(const tn_create_request *request, void **created, tn_error *error)
{
    const tn_host *host = request->host;
    viewer *self = *created = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    const viewer_settings *values = request->sections[0].values;
    self->table = (tn_viewer){sizeof(tn_viewer), 0, self, open_window, poll_user, draw, steer};
    self->system = (tn_system){
        sizeof(tn_system), TN_PHASE_INPUT | TN_PHASE_FORCES | TN_PHASE_REACTIONS, self, take_part};
    self->on = (stage){host,
                       values,
                       tn_host_table(host, TN_BODIES),
                       tn_host_table(host, TN_ACTORS),
                       tn_host_table(host, TN_QUERIES),
                       tn_host_table(host, TN_ORIGIN)};
    self->follow_place = tn_section_place(&request->sections[0], "follow");
    self->page.host = self->sheet.host = host;
    self->shows_wireframe = values->wireframe;
    self->shows_clips = values->clips;
    self->shows_keys = values->keys;
    return TN_OK;
}

static void destroy(void *created)
{
    viewer *self = created;
    const tn_host *host = self->on.host;
    input_stop(&self->devices);
    window_close(&self->screen);
    sketch_release(&self->page);
    ARRAY_RELEASE(host, &self->sheet.triangles);
    host->release(host, self);
}

static const void *find_table(void *created, const char *interface)
{
    const viewer *self = created;
    return strcmp(interface, TN_VIEWER) == 0   ? &self->table
           : strcmp(interface, TN_SYSTEM) == 0 ? (const void *)&self->system
                                               : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    /* It has no calls to record: see tn_window_request.game. */
    static const tn_interface described = {.name = TN_VIEWER};
    static const char *const offers[] = {TN_SYSTEM, TN_VIEWER, NULL};
    static const tn_need needs[] = {{.interface = TN_BODIES},
                                    {.interface = TN_ACTORS},
                                    {.interface = TN_QUERIES},
                                    {.interface = TN_ORIGIN},
                                    {.interface = TN_CARRY, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_JOINTS, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_SOLVER, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_VEHICLES, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_WHEELS, .flags = TN_NEED_OPTIONAL}};
    static const tn_section_kind section = {.name = "viewer",
                                            .help = "the window of `tenon play`",
                                            .settings = settings,
                                            .setting_count = TN_COUNT(settings),
                                            .values_size = sizeof(viewer_settings)};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "viewer",
                                     .version = TENON_VERSION,
                                     .help = "a window to watch and steer the simulation in",
                                     .offers = offers,
                                     .needs = needs,
                                     .section_kinds = &section,
                                     .need_count = TN_COUNT(needs),
                                     .section_kind_count = 1,
                                     .interfaces = &described,
                                     .interface_count = 1,
                                     .create = create,
                                     .destroy = destroy,
                                     .table = find_table};
    return &plugin;
}
