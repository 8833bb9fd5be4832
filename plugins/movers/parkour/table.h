/* The whole of parkour at a glance. Each tick, the first row that is wanted and may follow the last
 * move begins. Their numbers are in settings.c.
 *
 * Each Y or N is the default of a switch named ROW_after_COLUMN; _ cannot happen. A ladder and deep
 * water have no switches: they take hold after any move but a ledge grab.
 *
 * Falling and gliding do not count as the last move, or either would clear the way for anything: a
 * flight stays "after bullet_jump" until it lands or makes another move. The aim_glide column is
 * a further condition while gliding. For the coyote time after leaving ground or a wall, both that
 * column and airborne's apply. */
#ifndef PARKOUR_TABLE_H
#define PARKOUR_TABLE_H

/* clang-format off */
/*                                                         may follow:  swimming -------------.
 *                                                                     aim_glide -----------. |
 *                                                                      wall_hop ---------. | |
 *                                                                      wall_run -------. | | |
 *                                                                   double_jump -----. | | | |
 *                                                                   bullet_jump ---. | | | | |
 *                                                                      airborne -. | | | | | |
 *                                                                       slide -. | | | | | | |
 *                                                                  grounded -. | | | | | | | |
 *      move         wanted when    entry impulse effect        over when     | | | | | | | | | */
#define PARKOUR_MOVES(ROW) \
    ROW(ladder,      takes_ladder,  lift_off,     climb_ladder, ladder_over,  _,_,_,_,_,_,_,_,_) \
    ROW(swimming,    takes_water,   lift_off,     swim,         swim_over,    _,_,_,_,_,_,_,_,_) \
    ROW(slide,       ducks_running, boost,        coast,        slide_over,   Y,_,_,_,_,_,_,_,_) \
    ROW(ledge_grab,  reaches_ledge, nothing,      hold_ledge,   ledge_over,   _,_,Y,Y,Y,Y,Y,Y,Y) \
    ROW(wall_hop,    jumps_at_wall, hop_off,      drift,        hop_over,     _,_,Y,Y,Y,Y,Y,Y,_) \
    ROW(bullet_jump, jumps_low,     launch,       soar,         launch_over,  N,Y,N,N,N,_,N,Y,_) \
    ROW(jump,        jumps,         spring,       fly,          always,       Y,Y,_,_,_,_,_,_,Y) \
    ROW(double_jump, jumps_in_air,  spring_again, fly,          past_peak,    _,_,Y,N,N,N,Y,Y,_) \
    ROW(wall_run,    seeks_wall,    catch_wall,   run_wall,     wall_over,    _,_,Y,Y,Y,_,Y,Y,_) \
    ROW(aim_glide,   aims,          catch_air,    glide,        glide_over,   _,_,Y,Y,Y,N,Y,_,_) \
    ROW(grounded,    never,         nothing,      run,          never,        _,_,_,_,_,_,_,_,_) \
    ROW(airborne,    never,         nothing,      fly,          never,        _,_,_,_,_,_,_,_,_)

/* The moves that an actor's state names; the rest show as airborne. Snapshots store the numbers of
 * modes and of moves, so new ones go at the end. */
#define PARKOUR_MODES(MODE) \
    MODE(grounded) MODE(airborne) MODE(slide) MODE(bullet_jump) MODE(aim_glide) MODE(wall_run) \
    MODE(double_jump) MODE(ledge_grab) MODE(swimming) MODE(ladder)
/* clang-format on */

typedef enum move_name {
    MOVE_grounded,
    MOVE_airborne,
    MOVE_slide,
    MOVE_bullet_jump,
    MOVE_aim_glide,
    MOVE_wall_run,
    MOVE_double_jump,
    MOVE_wall_hop,
    MOVE_jump,
    MOVE_ledge_grab,
    MOVE_swimming,
    MOVE_ladder,
    MOVE_COUNT
} move_name;

#define MODE_NUMBER(name) MODE_##name,

enum {
    PARKOUR_MODES(MODE_NUMBER) MODE_COUNT
};

#endif
