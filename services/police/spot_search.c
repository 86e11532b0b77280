// Finds a spot for a new police car: U2.
#include "services/police/spot_search.h"

#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/driving/entrance.h"
#include "services/police/course.h"
#include "services/police/placing.h"
#include "services/police/scratch.h"
#include "services/police/steps.h"

// Spots lie this far apart along a lane, from a start that changes with each search.
#define SPOT_SPACING 5.0F
// A margin keeps the car clear of the limits for this long, however the player moves.
#define SAFE_TIME 0.2F
#define ROLLING_SPEED 10.0F
// Of a few good spots, the one nearest to where the player is thought to be in this time is taken.
#define LOOK_AHEAD_TIME 4.0F
enum { GOOD_SPOTS = 3 };
enum { COURSE_SPOTS = 75 }; // tried along the course of a car
#define UNDER_WAY 2.0F      // a slower car is taken to go the way that it faces
#define ON_THE_ROAD 12.0F
// A spot is no good if the roads from it to the player take longer than the ring's radius does at this speed.
// A pass gives up after such spots on so many ways, and the quickest is taken if no pass finds better.
#define LEAST_PROGRESS 10.0F
enum { ROUNDABOUT_WAYS = 24 };
#define PACE_PAST_A_BARRIER 6.0F
#define TURN_ROUND_TIME 6.0F
#define ROAD_REACH 400.0F
// A longer walk from the roads leaves no time for any drive but the quickest.
#define SHORT_WALK 25.0F
// A pass that is choosy tries this many spots at most. The last tries them all.
enum { MOST_TRIES = 512 };
// Among this many players, a first pass that has found nothing in so many tries is taken to be among crowds.
// The lanes are then gone over once, and the passes keep to the roads that have a free, hidden spot.
enum { MANY_PLAYERS = 24, TRIES_IN_A_CROWD = 48 };
// Beyond spawn_max the search goes out by bands, each this share of its distance wide, or the least.
#define BAND_SHARE 0.1F
#define NARROWEST_BAND 30.0F
// A prime above any count of spots: steps of it visit each spot once, in a scattered order.
#define SCATTER 2654435761U

// Each pass over the lanes round a player takes more of them.
typedef enum {
    PASS_INWARD,   // those well joined to the rest that lead toward the goal, with margins
    PASS_JOINED,   // whichever way they lead
    PASS_OUTLYING, // the others, such as a motorway that leaves the map, which may be the player's own road
    PASS_ALL,      // all that the rule allows
    PASSES,
} Pass;

// Where on the roads a car would make for.
typedef struct {
    bool exists; // not if the last known position is far from any
    bool is_remote;
    RoadSpot spot;
} Destination;

typedef struct {
    Book *book;
    const Frame *frame;
    Pass pass;
    Vec2 centre, goal;
    Destination destination;
    float inner, outer, margin;
    uint32_t stretch_count, spot_count;
    uint32_t patience; // the tries after which a pass that has found nothing gives up
} Ring;

// The best spot so far.
typedef struct {
    bool found;
    float seconds;  // to the destination; 0 for a good spot
    float distance; // to the goal, squared
} Best;

static uint32_t spots_on(float length) {
    return (uint32_t)(length / SPOT_SPACING) + 1;
}

static void add_stretch(Ring *ring, LaneStretch line, float from, float to) {
    from = float_max(from, 0);
    to = float_min(to, line.length);
    Vec2 middle = vec_along(line.start, line.heading, (from + to) / 2);
    if (from > to || (ring->pass == PASS_INWARD && vec_dot(line.heading, vec_sub(ring->goal, middle)) < 0)) {
        return;
    }
    SCRATCH_RESERVE(ring->book->scratch->stretches, ring->stretch_count)
    [ring->stretch_count] = (LaneStretch){vec_along(line.start, line.heading, from),
                                          line.heading,
                                          to - from,
                                          {line.place.way, line.place.travelled + from},
                                          ring->spot_count};
    ring->stretch_count++;
    ring->spot_count += spots_on(to - from);
}

// A line crosses the ring twice: on its way in, and on its way out.
static void clip_to_ring(Ring *ring, LaneStretch line) {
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
        WayPlace place = {way, way_travelled(city, way, city->points.along[from])};
        clip_to_ring(ring, (LaneStretch){vec_along(start, vec_left(heading), offset), heading,
                                         vec_length(span), place, 0});
    }
}

// Of the first `count` of the scratch's near_roads.
static void list_stretches(Ring *ring, uint32_t count) {
    const City *city = ring->frame->city;
    const uint32_t *roads = ring->book->scratch->near_roads.at;
    for (uint32_t i = 0; i < count && ring->inner <= ring->outer; i++) {
        bool well_joined = city->roads.flags[roads[i]] & ROAD_CONNECTED;
        bool is_taken = ring->pass == PASS_ALL || well_joined != (ring->pass == PASS_OUTLYING);
        for (Way way = 2 * roads[i]; way < 2 * roads[i] + 2; way++) {
            if (way_lanes(city, way) > 0 && is_taken) {
                add_way(ring, way);
            }
        }
    }
}

static const LaneStretch *stretch_with_spot(const Ring *ring, uint32_t spot) {
    const LaneStretch *stretches = ring->book->scratch->stretches.at;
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

typedef struct {
    Placing placing;
    WayPlace place;
} DispatchSpot;

static DispatchSpot spot_on(const City *city, const LaneStretch *stretch, uint32_t index, float phase) {
    float along = ((float)index + phase) * stretch->length / (float)spots_on(stretch->length);
    return (DispatchSpot){{vec_along(stretch->start, stretch->heading, along), stretch->heading,
                           city->roads.layer[way_road(stretch->place.way)]},
                          {stretch->place.way, stretch->place.travelled + along}};
}

static DispatchSpot spot_numbered(const Ring *ring, uint32_t number, float phase) {
    const LaneStretch *stretch = stretch_with_spot(ring, number);
    return spot_on(ring->frame->city, stretch, number - stretch->spots_before, phase);
}

static float search_phase(const Frame *frame, Id player) {
    return random_share(frame->seed, DRAW_DISPATCH_PHASE, id_slot(player), frame->tick);
}

// How long a roundabout drive from the spot takes, or 0 if the drive is not one.
static float roundabout_seconds(const Ring *ring, WayPlace place) {
    if (!ring->destination.exists) {
        return 0;
    }
    Router *router = ring->book->scratch->router;
    RouteQuestion question = {.mode = ROUTE_URGENT,
                              .from = place,
                              .turn_round_seconds = TURN_ROUND_TIME,
                              .goal = router_goal(router, place.way, ring->destination.spot)};
    Route route = router_find(router, &question);
    if (route.count == 0) {
        return INFINITY;
    }
    float seconds = route.seconds + vec_distance(question.goal.position, ring->destination.spot.position) /
                                        PACE_PAST_A_BARRIER;
    float astray = vec_distance(ring->centre, ring->destination.spot.position);
    return ring->destination.is_remote || seconds > (ring->outer + astray) / LEAST_PROGRESS ? seconds : 0;
}

static bool is_among(const Way *ways, uint32_t count, Way way) {
    for (uint32_t i = 0; i < count; i++) {
        if (ways[i] == way) {
            return true;
        }
    }
    return false;
}

static void try_spots(const Ring *ring, Id player, Best *best, SpotSearch *search) {
    uint32_t tries = ring->pass == PASS_ALL ? ring->spot_count : MOST_TRIES;
    const Frame *frame = ring->frame;
    uint32_t key = id_slot(player);
    uint64_t first = random_below(frame->seed, DRAW_DISPATCH_SPOT, key, frame->tick, ring->spot_count);
    float phase = search_phase(frame, player);
    float radius = ring->pass == PASS_ALL ? 0 : CAR_RADIUS + ring->margin;
    uint32_t good = 0, roundabout = 0, looks = 0;
    Way roundabout_ways[ROUNDABOUT_WAYS];
    for (uint64_t i = 0; i < ring->spot_count && i < tries && (best->found || i < ring->patience) &&
                         good < GOOD_SPOTS && roundabout < ROUNDABOUT_WAYS;
         i++) {
        DispatchSpot spot = spot_numbered(ring, (uint32_t)((first + i * SCATTER) % ring->spot_count), phase);
        if (placing_is_watched(ring->book, spot.placing.position, spot.placing.layer, radius)) {
            // Only a search that finds every spot watched has to say by whom.
            if (i + 1 == ring->spot_count && ring->pass == PASS_ALL &&
                search->snag == REASON_DISPATCH_IN_SIGHT) {
                search->watcher =
                    placing_watcher(ring->book, spot.placing.position, spot.placing.layer, radius);
            }
            continue;
        }
        search->snag = REASON_DISPATCH_BLOCKED;
        if (++looks > ROUNDABOUT_WAYS && is_among(roundabout_ways, roundabout, spot.place.way)) {
            continue;
        }
        Best offer = {true, roundabout_seconds(ring, spot.place),
                      vec_distance_squared(spot.placing.position, ring->goal)};
        bool is_better = !best->found || offer.seconds < best->seconds ||
                         (offer.seconds == best->seconds && offer.distance < best->distance);
        if (is_better && !placing_is_free(ring->book, frame, spot.placing, ELBOW_ROOM)) {
            continue;
        }
        good += offer.seconds == 0;
        if (offer.seconds > 0 && !is_among(roundabout_ways, roundabout, spot.place.way)) {
            roundabout_ways[roundabout++] = spot.place.way;
        }
        if (is_better) {
            *best = offer;
            search->placing = spot.placing;
        }
    }
}

static float starting_speed(const Book *book, const Frame *frame, Placing placing) {
    Placing ahead = placing;
    ahead.position = vec_along(placing.position, placing.heading, RUN_UP / 2);
    bool clear = city_line_is_clear(frame->city, placing.position,
                                    vec_along(placing.position, placing.heading, RUN_UP));
    return clear && placing_is_free(book, frame, ahead, ELBOW_ROOM) ? ROLLING_SPEED : 0;
}

// Distances from the player.
typedef struct {
    float inner, outer;
} DistanceBand;

static bool must_make_contact(const Book *book, uint32_t suspect) {
    return !book->suspects.seen[suspect] &&
           (police_squad(&book->police, suspect).count == 0 || book->files.response_end[suspect] > 0);
}

// The car shows in the coming frame, by which time the player has moved on.
static Vec2 centre_for(const Book *book, const Frame *frame, uint32_t suspect) {
    uint32_t body = suspect_body(book, suspect);
    return vec_along(body_position(&frame->bodies, body), body_velocity(&frame->bodies, body), frame->step);
}

static Ring ring_for(Book *book, const Frame *frame, uint32_t suspect, DistanceBand band, Pass pass,
                     uint32_t road_count) {
    uint32_t body = suspect_body(book, suspect);
    Ring ring = {.book = book, .frame = frame, .pass = pass, .patience = UINT32_MAX};
    ring.margin = pass == PASS_ALL ? 0 : (body_speed(&frame->bodies, body) + ROLLING_SPEED) * SAFE_TIME;
    ring.inner = band.inner + ring.margin;
    ring.outer = band.outer - ring.margin;
    ring.centre = centre_for(book, frame, suspect);
    bool is_leaving = must_make_contact(book, suspect) && body_speed(&frame->bodies, body) > UNDER_WAY;
    ring.goal = book->suspects.seen[suspect] || is_leaving
                    ? vec_along(ring.centre, body_velocity(&frame->bodies, body), LOOK_AHEAD_TIME)
                    : suspect_known_position(book, suspect);
    list_stretches(&ring, road_count);
    return ring;
}

// Whether it has a free spot that no player sees. It notes in `search` what is wrong with the others.
static bool has_hidden_spot(const Ring *ring, const LaneStretch *stretch, float phase, SpotSearch *search) {
    const City *city = ring->frame->city;
    SightWalk walk = {0};
    for (uint32_t index = 0; index < spots_on(stretch->length); index++) {
        DispatchSpot spot = spot_on(city, stretch, index, phase);
        Placing placing = spot.placing;
        float onward = stretch->place.travelled + stretch->length - spot.place.travelled;
        if (!placing_is_watched_on(ring->book, &walk, placing, onward, 0)) {
            if (placing_is_free(ring->book, ring->frame, placing, ELBOW_ROOM)) {
                return true;
            }
            search->snag = REASON_DISPATCH_BLOCKED;
        } else if (search->watcher == NO_ID) {
            search->watcher = placing_watcher(ring->book, placing.position, placing.layer, 0);
        }
    }
    return false;
}

// Leaves in near_roads only those that have such a spot in the band. Returns how many.
static uint32_t keep_hidden_roads(Book *book, const Frame *frame, uint32_t suspect, DistanceBand band,
                                  uint32_t road_count, SpotSearch *search) {
    Ring ring = ring_for(book, frame, suspect, band, PASS_ALL, road_count);
    float phase = search_phase(frame, book->suspects.id[suspect]);
    uint32_t *roads = book->scratch->near_roads.at, kept = 0;
    for (uint32_t row = 0; row < ring.stretch_count; row++) {
        const LaneStretch *stretch = &book->scratch->stretches.at[row];
        uint32_t road = way_road(stretch->place.way);
        if ((kept == 0 || roads[kept - 1] != road) && has_hidden_spot(&ring, stretch, phase, search)) {
            roads[kept++] = road;
        }
    }
    if (search->snag == REASON_DISPATCH_NO_ROAD && search->watcher != NO_ID) {
        search->snag = REASON_DISPATCH_IN_SIGHT;
    }
    return kept;
}

static Destination destination_for(const Book *book, const City *city, uint32_t suspect) {
    Vec2 known = suspect_known_position(book, suspect);
    int layer = book->suspects.known_layer[suspect];
    Destination nearest = {0};
    nearest.exists = road_spot_near(city, known, layer, ROAD_REACH, &nearest.spot);
    nearest.is_remote = nearest.spot.distance > SHORT_WALK;
    Entrance entrance;
    return layer == 0 && entrance_find(city, known, book->files.known_on_foot[suspect], &entrance)
               ? (Destination){true, entrance.length > SHORT_WALK, entrance.road}
               : nearest;
}

static void make_pass(Ring ring, uint32_t suspect, Destination destination, Best *best, SpotSearch *search) {
    if (ring.spot_count > 0) {
        ring.destination = destination;
        search->snag = search->snag == REASON_DISPATCH_NO_ROAD ? REASON_DISPATCH_IN_SIGHT : search->snag;
        try_spots(&ring, ring.book->suspects.id[suspect], best, search);
    }
}

static bool find_in_band(Book *book, const Frame *frame, uint32_t suspect, DistanceBand band,
                         SpotSearch *search) {
    uint32_t road_count = road_circles_in_ring(&book->scratch->road_circles, centre_for(book, frame, suspect),
                                               band.inner, band.outer, book->scratch->near_roads.at);
    Destination destination = destination_for(book, frame->city, suspect);
    Best best = {0};
    Pass pass = 0;
    if (book->suspects.count >= MANY_PLAYERS) {
        // A search that has had to go beyond spawn_max is among crowds already.
        if (band.outer == book->settings.spawn_max) {
            Ring ring = ring_for(book, frame, suspect, band, PASS_INWARD, road_count);
            ring.patience = TRIES_IN_A_CROWD;
            make_pass(ring, suspect, destination, &best, search);
        }
        if (best.found) {
            pass++;
        } else {
            road_count = keep_hidden_roads(book, frame, suspect, band, road_count, search);
        }
    }
    for (; pass < PASSES && !(best.found && (best.seconds == 0 || pass == PASS_ALL)); pass++) {
        make_pass(ring_for(book, frame, suspect, band, pass, road_count), suspect, destination, &best,
                  search);
    }
    search->speed = best.found ? starting_speed(book, frame, search->placing) : 0;
    return best.found;
}

// A car with its siren on may go the wrong way down a street, but not down a highway.
static bool may_start_against(const City *city, Way way) {
    return way_lanes(city, way_reversed(way)) > 0 || city->roads.rank[way_road(way)] < RANK_HIGHWAY;
}

static Placing placing_against(const City *city, RoadPlace place) {
    WayPlace back = way_place_reversed(city, (WayPlace){place.way, place.travelled});
    RoadSpot spot = way_spot(city, back.way, back.travelled);
    return (Placing){vec_along(spot.position, vec_left(spot.direction), way_lane_offset(city, back.way, 0)),
                     spot.direction, city->roads.layer[spot.road]};
}

// The first spot that faces a driver on the road ahead of them. A car that makes for the last known position
// from there meets them, where one from anywhere else finds them long gone. It would not get past a
// roadblock.
static bool find_on_course(Book *book, const Frame *frame, uint32_t body, SpotSearch *search) {
    const PoliceSettings *settings = &book->settings;
    float margin = (body_speed(&frame->bodies, body) + ROLLING_SPEED) * SAFE_TIME;
    const Bodies *bodies = &frame->bodies;
    Vec2 heading = body_speed(bodies, body) > UNDER_WAY ? vec_unit(body_velocity(bodies, body))
                                                        : body_heading(bodies, body);
    WayPlace start;
    if (!body_is_aboard(bodies, body) || !way_place_near(frame->city, body_position(bodies, body),
                                                         bodies->layer[body], heading, ON_THE_ROAD, &start)) {
        return false;
    }
    RoadPlace place = {start.way, start.travelled};
    for (int i = 0; i < COURSE_SPOTS && course_advance(book->scratch, frame->city, &place, SPOT_SPACING);
         i++) {
        Placing placing = placing_against(frame->city, place);
        float distance = vec_distance(placing.position, body_position(&frame->bodies, body));
        if (roadblocks_car_within(book, placing.position, ON_THE_ROAD) != NO_ID) {
            return false;
        }
        if (distance > settings->spawn_min + margin && distance < settings->spawn_max - margin &&
            may_start_against(frame->city, place.way) &&
            !placing_is_watched(book, placing.position, placing.layer, CAR_RADIUS + margin) &&
            placing_is_free(book, frame, placing, ELBOW_ROOM)) {
            search->placing = placing;
            search->speed = starting_speed(book, frame, placing);
            return true;
        }
    }
    return false;
}

bool spot_search_near(Book *book, const Frame *frame, uint32_t suspect, SpotSearch *search) {
    *search = (SpotSearch){.snag = REASON_DISPATCH_NO_ROAD};
    if (must_make_contact(book, suspect) &&
        find_on_course(book, frame, suspect_body(book, suspect), search)) {
        return true;
    }
    return find_in_band(book, frame, suspect,
                        (DistanceBand){book->settings.spawn_min, book->settings.spawn_max}, search);
}

static float distance_to_end_of_roads(const City *city, Vec2 from) {
    float most = 0;
    for (uint32_t point = 0; point < city->points.count; point++) {
        most = float_max(most, vec_distance_squared(road_point_position(&city->points, point), from));
    }
    return sqrtf(most);
}

bool spot_search_beyond(Book *book, const Frame *frame, uint32_t suspect, SpotSearch *search) {
    float end = distance_to_end_of_roads(frame->city, suspect_true_position(book, frame, suspect));
    DistanceBand band = {.outer = book->settings.spawn_max};
    while (band.outer < end) {
        band = (DistanceBand){band.outer, band.outer + float_max(band.outer * BAND_SHARE, NARROWEST_BAND)};
        if (find_in_band(book, frame, suspect, band, search)) {
            return true;
        }
    }
    return false;
}
