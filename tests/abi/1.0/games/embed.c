/* Tenon inside a game, with no ini file: drops a crate and reports when it lands.
 *
 *     cc embed.c $(pkg-config --cflags --libs tenon) -o embed */
#include <stdio.h>
#include <tenon/bodies.h>
#include <tenon/events.h>
#include <tenon/tenon.h>

static const char ini[] = "[modules]\nworld = boxes\nsolver = rigid-prop\n"
                          "[scene]\ngravity = 0 0 -9.81\n"
                          "[block floor]\nmin = -10 -10 -1\nmax = 10 10 0\n";

int main(void)
{
    tn_sim *sim = NULL;
    tn_error error;
    if (tn_sim_open_text(ini, "embed.c", NULL, &sim, &error) != TN_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const tn_bodies *bodies = tn_sim_table(sim, TN_BODIES);
    const tn_events *events = tn_sim_table(sim, TN_EVENTS);

    const tn_shape cube = tn_shape_box(1, 1, 1);
    tn_body body = tn_body_default();
    body.shapes = &cube;
    body.shape_count = 1;
    body.pose.position = tn_vec(0, 0, 5.5f);
    tn_id crate = TN_ID_NONE;
    tn_status status = bodies->add(bodies, &body, &crate, &error);

    /* A game passes the time that its frame took. */
    for (int frame = 0; frame < 90 && status == TN_OK; frame++) {
        status = tn_sim_advance(sim, 1.0 / 30, NULL, &error);
        const tn_event *impact = tn_event_find(events, TN_EVENT_COLLISION_STARTED, crate);
        if (impact) {
            printf("frame %d: the crate hits the floor at %.0f m/s\n", frame, impact->speed);
        }
    }
    if (status == TN_OK) {
        printf("it rests at z = %.2f m\n", tn_body_position(bodies, crate).z);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    tn_sim_close(sim);
    return status != TN_OK;
}
