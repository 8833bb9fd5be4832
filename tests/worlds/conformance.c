/* The trace contract, in one room that is built in every way, in both units, for every hull. */
#include "common/site.h"

/* In inches: rounding, for coordinates of a few hundred. */
#define ROUNDING 1e-4

#ifdef HAS_GLTF
#define LAST_KIND AS_GLTF
#else
#define LAST_KIND AS_CHUNK
#endif

#define WALL 128
#define STEP 16
#define CEILING 160

enum {
    RAY,
    BOX,
    SPHERE,
    CAPSULE
};

/* The floor is four tiles that meet at the origin, and the east wall two halves. */
static const site_block room[] = {
    {{-144, -144, -16}, {0, 0, 0}, "floor", 0},
    {{0, -144, -16}, {144, 0, 0}, "floor", 0},
    {{-144, 0, -16}, {0, 144, 0}, "floor", 0},
    {{0, 0, -16}, {144, 144, 0}, "floor", 0},
    {{WALL, -144, 0}, {144, 0, CEILING}, "wall", 0},
    {{WALL, 0, 0}, {144, 144, CEILING}, "wall", 0},
    {{-144, -144, CEILING}, {144, 144, 176}, "ceiling", 0},
    {{-144, 64, 0}, {-64, 144, STEP}, "step", 0},
    {{-144, -144, 0}, {144, -WALL, CEILING}, "clip", TN_CONTENTS_PLAYER_CLIP},
    {{32, -100, 0}, {96, -40, 40}, "pool", TN_CONTENTS_WATER},
};

typedef void (*room_check)(const site *place, tn_hull hull, int kind);

static void in_every_room(room_check check)
{
    for (site_kind kind = AS_BRUSHES; kind <= LAST_KIND; kind++) {
        for (int metric = 0; metric < 2; metric++) {
            site *place = site_open(kind, metric ? METRES : INCHES, tn_pose_at(tn_vec(0, 0, 0)),
                                    room, TN_COUNT(room));
            for (int hull = 0; hull < HULL_KINDS; hull++) {
                check(place, site_hull(place, hull), hull);
            }
            site_close(place);
        }
    }
}

static bool is_mesh(const site *place)
{
    return place->kind == AS_TRIANGLES || place->kind == AS_POSED_TRIANGLES ||
           place->kind == AS_HEIGHT_FIELDS;
}

/* Takes and gives inches. */
static tn_trace_hit trace(const site *place, tn_hull hull, tn_vec3 start, tn_vec3 end)
{
    tn_trace_hit hit =
        site_trace(place, hull, tn_scale(start, place->inch), tn_scale(end, place->inch));
    assert_true(hit.flags || !site_trace(place, hull, hit.position, hit.position).flags);
    hit.position = tn_scale(hit.position, 1 / place->inch);
    return hit;
}

static void assert_miss(const site *place, tn_hull hull, tn_vec3 start, tn_vec3 end)
{
    const tn_trace_hit hit = trace(place, hull, start, end);
    assert_near(hit.fraction, 1, 0);
    assert_int_equal(hit.flags, 0);
    assert_vec_near(hit.position, end, ROUNDING);
    assert_vec_near(hit.normal, tn_vec(0, 0, 0), 0);
    assert_true(hit.object == TN_ID_NONE && hit.contents == 0 && hit.material[0] == 0);
}

static void assert_surface(const site *place, tn_trace_hit hit, tn_vec3 normal,
                           const char *material)
{
    assert_vec_near(hit.normal, normal, 0);
    assert_int_equal(hit.flags, 0);
    if (place->world) {
        assert_string_equal(hit.material, material);
        assert_true(hit.object == TN_ID_WORLD);
        assert_int_equal(hit.contents & ~TN_MASK_TRACK,
                         strcmp(material, "clip") == 0 && place->kind != AS_GLTF
                             ? TN_CONTENTS_PLAYER_CLIP
                             : TN_CONTENTS_SOLID);
    }
}

static void stop_short(const site *place, tn_hull hull, int kind)
{
    const float width = hull.bounds.max.x / place->inch;
    tn_trace_hit hit = trace(place, hull, tn_vec(-20, 5, 50), tn_vec(60, -35, -50));
    assert_surface(place, hit, tn_vec(0, 0, 1), "floor");
    assert_near(hit.position.z, SKIN, ROUNDING);
    assert_near(hit.fraction, (50 - SKIN) / 100, 1e-6);

    hit = trace(place, hull, tn_vec(0, 0, 50), tn_vec(0, 0, -50));
    assert_surface(place, hit, tn_vec(0, 0, 1), "floor");

    hit = trace(place, hull, tn_vec(0, 0, 10), tn_vec(500, 0, 10));
    assert_surface(place, hit, tn_vec(-1, 0, 0), "wall");
    assert_near(hit.position.x, WALL - width - SKIN, ROUNDING);

    hit = trace(place, hull, tn_vec(5, 9, 10), tn_vec(5, 9, 500));
    assert_surface(place, hit, tn_vec(0, 0, -1), "ceiling");
    assert_near(hit.position.z, CEILING - hull.bounds.max.z / place->inch - SKIN, ROUNDING);

    /* Through the water, which the mask leaves out. */
    hit = trace(place, hull, tn_vec(64, 0, 10), tn_vec(64, -500, 10));
    assert_surface(place, hit, tn_vec(0, 1, 0), "clip");
    assert_near(hit.position.y, -WALL + width + SKIN, ROUNDING);

    /* A move that would end within the skin stops short too. */
    hit = trace(place, hull, tn_vec(40, 40, 1), tn_vec(40, 40, SKIN / 2));
    assert_near(hit.position.z, SKIN, ROUNDING);
}

static void a_trace_stops_a_skin_short_and_names_the_surface(void **state)
{
    in_every_room(stop_short);
}

static void touch(const site *place, tn_hull hull, int kind)
{
    assert_miss(place, hull, tn_vec(0, 0, 0), tn_vec(0, 0, 0));
    assert_miss(place, hull, tn_vec(-40, -30, 0), tn_vec(50, 35, 0));
    assert_miss(place, hull, tn_vec(0, -60, 0), tn_vec(0, 60, 0));
    assert_miss(place, hull, tn_vec(-40, -30, 0), tn_vec(50, 35, 0.1f));
    if (kind != RAY) {
        assert_miss(place, hull, tn_vec(WALL - 16, -60, 0), tn_vec(WALL - 16, 60, 0));
    }
    const tn_trace_hit hit = trace(place, hull, tn_vec(-17, 30, 0), tn_vec(20, 30, -1));
    assert_surface(place, hit, tn_vec(0, 0, 1), "floor");
    assert_near(hit.fraction, 0, 0);
    assert_vec_near(hit.position, tn_vec(-17, 30, 0), ROUNDING);
}

static void a_hull_that_touches_can_slide_and_leave_but_not_enter(void **state)
{
    in_every_room(touch);
}

static void start_inside(const site *place, tn_hull hull, int kind)
{
    const uint32_t inside = kind == RAY && is_mesh(place) ? 0 : TN_TRACE_START_SOLID;
    tn_trace_hit hit = trace(place, hull, tn_vec(40, 40, -2), tn_vec(40, 40, 500));
    assert_int_equal(hit.flags, inside);
    assert_vec_near(hit.normal, tn_vec(0, 0, -1), 0);
    if (inside) {
        hit = trace(place, hull, tn_vec(90, 40, -2), tn_vec(92, 40, -3));
        assert_int_equal(hit.flags, TN_TRACE_START_SOLID | TN_TRACE_ALL_SOLID);
        assert_near(hit.fraction, 0, 0);
        assert_vec_near(hit.normal, tn_vec(0, 0, 0), 0);
        assert_vec_near(hit.position, tn_vec(90, 40, -2), ROUNDING);
    }
}

static void a_solid_start_is_flagged_and_goes_on_to_the_next_piece(void **state)
{
    in_every_room(start_inside);
}

static void drop_on_the_step(const site *place, tn_hull hull, int kind)
{
    /* The centre is 9.6 beyond an edge, and then (6.4, 7.2) beyond a corner. For a radius of 16 the
     * first has a normal of (0.6, 0, 0.8). */
    static const tn_vec3 beyond[] = {{9.6f, 0, 0}, {6.4f, -7.2f, 0}};
    for (int i = 0; i < 2 && kind != RAY; i++) {
        const tn_vec3 top = tn_add(tn_vec(-64, i ? 64 : 100, 60), beyond[i]);
        const tn_trace_hit hit = trace(place, hull, top, tn_vec(top.x, top.y, 1));
        const double reach = 16 + SKIN;
        const double height = sqrt(reach * reach - tn_dot(beyond[i], beyond[i]));
        const tn_vec3 round = tn_normalize(tn_vec(beyond[i].x, beyond[i].y, (float)height));
        assert_vec_near(hit.normal, kind == BOX ? tn_vec(0, 0, 1) : round, 2e-4);
        /* A body's edge gives way to flush neighbours by the rounding that is allowed for. */
        assert_near(hit.position.z, STEP + (kind == BOX ? SKIN : height - 16),
                    place->kind == AS_SHAPES ? SKIN / 16 : ROUNDING);
    }
}

static void round_hulls_rest_on_rounded_edges_and_corners(void **state)
{
    in_every_room(drop_on_the_step);
}

static void sink_into_a_corner(const site *place, tn_hull hull, int kind)
{
    if (kind == RAY) {
        return;
    }
    const float inch = place->inch;
    tn_contact contacts[8];
    const tn_vec3 sunk = tn_scale(tn_vec(WALL - 16 + 3, 40, -2), inch);
    assert_int_equal(site_contacts(place, hull, sunk, 0, contacts), 2);
    assert_vec_near(contacts[0].normal, tn_vec(-1, 0, 0), 0);
    assert_near(contacts[0].depth / inch, 3, ROUNDING);
    assert_near(contacts[0].point.x / inch, WALL, SKIN);
    assert_vec_near(contacts[1].normal, tn_vec(0, 0, 1), 0);
    assert_near(contacts[1].depth / inch, 2, ROUNDING);
    assert_near(contacts[1].point.z / inch, 0, SKIN);
    assert_string_equal(contacts[1].material, place->world ? "floor" : "");

    const tn_vec3 above = tn_scale(tn_vec(-40, -40, 5), inch);
    assert_int_equal(site_contacts(place, hull, above, 4 * inch, contacts), 0);
    assert_int_equal(site_contacts(place, hull, above, 6 * inch, contacts), 1);
    assert_near(contacts[0].depth / inch, -5, ROUNDING);
}

static void contacts_come_one_a_surface_and_deepest_first(void **state)
{
    in_every_room(sink_into_a_corner);
}

static void ask_contents(const site *place, tn_hull hull, int kind)
{
    if (!place->world) {
        return;
    }
    if (place->kind == AS_GLTF) {
        assert_int_equal(place->world->contents(place->world, tn_vec(0, 0, 0), TN_MASK_ALL),
                         TN_CONTENTS_SOLID);
        assert_int_equal(
            place->world->contents(place->world, tn_vec(0, 0, place->inch), TN_MASK_ALL), 0);
        return;
    }
    /* Triangles have no inside, and movable groups are not asked. */
    const uint32_t seen =
        place->kind == AS_BRUSHES || place->kind == AS_BOXES || place->kind == AS_CHUNK ? UINT32_MAX
                                                                                        : 0;
    static const struct {
        tn_vec3 point;
        uint32_t contents;
    } points[] = {
        {{0, 0, 50}, 0},
        {{0, 0, -5}, TN_CONTENTS_SOLID},
        {{64, -64, 20}, TN_CONTENTS_WATER},
        {{64, -64, 40}, TN_CONTENTS_WATER},
        {{64, -64, 40.01f}, 0},
        {{64, -64, 0}, TN_CONTENTS_WATER | TN_CONTENTS_SOLID},
        {{0, -130, 50}, TN_CONTENTS_PLAYER_CLIP},
    };
    for (uint32_t i = 0; i < TN_COUNT(points); i++) {
        assert_int_equal(place->world->contents(
                             place->world, tn_scale(points[i].point, place->inch), TN_MASK_ALL),
                         points[i].contents & seen);
    }
}

static void contents_include_surfaces(void **state)
{
    in_every_room(ask_contents);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_stops_a_skin_short_and_names_the_surface),
        cmocka_unit_test(a_hull_that_touches_can_slide_and_leave_but_not_enter),
        cmocka_unit_test(a_solid_start_is_flagged_and_goes_on_to_the_next_piece),
        cmocka_unit_test(round_hulls_rest_on_rounded_edges_and_corners),
        cmocka_unit_test(contacts_come_one_a_surface_and_deepest_first),
        cmocka_unit_test(contents_include_surfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
