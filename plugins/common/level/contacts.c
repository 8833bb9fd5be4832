/* A hull's contacts with a group. Each piece alone would give its own shortest way out, which next
 * to a seam leads into the neighbour; only the ways out of the whole are kept. */
#include "common/collision/ball.h"
#include "common/collision/contact.h"
#include "queries.h"

/* Surfaces of different directions, once flush pieces count as one. */
#define MOST_SURFACES 64

/* How much longer than the pieces' own ways out together a shared one may be. */
#define DETOUR 1.5

#define SHALLOW_CREASE 0.5 /* a cosine */

#define OBSTRUCTIONS (TN_CONTENTS_SOLID | TN_CONTENTS_PLAYER_CLIP | TN_CONTENTS_MONSTER_CLIP)

typedef struct surface {
    gap found;
    uint32_t item;
    bool has_point; /* a ball's on a triangle, where finding the gap gave it */
    dvec point;
} surface;

typedef struct contact_search {
    posed_group posed;
    probe hull;
    double margin;
    double skin;
    contact_kind least_kind; /* CONTACT_BEHIND takes those too */
    bool cuts_from_behind;
    bool is_ball; /* a sphere, against a group that is not turned */
    uint32_t count;
    surface surfaces[MOST_SURFACES]; /* deepest first */
} contact_search;

static bool comes_before(surface a, surface b)
{
    return a.found.width < b.found.width || (a.found.width == b.found.width && a.item < b.item);
}

static bool is_ball_on_triangle(const contact_search *search, uint32_t item)
{
    return search->is_ball && item >= search->posed.group->solids.count;
}

static inline void corners_from_centre(const contact_search *search, uint32_t item, dvec corners[3])
{
    tn_vec3 placed[3];
    group_triangle(search->posed.group, item, placed);
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = dvec_sub(dvec_from(placed[i]), search->hull.centre);
    }
}

/* How far the hull must move along a unit direction to have all of the item behind it. */
static double depth_along(const contact_search *search, uint32_t item, dvec direction)
{
    if (is_ball_on_triangle(search, item)) {
        dvec corners[3];
        corners_from_centre(search, item, corners);
        return search->hull.radius +
               greater(greater(dvec_dot(corners[0], direction), dvec_dot(corners[1], direction)),
                       dvec_dot(corners[2], direction));
    }
    item_storage storage;
    return obstacle_depth_along(group_obstacle(&search->posed, item, &storage), &search->hull,
                                direction);
}

/* Whether `kept` can stand for both. If so, it is made deep enough for both. */
static bool absorb(const contact_search *search, surface *kept, surface other)
{
    const uint32_t own = item_contents(search->posed.group, kept->item);
    const uint32_t others = item_contents(search->posed.group, other.item);
    if (own != others && !(own & OBSTRUCTIONS && others & OBSTRUCTIONS)) {
        return false;
    }
    const double depth = depth_along(search, other.item, kept->found.normal);
    if (depth > FLUSH * search->skin - kept->found.width) {
        return false;
    }
    if (other.found.width < kept->found.width) {
        kept->found.width = lesser(kept->found.width, -depth);
    }
    return true;
}

static bool is_by_front(const contact_search *search, surface way)
{
    item_storage storage;
    const obstacle *solid = group_obstacle(&search->posed, way.item, &storage);
    const dvec front = rotation_to_world(solid->turn, obstacle_face(solid, 0).normal);
    return solid->one_sided && dvec_dot(front, way.found.normal) > 1 - LEAST_PART;
}

/* Which of two is kept if each covers the other. Of flush faces, the one that comes first. At a
 * crease, a box reaches deep behind the plane of a triangle that ends under it, and the face with
 * the shorter way out is the true one. */
static bool is_preferred(const contact_search *search, surface a, surface b)
{
    const bool is_crease = search->hull.radius == 0 &&
                           fabs(a.found.width - b.found.width) > FLUSH * search->skin &&
                           dvec_dot(a.found.normal, b.found.normal) > SHALLOW_CREASE &&
                           is_by_front(search, a) && is_by_front(search, b);
    return comes_before(a, b) != is_crease;
}

static void add_surface(contact_search *search, surface added)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        surface known = search->surfaces[i];
        if (is_preferred(search, added, known) && absorb(search, &added, known)) {
            continue;
        }
        if (absorb(search, &known, added)) {
            added = known;
        } else if (!absorb(search, &added, known)) {
            search->surfaces[count++] = known;
        }
    }
    if (count == MOST_SURFACES && !comes_before(added, search->surfaces[count - 1])) {
        return;
    }
    search->count = count < MOST_SURFACES ? count + 1 : count;
    uint32_t place = search->count - 1;
    for (; place > 0 && comes_before(added, search->surfaces[place - 1]); place--) {
        search->surfaces[place] = search->surfaces[place - 1];
    }
    search->surfaces[place] = added;
}

/* False where the general case has to decide. */
static bool meet_as_ball(contact_search *search, uint32_t item)
{
    dvec corners[3];
    corners_from_centre(search, item, corners);
    surface met = {.item = item, .has_point = true};
    const ball_place place =
        ball_meets_triangle(corners, search->hull.radius, search->margin, &met.found, &met.point);
    if (place == BALL_IN_FRONT) {
        met.point = dvec_add(met.point, search->hull.centre);
        add_surface(search, met);
    }
    return place != BALL_BEHIND;
}

static bool meet_item(void *context, uint32_t item)
{
    contact_search *search = context;
    if ((item_contents(search->posed.group, item) & search->posed.mask) &&
        !(is_ball_on_triangle(search, item) && meet_as_ball(search, item))) {
        item_storage storage;
        surface met = {.item = item};
        const contact_kind kind = contact_find(group_obstacle(&search->posed, item, &storage),
                                               &search->hull, search->margin, &met.found);
        search->cuts_from_behind |= kind == CONTACT_BEHIND;
        if (kind == CONTACT_FRONT || (kind == CONTACT_BEHIND && search->least_kind == kind)) {
            add_surface(search, met);
        }
    }
    return true;
}

static void gather(contact_search *search, contact_kind least_kind)
{
    const posed_group *posed = &search->posed;
    const double margin = greater(search->margin, 0) + search->skin;
    const dvec centre = rotation_to_local(posed->turn, search->hull.centre);
    const dvec half =
        group_extent(posed, dvec_add(probe_extent(&search->hull), (dvec){margin, margin, margin}));
    const tn_bounds bounds = {dvec_round(dvec_sub(centre, half)),
                              dvec_round(dvec_add(centre, half))};
    search->least_kind = least_kind;
    search->cuts_from_behind = false;
    search->count = 0;
    tree_overlap(posed->group->items, bounds, meet_item, search);
    fields_overlap(posed->group->fields.items, posed->group->fields.count,
                   posed->group->contents.count, bounds, posed->mask, meet_item, search);
}

static bool begin_search(contact_search *search, const level *self,
                         const tn_contact_request *request)
{
    if (!pose_group(&search->posed, self, &request->filter)) {
        return false;
    }
    search->hull = probe_at(request->hull, request->position, search->posed.origin);
    search->margin = request->margin;
    search->skin = self->skin;
    search->is_ball = request->hull.kind == TN_HULL_SPHERE && !search->posed.turn &&
                      search->hull.radius + search->margin > 0;
    gather(search, CONTACT_FRONT);
    return true;
}

static surface way_by_face(const contact_search *search, const obstacle *solid, uint32_t item,
                           uint32_t face)
{
    dplane plane = obstacle_face(solid, face);
    plane.normal = rotation_to_world(solid->turn, plane.normal);
    return (surface){.found = {probe_gap(&search->hull, plane), plane.normal, true}, .item = item};
}

static uint32_t count_overlaps(const contact_search *search)
{
    uint32_t count = 0;
    while (count < search->count && search->surfaces[count].found.width < 0) {
        count++;
    }
    return count;
}

/* Whether several of the overlapped pieces are flush in this way out, and it is about as short as
 * taking their own one after another. */
static bool is_shared_shortcut(const contact_search *search, surface way, uint32_t overlaps)
{
    uint32_t sharing = 0;
    double separately = 0;
    for (uint32_t i = 0; i < overlaps; i++) {
        const double depth = depth_along(search, search->surfaces[i].item, way.found.normal);
        if (fabs(depth + way.found.width) <= FLUSH * search->skin) {
            sharing++;
            separately -= search->surfaces[i].found.width;
        }
    }
    return sharing > 1 && -way.found.width <= DETOUR * separately;
}

/* Where a box's corner has sunk in beside a seam, the piece that holds the corner is left soonest
 * by its end, and its neighbour by a bevel. The face that they share then replaces both. */
static void leave_by_a_shared_face(contact_search *search)
{
    const uint32_t overlaps = count_overlaps(search);
    surface best = {.found.width = -INFINITY};
    for (uint32_t i = 0; overlaps > 1 && i < overlaps; i++) {
        if (search->surfaces[i].has_point) {
            continue; /* a ball has no corners */
        }
        const uint32_t item = search->surfaces[i].item;
        item_storage storage;
        const obstacle *solid = group_obstacle(&search->posed, item, &storage);
        for (uint32_t face = 0; face < (solid->one_sided ? 1 : solid->convex.face_count); face++) {
            const surface way = way_by_face(search, solid, item, face);
            if (way.found.width > best.found.width && is_shared_shortcut(search, way, overlaps)) {
                best = way;
            }
        }
    }
    if (best.found.width > -INFINITY) {
        add_surface(search, best);
    }
}

/* Whether another piece lies just beyond this way out, where the hull is in the piece. */
static bool is_buried(const contact_search *search, surface way)
{
    const posed_group *posed = &search->posed;
    if (way.item >= posed->group->pieces.count) {
        return false;
    }
    const tn_bounds bounds = posed->group->pieces.items[way.item].bounds;
    const dvec centre = rotation_to_local(posed->turn, search->hull.centre);
    const dvec half = group_extent(posed, probe_extent(&search->hull));
    const dvec middle =
        dvec_scale(dvec_add(dvec_max(dvec_sub(centre, half), dvec_from(bounds.min)),
                            dvec_min(dvec_add(centre, half), dvec_from(bounds.max))),
                   0.5);
    const dvec normal = rotation_to_local(posed->turn, way.found.normal);
    const double to_surface = dvec_dot(normal, dvec_sub(centre, middle)) - way.found.width -
                              probe_reach(&search->hull, way.found.normal);
    /* Far from the origin, a point that is only a skin out still counts as in the piece itself. */
    const double clearance = greater(search->skin, FLT_EPSILON * dvec_length(middle));
    const dvec beyond = dvec_add_scaled(middle, normal, to_surface + clearance);
    return WIDE(group_contents)(posed->group, beyond, search->skin, posed->mask) != 0;
}

/* A hull that is deeper than it is wide can have seams for all its shortest ways out. It then gets
 * the nearest open face of its deepest piece, if there is one. */
static void leave_by_an_open_face(contact_search *search)
{
    const uint32_t overlaps = count_overlaps(search);
    for (uint32_t i = 0; i < overlaps; i++) {
        if (!is_buried(search, search->surfaces[i])) {
            return;
        }
    }
    if (overlaps == 0) {
        return;
    }
    surface best = {.found = {-INFINITY, {0, 0, 0}, true}, .item = search->surfaces[0].item};
    item_storage storage;
    const obstacle *solid = group_obstacle(&search->posed, best.item, &storage);
    for (uint32_t face = 0; face < solid->convex.face_count; face++) {
        const surface way = way_by_face(search, solid, best.item, face);
        if (way.found.width > best.found.width && !is_buried(search, way)) {
            best = way;
        }
    }
    if (best.found.width > -INFINITY) {
        search->count -= overlaps;
        memmove(search->surfaces, &search->surfaces[overlaps], search->count * sizeof(surface));
        add_surface(search, best);
    }
}

static tn_contact describe(const level *self, const contact_search *search, surface met)
{
    const posed_group *posed = &search->posed;
    item_storage storage;
    tn_contact contact =
        met.has_point
            ? (tn_contact){.point = dvec_round(dvec_add(met.point, dvec_from(posed->origin))),
                           .normal = dvec_round(met.found.normal),
                           .depth = (float)(0 - met.found.width)}
            : contact_describe(group_obstacle(posed, met.item, &storage), &search->hull, met.found,
                               posed->origin, search->skin);
    contact.contents = item_contents(posed->group, met.item);
    contact.object = TN_ID_WORLD;
    contact.material = level_material(self, posed, met.item, NO_FACE, met.found.normal);
    return contact;
}

uint32_t level_contacts(const tn_world *world, const tn_contact_request *request,
                        tn_contact *contacts, uint32_t capacity)
{
    const level *self = world->self;
    contact_search search;
    if (!begin_search(&search, self, request)) {
        return 0;
    }
    /* The far side of a thin wall must not pull the hull through, so it is a last resort. */
    if (search.cuts_from_behind && (search.count == 0 || search.surfaces[0].found.width >= 0)) {
        gather(&search, CONTACT_BEHIND);
    }
    leave_by_a_shared_face(&search);
    leave_by_an_open_face(&search);
    const uint32_t count = search.count < capacity ? search.count : capacity;
    for (uint32_t i = 0; i < count; i++) {
        contacts[i] = describe(self, &search, search.surfaces[i]);
    }
    return count;
}

uint32_t level_gaps(const void *context, const tn_contact_request *request, gap gaps[MOST_GAPS])
{
    contact_search search;
    if (!begin_search(&search, context, request)) {
        return 0;
    }
    const uint32_t count = search.count < MOST_GAPS ? search.count : MOST_GAPS;
    for (uint32_t i = 0; i < count; i++) {
        gaps[i] = search.surfaces[i].found;
    }
    return count;
}
