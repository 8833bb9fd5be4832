/* Our person, facing +x with the left side toward +y. Heights of joints follow Drillis and Contini
 * (1966), and shares of the mass follow Dempster (1955), both as Winter's "Biomechanics and Motor
 * Control of Human Movement" tabulates them.
 *
 * A cone is round and a joint's range is not centred on the rest pose, so each cone leans the way
 * that the joint goes furthest. The knees are a little bent, so that a limp person who stands
 * upright does not balance. */
#include "ragdoll.h"

#define MASS 75.0f

/* In metres, shares of the mass, degrees and newton metres. A right limb mirrors the row before. */
/* clang-format off */
static const tn_bone trunk_and_left[TN_PERSON_BONES] = {
    [TN_PERSON_PELVIS] = {
        "pelvis", .ends = {{0, -0.06f, 0.98f}, {0, 0.06f, 0.98f}}, .radius = 0.11f, .mass = 0.142f,
        .anchor = {0, 0, 0.98f}},
    [TN_PERSON_ABDOMEN] = {
        "abdomen", TN_PERSON_PELVIS, TN_BONE_BALL, {{0, -0.05f, 1.16f}, {0, 0.05f, 1.16f}}, 0.105f, 0.139f,
        .anchor = {0, 0, 1.07f}, .axis = {0, 0, 1}, .least = -15, .most = 15,
        .cone_axis = {0.22f, 0, 1}, .cone = 27, .friction = 4, .muscle = 200},
    [TN_PERSON_CHEST] = {
        "chest", TN_PERSON_ABDOMEN, TN_BONE_BALL, {{0, -0.055f, 1.37f}, {0, 0.055f, 1.37f}}, 0.125f, 0.216f,
        .anchor = {0, 0, 1.26f}, .axis = {0, 0, 1}, .least = -25, .most = 25,
        .cone_axis = {0.18f, 0, 1}, .cone = 22, .friction = 4, .muscle = 200},
    [TN_PERSON_HEAD] = {
        "head", TN_PERSON_CHEST, TN_BONE_BALL, {{0.01f, 0, 1.63f}, {0.01f, 0, 1.705f}}, 0.095f, 0.081f,
        .anchor = {0, 0, 1.53f}, .axis = {0, 0, 1}, .least = -70, .most = 70,
        .cone_axis = {0.09f, 0, 1}, .cone = 45, .friction = 1, .muscle = 30},
    [TN_PERSON_UPPER_ARM] = {
        "left_upper_arm", TN_PERSON_CHEST, TN_BONE_BALL, {{0, 0.23f, 1.43f}, {0, 0.23f, 1.17f}}, 0.045f, 0.028f,
        .anchor = {0, 0.21f, 1.44f}, .axis = {0, 0, -1}, .least = -60, .most = 60,
        .cone_axis = {0.5f, 0.75f, -0.45f}, .cone = 88, .friction = 1, .muscle = 70},
    [TN_PERSON_FOREARM] = {
        "left_forearm", TN_PERSON_UPPER_ARM, TN_BONE_HINGE, {{0, 0.23f, 1.1f}, {0, 0.23f, 0.78f}}, 0.04f, 0.022f,
        .anchor = {0, 0.23f, 1.134f}, .axis = {0, -1, 0}, .least = 0, .most = 145,
        .friction = 0.5f, .muscle = 60},
    [TN_PERSON_THIGH] = {
        "left_thigh", TN_PERSON_PELVIS, TN_BONE_BALL, {{0.005f, 0.095f, 0.87f}, {0.025f, 0.095f, 0.57f}}, 0.075f, 0.1f,
        .anchor = {0, 0.095f, 0.954f}, .axis = {0, 0, -1}, .least = -35, .most = 35,
        .cone_axis = {1, 0.25f, -1}, .cone = 63, .friction = 3, .muscle = 200},
    [TN_PERSON_SHIN] = {
        "left_shin", TN_PERSON_THIGH, TN_BONE_HINGE, {{0.027f, 0.095f, 0.47f}, {0.004f, 0.095f, 0.125f}}, 0.055f, 0.0465f,
        .anchor = {0.03f, 0.095f, 0.513f}, .axis = {0, 1, 0}, .least = -4, .most = 130,
        .friction = 1.5f, .muscle = 200},
    [TN_PERSON_FOOT] = {
        "left_foot", TN_PERSON_SHIN, TN_BONE_HINGE, {{-0.03f, 0.095f, 0.04f}, {0.16f, 0.095f, 0.04f}}, 0.04f, 0.0145f,
        .anchor = {0, 0.095f, 0.07f}, .axis = {0, 1, 0}, .least = -25, .most = 45,
        .friction = 0.5f, .muscle = 120},
};
/* clang-format on */

/* The same turn means the same movement on either side: hinges lie along y, and twists are even. */
static tn_bone mirrored(const tn_bone *left)
{
    tn_bone right = *left;
    (void)snprintf(right.name, sizeof right.name, "right%.26s", left->name + strlen("left"));
    right.parent += left->parent >= TN_PERSON_UPPER_ARM;
    right.ends[0].y *= -1;
    right.ends[1].y *= -1;
    right.anchor.y *= -1;
    right.cone_axis.y *= -1;
    return right;
}

void write_person(const tn_host *host, tn_bone bones[TN_PERSON_BONES])
{
    for (uint32_t i = 0; i < TN_PERSON_BONES; i++) {
        const bool is_right = i > TN_PERSON_UPPER_ARM && i % 2;
        tn_bone bone = is_right ? mirrored(&trunk_and_left[i - 1]) : trunk_and_left[i];
        bone.mass *= MASS;
        bone.least *= TN_RADIANS_PER_DEGREE;
        bone.most *= TN_RADIANS_PER_DEGREE;
        bone.cone *= TN_RADIANS_PER_DEGREE;
        /* A torque has two lengths in it, and scaling sees to one. */
        bone.friction *= host->metre;
        bone.muscle *= host->metre;
        bones[i] = scale_bone(bone, host->metre, 1);
    }
}
