// Finds a spot for a new police car: U2.
#include "services/police/placing.h"

#include "common/city/roads.h"
#include "common/city/walls.h"
#include "services/police/desk.h"

#define FASTEST_BODY 60.0F
// Spots lie this far apart along a lane, from a start that changes with each search.
#define SPOT_SPACING 5.0F
// A choosy search keeps the car clear of the limits for this long, however the player moves.
#define SAFE_TIME 0.2F
// A car starts rolling only with this much clear road before it.
#define RUN_UP 20.0F
#define ROLLING_SPEED 10.0F
// Of a few good spots, the one nearest to where the player is thought to be in this time is taken.
#define LOOK_AHEAD_TIME 4.0F
enum { GOOD_SPOTS = 3 };
// A prime above any count of spots: steps of it visit each spot once, in a scattered order.
#define SCATTER 2654435761U

Id placing_watcher(Book *book, Vec2 point, int layer, float radius) {
    const Requests *requests = &book->requests;
    float reach = book->sight.player_sight;
    // Arrests and respawns are the first requests of a tick.
    for (uint32_t row = 0; row < requests->count && reach > 0 &&
                           (requests->type[row] == REQUEST_ARREST || requests->type[row] == REQUEST_RESPAWN);
         row++) {
        if (vec_distance(vec(requests->x[row], requests->y[row]), point) <= reach + radius) {
            return requests->id[row];
        }
    }
    return player_view_watcher(&book->desk->view, point, layer, radius);
}

static bool is_clear_of_buildings(const City *city, Placing placing) {
    const float room = CAR_HALF_WIDTH * 1.5F;
    for (int part = -1; part <= 1 && placing.layer == 0; part++) {
        Vec2 point =
            vec_along(placing.position, placing.heading, (float)part * (CAR_HALF_LENGTH - CAR_HALF_WIDTH));
        if (city_clearance(city, point, room) < room) {
            return false;
        }
    }
    return placing.layer != 0 || city_building_at(city, placing.position) == NO_ROW;
}

static bool is_clear_of_bodies(const Bodies *bodies, Placing placing, float room) {
    for (uint32_t row = 0; row < bodies->count; row++) {
        if (fabsf(bodies->x[row] - placing.position.x) > FASTEST_BODY ||
            bodies->layer[row] != placing.layer) {
            continue;
        }
        Vec2 now = body_position(bodies, row);
        Vec2 soon = vec_add(now, body_velocity(bodies, row));
        Vec2 nearest = vec_mix(now, soon, segment_nearest_share(now, soon, placing.position));
        // People on the pavement are no reason to wait.
        float needed = body_is_car(bodies, row) ? room : CAR_RADIUS + PERSON_RADIUS;
        if (vec_distance_squared(nearest, placing.position) < needed * needed) {
            return false;
        }
    }
    return true;
}

static bool is_clear_of_strips(const Strips *strips, Placing placing) {
    for (uint32_t row = 0; row < strips->count; row++) {
        if (vec_distance(vec(strips->x[row], strips->y[row]), placing.position) <
            strips->half_length[row] + RUN_UP) {
            return false;
        }
    }
    return true;
}

bool placing_is_free(const Book *book, const Frame *frame, Placing placing, float room) {
    const Requests *requests = &book->requests;
    for (uint32_t row = 0; row < requests->count; row++) {
        if (requests->type[row] == REQUEST_ADD &&
            vec_distance_squared(vec(requests->x[row], requests->y[row]), placing.position) < room * room) {
            return false;
        }
    }
    return is_clear_of_buildings(frame->city, placing) && is_clear_of_strips(&frame->strips, placing) &&
           is_clear_of_bodies(&frame->bodies, placing, room);
}

bool police_may_appear(Police *police, const Frame *frame, Placing placing) {
    Book *book = book_of(police);
    return placing_watcher(book, placing.position, placing.layer, CAR_RADIUS) == NO_ID &&
           placing_is_free(book, frame, placing, ELBOW_ROOM);
}

// One pass over the lanes round a player. A choosy one leaves margins, and takes only lanes that are well
// joined to the rest and lead toward the goal. The other takes all that the rule allows.
typedef struct {
    Book *book;
    const Frame *frame;
    bool choosy;
    Vec2 centre, goal;
    float inner, outer, margin;
    uint32_t stretch_count, spot_count;
} Ring;

static uint32_t spots_on(float length) {
    return (uint32_t)(length / SPOT_SPACING) + 1;
}

static void add_stretch(Ring *ring, Stretch line, float from, float to) {
    from = float_max(from, 0);
    to = float_min(to, line.length);
    Vec2 middle = vec_along(line.start, line.heading, (from + to) / 2);
    if (from > to || (ring->choosy && vec_dot(line.heading, vec_sub(ring->goal, middle)) < 0)) {
        return;
    }
    SCRATCH_RESERVE(ring->book->desk->stretches, ring->stretch_count)
    [ring->stretch_count] = (Stretch){vec_along(line.start, line.heading, from), line.heading, to - from,
                                      line.road, ring->spot_count};
    ring->stretch_count++;
    ring->spot_count += spots_on(to - from);
}

// A line crosses the ring twice: on its way in, and on its way out.
static void clip_to_ring(Ring *ring, Stretch line) {
    Vec2 to_centre = vec_sub(ring->centre, line.start);
    float nearest = vec_dot(to_centre, line.heading);
    float miss = vec_cross(line.heading, to_centre);
    if (fabsf(miss) > ring->outer) {
        return;
    }
    float outer = sqrtf(ring->outer * ring->outer - miss * miss);
    float inner = sqrtf(float_max(ring->inner * ring->inner - miss * miss, 0));
    add_stretch(ring, line, nearest - outer, nearest - inner);
    add_stretch(ring, line, nearest + inner, nearest + outer);
}

static void add_way(Ring *ring, Way way) {
    const City *city = ring->frame->city;
    uint32_t road = way_road(way);
    float offset = way_lane_offset(city, way, 0);
    uint32_t first = city->roads.first_point[road];
    for (uint32_t point = first; point + 1 < first + city->roads.point_count[road]; point++) {
        uint32_t from = point + way_is_backward(way);
        uint32_t to = point + !way_is_backward(way);
        Vec2 start = vec(city->points.x[from], city->points.y[from]);
        Vec2 span = vec_sub(vec(city->points.x[to], city->points.y[to]), start);
        Vec2 heading = vec_unit(span);
        clip_to_ring(
            ring, (Stretch){vec_along(start, vec_left(heading), offset), heading, vec_length(span), road, 0});
    }
}

static void list_stretches(Ring *ring) {
    const City *city = ring->frame->city;
    uint32_t *roads = ring->book->desk->near_roads.at;
    uint32_t count = ring->inner > ring->outer
                         ? 0
                         : roads_near(city, ring->centre, ring->outer + LANE_WIDTH, roads, city->roads.count);
    for (uint32_t i = 0; i < count; i++) {
        bool well_joined = city->roads.flags[roads[i]] & ROAD_TRAFFIC;
        for (Way way = 2 * roads[i]; way < 2 * roads[i] + 2; way++) {
            if (way_lanes(city, way) > 0 && (well_joined || !ring->choosy)) {
                add_way(ring, way);
            }
        }
    }
}

static const Stretch *stretch_with_spot(const Ring *ring, uint32_t spot) {
    const Stretch *stretches = ring->book->desk->stretches.at;
    uint32_t low = 0;
    uint32_t high = ring->stretch_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (stretches[middle].spots_before <= spot) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &stretches[low];
}

static Placing spot_placing(const Ring *ring, uint32_t spot, float phase) {
    const Stretch *stretch = stretch_with_spot(ring, spot);
    float along =
        ((float)(spot - stretch->spots_before) + phase) * stretch->length / (float)spots_on(stretch->length);
    return (Placing){vec_along(stretch->start, stretch->heading, along), stretch->heading,
                     ring->frame->city->roads.layer[stretch->road]};
}

static bool try_spots(Ring *ring, Id player, uint32_t tries, SpotSearch *search) {
    const Frame *frame = ring->frame;
    uint32_t key = id_slot(player);
    uint64_t first = random_below(frame->seed, DRAW_DISPATCH_SPOT, key, frame->tick, ring->spot_count);
    float phase = random_share(frame->seed, DRAW_DISPATCH_PHASE, key, frame->tick);
    float least = INFINITY;
    uint32_t good = 0;
    for (uint64_t i = 0; i < ring->spot_count && i < tries && good < GOOD_SPOTS; i++) {
        Placing placing = spot_placing(ring, (uint32_t)((first + i * SCATTER) % ring->spot_count), phase);
        Id watcher = placing_watcher(ring->book, placing.position, placing.layer,
                                     ring->choosy ? CAR_RADIUS + ring->margin : 0);
        if (watcher != NO_ID) {
            search->watcher = watcher;
            continue;
        }
        search->snag = REASON_DISPATCH_BLOCKED;
        float distance = vec_distance_squared(placing.position, ring->goal);
        if (distance >= least) {
            good++;
        } else if (placing_is_free(ring->book, frame, placing, ELBOW_ROOM)) {
            good++;
            least = distance;
            search->placing = placing;
        }
    }
    return good > 0;
}

static float starting_speed(const Book *book, const Frame *frame, Placing placing) {
    Placing ahead = placing;
    ahead.position = vec_along(placing.position, placing.heading, RUN_UP / 2);
    bool clear = city_line_is_clear(frame->city, placing.position,
                                    vec_along(placing.position, placing.heading, RUN_UP));
    return clear && placing_is_free(book, frame, ahead, ELBOW_ROOM) ? ROLLING_SPEED : 0;
}

bool placing_find(Book *book, const Frame *frame, uint32_t suspect, uint32_t tries, SpotSearch *search) {
    uint32_t body = suspect_body(book, suspect);
    *search = (SpotSearch){.snag = REASON_DISPATCH_NO_ROAD};
    for (int pass = 0; pass < 2; pass++) {
        Ring ring = {.book = book, .frame = frame, .choosy = pass == 0};
        ring.margin = ring.choosy ? (body_speed(&frame->bodies, body) + ROLLING_SPEED) * SAFE_TIME : 0;
        ring.inner = book->settings.spawn_min + ring.margin;
        ring.outer = book->settings.spawn_max - ring.margin;
        // The car shows in the coming frame, by which time the player has moved on.
        ring.centre =
            vec_along(body_position(&frame->bodies, body), body_velocity(&frame->bodies, body), frame->step);
        ring.goal = vec_along(suspect_known_position(book, suspect), suspect_known_velocity(book, suspect),
                              book->suspects.seen[suspect] ? LOOK_AHEAD_TIME : 0);
        list_stretches(&ring);
        if (ring.spot_count > 0 && search->snag == REASON_DISPATCH_NO_ROAD) {
            search->snag = REASON_DISPATCH_IN_SIGHT;
        }
        if (try_spots(&ring, book->suspects.id[suspect], tries, search)) {
            search->speed = starting_speed(book, frame, search->placing);
            return true;
        }
    }
    return false;
}
