/* A server and two clients in one process, with delay and loss between them. The server sends
 * deltas, catches up commands that come late, and judges shots by what the shooter saw. Each client
 * moves its own player at once, and starts again from each state that arrives.
 *
 *     cc predict.c $(pkg-config --cflags --libs tenon) -o predict */
#include <stdio.h>
#include <tenon/bodies.h>
#include <tenon/netcode.h>
#include <tenon/queries.h>
#include <tenon/tenon.h>

enum {
    DELAY = 6, /* ticks, each way */
    TICKS = 240,
    SHOT = 100, /* the command with which each fires at the other */
    BLAST = 150 /* the tick in which the server does something that no client can foresee */
};

static const char level[] = "[simulation]\nunits = inch\nrate = 64\n[scene]\ngravity = 0 0 -800\n"
                            "[modules]\nworld = boxes\nmover = source\nsolver = rigid-prop\n"
                            "[block floor]\nmin = -2000 -2000 -16\nmax = 2000 2000 0\n"
                            "[body crate]\nbox = 32 32 32\nposition = 0 -900 300\n"
                            "[actor ann]\n[actor bob]\nposition = 0 600 0\n";

/* A client repeats every command that the server may lack, so a lost packet only makes them late.
 */
typedef struct to_server {
    int command_count; /* 0 in a packet that was lost */
    uint32_t frame;    /* the last that it has applied */
} to_server;

typedef struct to_client {
    int commands_run;
    uint32_t size; /* 0 in a packet that was lost */
    uint8_t delta[4096];
} to_client;

typedef struct player {
    const char *name, *rival;
    /* The wires: what is sent in a tick is read DELAY ticks later. */
    to_server up[DELAY];
    to_client down[DELAY];
    tn_command commands[TICKS];
    uint32_t frame_at_shot;
    tn_vec3 aim;
    /* The server's side. */
    int commands_run;
    uint32_t acknowledged;
    /* The client's. */
    tn_sim *sim;
    tn_actor_state shown;
} player;

static int is_lost(int tick)
{
    return tick % 11 == 3 || tick % 11 == 4;
}

static void append(const tn_sink *sink, const void *bytes, uint64_t count)
{
    to_client *packet = sink->self;
    if (count <= sizeof packet->delta - packet->size) {
        memcpy(packet->delta + packet->size, bytes, count);
        packet->size += (uint32_t)count;
    }
}

static tn_id id_of(const tn_sim *sim, const char *name)
{
    const tn_bodies *bodies = tn_sim_table(sim, TN_BODIES);
    return bodies->find(bodies, name);
}

static void judge_shot(const tn_sim *server, const player *who)
{
    const tn_netcode *net = tn_sim_table(server, TN_NETCODE);
    const tn_id shooter = id_of(server, who->name);
    const tn_actor_state state = tn_actor_read(tn_sim_table(server, TN_ACTORS), shooter);
    tn_trace_request ray =
        tn_trace_between(tn_hull_ray(), tn_actor_eye(&state), who->aim, TN_MASK_SOLID);
    ray.filter.ignore = &shooter;
    ray.filter.ignore_count = 1;
    tn_trace_hit then, now;
    (void)net->trace_past(net, who->frame_at_shot, 0, &ray, &then);
    (void)net->trace_past(net, net->latest(net, NULL), 0, &ray, &now);
    printf("%s %s %s in the past, and %s in the present\n", who->name,
           then.object == id_of(server, who->rival) ? "hits" : "misses", who->rival,
           now.object == id_of(server, who->rival) ? "hits" : "misses");
}

/* The last command is the tick's own, and those before it are caught up. */
static tn_status take_commands(tn_sim *server, player *who, to_server packet, tn_error *error)
{
    const tn_netcode *net = tn_sim_table(server, TN_NETCODE);
    const tn_actors *actors = tn_sim_table(server, TN_ACTORS);
    const tn_id id = id_of(server, who->name);
    tn_status status = TN_OK;
    who->acknowledged = packet.command_count ? packet.frame : who->acknowledged;
    for (; who->commands_run < packet.command_count && status == TN_OK; who->commands_run++) {
        if (who->commands_run == SHOT) {
            judge_shot(server, who);
        }
        const tn_command *command = &who->commands[who->commands_run];
        if (who->commands_run + 1 < packet.command_count) {
            status = net->catch_up(net, id, command, error);
        } else {
            actors->set_command(actors, id, command);
        }
    }
    return status;
}

/* An actor whose packet is lost goes on with its last command, which stands in for the next. */
static tn_status run_server(tn_sim *server, player *players, int tick, tn_error *error)
{
    const tn_netcode *net = tn_sim_table(server, TN_NETCODE);
    tn_status status = TN_OK;
    for (player *who = players; who != players + 2 && status == TN_OK; who++) {
        const int before = who->commands_run;
        status = take_commands(server, who, who->up[tick % DELAY], error);
        who->commands_run += before > 0 && who->commands_run == before && before != SHOT;
    }
    if (tick == BLAST) {
        tn_body_kick(tn_sim_table(server, TN_BODIES), id_of(server, "ann"), tn_vec(0, -300, 0));
    }
    status = status == TN_OK ? tn_sim_tick(server, error) : status;
    return status == TN_OK ? net->capture(net, 0, NULL, error) : status;
}

static tn_status send_delta(const tn_sim *server, player *who, int tick, tn_error *error)
{
    const tn_netcode *net = tn_sim_table(server, TN_NETCODE);
    to_client *packet = &who->down[tick % DELAY];
    packet->commands_run = who->commands_run;
    packet->size = 0;
    const tn_sink sink = {sizeof sink, 0, packet, append};
    return is_lost(tick) ? TN_OK : net->write_delta(net, who->acknowledged, &sink, error);
}

/* The client's scene is never ticked, so it raises no events. */
static tn_status run_client(player *who, int tick, tn_error *error)
{
    const tn_netcode *net = tn_sim_table(who->sim, TN_NETCODE);
    const tn_actors *actors = tn_sim_table(who->sim, TN_ACTORS);
    const tn_id id = id_of(who->sim, who->name);
    const to_client *packet = &who->down[tick % DELAY];
    const tn_status status =
        packet->size ? net->apply_delta(net, packet->delta, packet->size, error) : TN_OK;
    if (packet->size && packet->commands_run > 0) {
        const tn_actor_state corrected = tn_actor_predict(actors, id, tn_actor_read(actors, id),
                                                          &who->commands[packet->commands_run],
                                                          (uint32_t)(tick - packet->commands_run));
        const float miss = tn_length(tn_sub(corrected.mover.position, who->shown.mover.position));
        if (miss > 0) {
            printf("tick %d: the server corrects %s by %.1f in\n", tick, who->name, (double)miss);
        }
        who->shown = corrected;
    }
    if (tick == SHOT) {
        const tn_actor_state rival = tn_actor_read(actors, id_of(who->sim, who->rival));
        who->aim = tn_actor_eye(&rival);
        who->frame_at_shot = net->latest(net, NULL);
    }
    /* Only a new command makes a sound. */
    tn_actor_result result;
    who->commands[tick] =
        (tn_command){.forward = 1, .buttons = tick % 110 == 21 ? TN_BUTTON_JUMP : 0};
    actors->step(actors, id, &who->commands[tick], &who->shown, &result);
    if (result.move.flags & TN_MOVE_JUMPED) {
        printf("tick %d: %s jumps\n", tick, who->name);
    }
    return status;
}

/* A body of its own comes first, so none of its ids is the server's. */
static tn_status open_client(player *who, tn_error *error)
{
    char text[1024];
    (void)snprintf(text, sizeof text, "[body litter]\nposition = -900 0 30\n%s", level);
    const tn_status status = tn_sim_open_text(text, "predict.c", NULL, &who->sim, error);
    if (status == TN_OK) {
        who->shown = tn_actor_read(tn_sim_table(who->sim, TN_ACTORS), id_of(who->sim, who->name));
    }
    return status;
}

static tn_status run_tick(tn_sim *server, player *players, int tick, tn_error *error)
{
    tn_status status = run_server(server, players, tick, error);
    for (player *who = players; who != players + 2 && status == TN_OK; who++) {
        const tn_netcode *net = tn_sim_table(who->sim, TN_NETCODE);
        status = run_client(who, tick, error);
        who->up[tick % DELAY] = (to_server){is_lost(tick) ? 0 : tick + 1, net->latest(net, NULL)};
        status = status == TN_OK ? send_delta(server, who, tick, error) : status;
    }
    return status;
}

int main(void)
{
    static player players[2] = {{.name = "ann", .rival = "bob"}, {.name = "bob", .rival = "ann"}};
    tn_sim *server = NULL;
    tn_error error;
    tn_status status = tn_sim_open_text(level, "predict.c", NULL, &server, &error);
    for (int i = 0; i < 2 && status == TN_OK; i++) {
        status = open_client(&players[i], &error);
    }
    for (int tick = 0; tick < TICKS && status == TN_OK; tick++) {
        status = run_tick(server, players, tick, &error);
    }
    if (status != TN_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    tn_sim_close(players[0].sim);
    tn_sim_close(players[1].sim);
    tn_sim_close(server);
    return status != TN_OK;
}
