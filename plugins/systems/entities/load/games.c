#include "load.h"

const game_rules *rules_of(uint32_t game)
{
    /* clang-format off */
    static const game_rules rules[] = {
        [TN_GAME_QUAKE] = {
            .name = "Quake", .door_speed = 100, .door_wait = 3, .door_lip = 8, .button_wait = 1,
            .lift_speed = 150, .lift_wait = 3, .lift_inset = 25, .trigger_wait = 0.2f,
            .hurt_interval = 1, .arrival_height = 3, .arrival_speed = 300, .start_delay = 0.2f,
            .lava = {10, 0.2f}, .slime = {4, 1}},
        [TN_GAME_QUAKE2] = {
            .name = "Quake II", .padding = 1, .door_speed = 100, .door_wait = 3, .door_lip = 8,
            .button_wait = 3, .lift_speed = 200, .lift_wait = 3, .lift_inset = 25,
            .trigger_wait = 0.2f, .hurt_interval = 0.1f, .arrival_height = -14,
            .start_delay = 0.2f, .lava = {3, 0.1f}, .slime = {1, 0.1f}},
        [TN_GAME_QUAKE3] = {
            .name = "Quake III", .padding = 1, .door_speed = 400, .door_wait = 2, .door_lip = 8,
            .button_wait = 1, .lift_speed = 200, .lift_wait = 1, .lift_inset = 33,
            .trigger_wait = 0.5f, .hurt_interval = 0.1f, .arrival_height = -23,
            .arrival_speed = 400, .start_delay = 0.3f, .lava = {30, 0.7f}, .slime = {10, 0.7f}},
        [TN_GAME_SOURCE] = {
            .name = "Source", .door_speed = 100, .door_wait = 4, .button_wait = 3,
            .lift_speed = 150, .lift_wait = 3, .lift_inset = 25, .trigger_wait = 0.2f,
            .hurt_interval = 0.5f, .start_delay = 0.2f},
    };
    /* clang-format on */
    return &rules[game];
}
