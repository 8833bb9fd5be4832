#include "frames.h"

#include <tenon/nearest.h>

#include "hud.h"
#include "picture.h"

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

tn_viewer viewer_table(viewer *self)
{
    return (tn_viewer){sizeof(tn_viewer), 0, self, open_window, poll_user, draw, steer};
}

tn_system viewer_system(viewer *self)
{
    return (tn_system){sizeof(tn_system), TN_PHASE_INPUT | TN_PHASE_FORCES | TN_PHASE_REACTIONS,
                       self, take_part};
}
