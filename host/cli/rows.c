#include "rows.h"

#include <inttypes.h>
#include <tenon/vehicles.h>

/* Nine digits tell any two floats apart. */
#define EXACT "%.9g"

/* RFC 4180, with an apostrophe before what a spreadsheet would take for a formula. */
static void write_csv_text(FILE *to, const char *text)
{
    const bool like_formula = strspn(text + strspn(text, " "), "=+-@\t\r") > 0;
    if (!like_formula && !strpbrk(text, ",;\"\t\r\n")) {
        (void)fputs(text, to);
        return;
    }
    (void)fputs(like_formula ? "\"'" : "\"", to);
    for (; *text; text++) {
        if (*text == '"') {
            (void)fputc('"', to);
        }
        (void)fputc(*text, to);
    }
    (void)fputc('"', to);
}

void write_json_text(FILE *to, const char *text)
{
    (void)fputc('"', to);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ') {
            (void)fprintf(to, "\\u%04x", (unsigned)*text);
            continue;
        }
        if (*text == '"' || *text == '\\') {
            (void)fputc('\\', to);
        }
        (void)fputc(*text, to);
    }
    (void)fputc('"', to);
}

/* An object that has no name goes by its slot. */
static void write_name(FILE *to, const tn_object *object, void (*write_text)(FILE *, const char *))
{
    char slot[16];
    (void)snprintf(slot, sizeof slot, "#%u", tn_id_slot(object->id));
    write_text(to, *object->name || object->id == TN_ID_NONE ? object->name : slot);
}

const char *state_word(const session *state, const tn_object *object)
{
    if (object->kind == TN_BODY_ACTOR) {
        return state->actors->mode_name(state->actors, object->id);
    }
    return object->flags & TN_OBJECT_ASLEEP ? "asleep" : "awake";
}

static tn_id ground_under(const session *state, const tn_object *object)
{
    tn_vehicle vehicle;
    return tn_vehicle_find(state->host, object->id, &vehicle) && vehicle.ground ? vehicle.ground
                                                                                : object->ground;
}

void write_csv_header(FILE *to)
{
    (void)fputs("tick,name,x,y,z,vx,vy,vz,qx,qy,qz,qw,ground,state\n", to);
}

void write_csv_rows(FILE *to, const session *state)
{
    const tn_bodies *bodies = state->bodies;
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id));) {
        const tn_object object = tn_body_read(bodies, id);
        if (object.kind == TN_BODY_FIXED || object.kind == TN_BODY_SENSOR) {
            continue;
        }
        const tn_vec3 at = object.pose.position;
        const tn_vec3 velocity = object.velocity;
        const tn_quat turn = object.pose.rotation;
        const float numbers[] = {at.x,       at.y,   at.z,   velocity.x, velocity.y,
                                 velocity.z, turn.x, turn.y, turn.z,     turn.w};
        (void)fprintf(to, "%" PRIu64 ",", tn_sim_ticks(state->sim));
        write_name(to, &object, write_csv_text);
        for (uint32_t i = 0; i < TN_COUNT(numbers); i++) {
            (void)fprintf(to, "," EXACT, numbers[i]);
        }
        (void)fprintf(to, ",%d,", ground_under(state, &object) != TN_ID_NONE);
        write_csv_text(to, state_word(state, &object));
        (void)fputc('\n', to);
    }
}

static void write_event_details(FILE *to, const tn_event *event)
{
    if (isfinite(event->speed)) {
        (void)fprintf(to, ",\"speed\":" EXACT, event->speed);
    }
    const bool has_normal = tn_length(event->normal) > 0 && tn_vec_finite(event->normal);
    if (tn_vec_finite(event->point) && (has_normal || tn_length(event->point) > 0)) {
        (void)fprintf(to, ",\"point\":[" EXACT "," EXACT "," EXACT "]", event->point.x,
                      event->point.y, event->point.z);
    }
    if (has_normal) {
        (void)fprintf(to, ",\"normal\":[" EXACT "," EXACT "," EXACT "]", event->normal.x,
                      event->normal.y, event->normal.z);
    }
    if (event->detail && (event->text || isfinite(event->number))) {
        (void)fputc(',', to);
        write_json_text(to, event->detail);
        (void)fputc(':', to);
        if (event->text) {
            write_json_text(to, event->text);
        } else {
            (void)fprintf(to, EXACT, event->number);
        }
    }
}

static void write_impact(FILE *to, const session *state, const tn_event *event)
{
    const tn_events *events = state->events;
    tn_impact impact;
    if (!TN_HAS(tn_events, events, impact) || !events->impact ||
        !events->impact(events, event, &impact)) {
        return;
    }
    if (isfinite(impact.impulse)) {
        (void)fprintf(to, ",\"impulse\":" EXACT, impact.impulse / state->host->metre);
    }
    for (uint32_t side = 0; side < 2; side++) {
        (void)fprintf(to, ",\"material_%c\":", "ab"[side]);
        write_json_text(to, impact.materials[side]);
    }
    (void)fprintf(to, ",\"shape_a\":%u,\"shape_b\":%u", impact.shapes[0], impact.shapes[1]);
}

void write_event_lines(FILE *to, const session *state)
{
    uint32_t count = 0;
    const tn_event *events = state->events->list(state->events, &count);
    for (uint32_t i = 0; i < count; i++) {
        const tn_object a = tn_body_read(state->bodies, events[i].a);
        const tn_object b = tn_body_read(state->bodies, events[i].b);
        (void)fprintf(to, "{\"tick\":%" PRIu64 ",\"event\":", events[i].tick);
        write_json_text(to, events[i].name);
        (void)fputs(",\"a\":", to);
        write_name(to, &a, write_json_text);
        (void)fputs(",\"b\":", to);
        write_name(to, &b, write_json_text);
        write_event_details(to, &events[i]);
        write_impact(to, state, &events[i]);
        (void)fputs("}\n", to);
    }
}
