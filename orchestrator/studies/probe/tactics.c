// Lays each tactic's track out on the map, and writes it as a script.
#include "orchestrator/studies/probe/tactics.h"

#include "common/city/barriers.h"
#include "common/memory.h"
#include "common/public/bodies.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/texts.h"

#include <stdio.h>
#include <stdlib.h>

enum { CIRCLE_POINTS = 8, ROADS_AT_A_BARRIER = 16, RAY_STEPS = 6, DOOR_SECONDS = 2 };
// With more than one corner, it is hiding as rule S3 intends.
enum { MOST_SLIP_POINTS = 3 };
#define RUNNING_SPEED 6.0F
#define DRIVING_SPEED 12.0F
#define CIRCLING_SPEED 8.0F
#define CIRCLE_RADIUS 9.0F
#define CIRCLE_CLEARANCE 11.0F
#define SHUTTLE_REACH 15.0F
#define SHORTEST_SHUTTLE 5.0F
#define ROAD_STEP 5.0F
#define RUN_UP 40.0F
#define WATCHED_FROM 25.0F
#define NEAREST_WATCH 10.0F
#define LONGEST_DRIVEN_LAP 600.0F
#define LONGEST_RUN_LAP 240.0F
#define ROUND_THE_WALLS 1.0F
#define LONGEST_SLIP 60.0F
#define BEYOND 30.0F
#define NEXT_GARAGE 120.0F
// A watched player waits for their stars, and for the police car to be sent.
#define SETTING_OFF 2.0F
#define STOPPING_SECONDS 6.0F

#define TACTIC_ROW(constant, name, words) {name, words},
static const struct { const char *name, *words; } NAMES[] = {TACTICS(TACTIC_ROW)};

const char *tactic_name(Tactic tactic) {
    return NAMES[tactic].name;
}

const char *tactic_words(Tactic tactic) {
    return NAMES[tactic].words;
}

// The player starts at the first point of `once`, or else of `loop`, or else at the place.
typedef struct {
    const City *city;
    const ProbePlace *place;
    bool car, gets_in_and_out;
    float speed;
    ProbeTrack once, loop;
    ProbeTrack watch; // from the player's start back to the police car; empty if there is none
} Moves;

typedef enum { STRAIGHT_ON, STRAIGHT_BACK, ROUND_THE_BLOCK } Following;

// NO_ROW at a dead end.
static Way next_way(const City *city, Way way, Following following) {
    uint32_t junction = way_end(city, way);
    Vec2 heading = way_spot(city, way, city->roads.length[way_road(way)]).direction;
    Way best = NO_ROW;
    float best_merit = -INFINITY;
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        Way next = city->exits[exit];
        Vec2 onward = way_spot(city, next, 0).direction;
        float turn = vec_angle(vec(vec_dot(heading, onward), vec_cross(heading, onward)));
        float merit = following == ROUND_THE_BLOCK ? turn : -fabsf(turn);
        bool is_blind = following == ROUND_THE_BLOCK && junction_degree(city, way_end(city, next)) == 1;
        if (next != way_reversed(way) && !is_blind && merit > best_merit) {
            best = next;
            best_merit = merit;
        }
    }
    return best;
}

// What is followed back will be driven the other way, so it takes that way's lane.
static Vec2 lane_point(const City *city, Way way, float travelled, Following following) {
    RoadSpot spot = way_spot(city, way, travelled);
    Way driven = following == STRAIGHT_BACK ? way_reversed(way) : way;
    float left = way_lanes(city, driven) ? way_lane_offset(city, driven, 0) : 0;
    return vec_along(spot.position, vec_left(spot.direction), driven == way ? left : -left);
}

// Adds the roads from a point of a way, for `distance` or to a dead end. True if they led back to that point.
static bool follow(const City *city, Way first, float start, float distance, Following following,
                   ProbeTrack *track) {
    Way way = first;
    float travelled = start;
    bool is_back = false;
    for (int step = 0; (float)step * ROAD_STEP <= distance; step++) {
        while (travelled > city->roads.length[way_road(way)]) {
            travelled -= city->roads.length[way_road(way)];
            way = next_way(city, way, following);
            if (way == NO_ROW) {
                return false;
            }
            is_back = is_back || way == first;
        }
        if (is_back && (way != first || travelled >= start)) {
            return true;
        }
        if (!track_add(track, lane_point(city, way, travelled, following))) {
            return false;
        }
        travelled += ROAD_STEP;
    }
    return false;
}

static ProbeTrack road_behind(const Moves *moves, float distance) {
    const ProbePlace *place = moves->place;
    ProbeTrack track = {0};
    follow(moves->city, way_reversed(place->way),
           float_max(moves->city->roads.length[way_road(place->way)] - place->travelled, 0), distance,
           STRAIGHT_BACK, &track);
    return track;
}

// Starts the player `run_up` before the place's point of the road, with a police car behind. A post stands on
// the ground, and sees no other layer.
static bool approach(Moves *moves, float run_up) {
    moves->once = road_behind(moves, run_up);
    track_reverse(&moves->once);
    ProbeTrack further = road_behind(moves, run_up + WATCHED_FROM);
    if (moves->once.count == 0) {
        return false;
    }
    Vec2 start = moves->once.points[0], post = further.points[further.count - 1];
    moves->watch = (ProbeTrack){{start, post}, 2};
    return vec_distance(start, post) >= NEAREST_WATCH && city_building_at(moves->city, start) == NO_ROW &&
           city_building_at(moves->city, post) == NO_ROW && city_line_is_clear(moves->city, start, post) &&
           road_layer_at(moves->city, start) == 0;
}

static bool add_path(Moves *moves) {
    const ProbeTrack *path = &moves->place->path;
    bool ok = true;
    for (uint32_t index = 1; ok && index < path->count; index++) {
        ok = track_add(&moves->once, path->points[index]);
    }
    return ok;
}

// As far from the place as a person can run straight, up to `distance`.
static Vec2 run_from_place(const Moves *moves, Vec2 direction, float distance) {
    Vec2 from = moves->place->position;
    for (int steps = RAY_STEPS; steps > 0; steps--) {
        Vec2 to = vec_along(from, direction, distance * (float)steps / RAY_STEPS);
        if (reach_is_clear(moves->city, ON_FOOT, from, to)) {
            return to;
        }
    }
    return from;
}

static bool stand(Moves *moves) {
    return moves->place->kind != AT_GARAGE;
}

static bool park(Moves *moves) {
    const ProbePlace *place = moves->place;
    Vec2 half = vec_scale(place->direction, CAR_HALF_LENGTH - CAR_HALF_WIDTH);
    moves->car = true;
    return place->is_drivable && place->kind != AT_GARAGE &&
           (place->is_on_road || reach_is_clear(moves->city, BY_CAR, vec_sub(place->position, half),
                                                vec_add(place->position, half)));
}

static bool in_and_out(Moves *moves) {
    moves->gets_in_and_out = true;
    return moves->place->is_on_road && park(moves);
}

static bool circle(Moves *moves) {
    const ProbePlace *place = moves->place;
    moves->car = true;
    moves->speed = CIRCLING_SPEED;
    for (int point = 0; point < CIRCLE_POINTS; point++) {
        Vec2 outward = vec_from_angle((float)(2 * PI * point / CIRCLE_POINTS));
        track_add(&moves->loop, vec_along(place->position, outward, CIRCLE_RADIUS));
    }
    return place->is_drivable && place->kind != AT_GARAGE &&
           moves->city->roads.layer[way_road(place->way)] == 0 &&
           city_clearance(moves->city, place->position, CIRCLE_CLEARANCE) >= CIRCLE_CLEARANCE &&
           city_barrier_clearance(moves->city, place->position, 0, CIRCLE_CLEARANCE) >= CIRCLE_CLEARANCE;
}

static bool shuttle(Moves *moves) {
    const ProbePlace *place = moves->place;
    if (place->kind == AT_RAMP || place->kind == AT_OTHER_LAYER) {
        ProbeTrack there = road_behind(moves, 2 * SHUTTLE_REACH);
        moves->loop = there;
        for (uint32_t index = there.count; index-- > 2;) {
            track_add(&moves->loop, there.points[index - 1]);
        }
    } else {
        moves->loop = (ProbeTrack){{run_from_place(moves, place->direction, SHUTTLE_REACH),
                                    run_from_place(moves, place->direction, -SHUTTLE_REACH)},
                                   2};
    }
    return place->kind != AT_GARAGE && track_length(&moves->loop) >= SHORTEST_SHUTTLE;
}

// Round the smallest box that holds the building and is square to the place's wall.
static bool lap_building(Moves *moves) {
    const City *city = moves->city;
    const ProbePlace *place = moves->place;
    Vec2 along = place->direction;
    Bounds box = NO_BOUNDS;
    for (uint32_t corner = 0; corner < city->rings.corner_count[place->ring]; corner++) {
        Vec2 point = city_point(&city->corners, city->rings.first_corner[place->ring] + corner);
        box = bounds_with(box, vec_rotate(vec_sub(point, place->position), vec(along.x, -along.y)));
    }
    box = bounds_grown(box, ROUND_THE_WALLS);
    const Vec2 corners[] = {vec(box.high.x, box.low.y), box.high, vec(box.low.x, box.high.y), box.low};
    Vec2 from = place->position;
    for (size_t index = 0; index <= COUNT_OF(corners); index++) {
        Vec2 to = vec_add(place->position, vec_rotate(corners[index % COUNT_OF(corners)], along));
        if (!reach_is_clear(city, ON_FOOT, from, to)) {
            return false;
        }
        moves->loop.points[index] = from = to;
    }
    moves->loop.count = COUNT_OF(corners);
    moves->once = (ProbeTrack){{place->position}, 1};
    return 2 * (bounds_size(box).x + bounds_size(box).y) <= LONGEST_RUN_LAP;
}

static bool lap(Moves *moves) {
    const ProbePlace *place = moves->place;
    if (place->ring != NO_ROW) {
        return lap_building(moves);
    }
    moves->car = true;
    moves->speed = DRIVING_SPEED;
    return place->kind == AT_STREET && place->is_drivable && approach(moves, 0) &&
           follow(moves->city, place->way, place->travelled + ROAD_STEP, LONGEST_DRIVEN_LAP, ROUND_THE_BLOCK,
                  &moves->loop);
}

static bool slip_past_barrier(Moves *moves) {
    const City *city = moves->city;
    Vec2 barrier = junction_position(city, way_end(city, moves->place->way));
    uint32_t roads[ROADS_AT_A_BARRIER];
    for (uint32_t count = roads_near(city, barrier, 1, roads, COUNT_OF(roads)); count-- > 0;) {
        for (Way way = 2 * roads[count]; way_road(way) == roads[count]; way++) {
            if (way != way_reversed(moves->place->way) &&
                vec_distance(junction_position(city, way_start(city, way)), barrier) < 1) {
                follow(city, way, 0, LONGEST_SLIP, STRAIGHT_ON, &moves->once);
                return true;
            }
        }
    }
    return false;
}

static bool slip(Moves *moves) {
    const ProbePlace *place = moves->place;
    if (place->kind == AT_BARRIER) {
        return place->is_drivable && approach(moves, 0) && slip_past_barrier(moves);
    }
    if (place->kind != AT_GAP || place->path.count > MOST_SLIP_POINTS ||
        track_length(&place->path) > LONGEST_SLIP || !approach(moves, 0) || !add_path(moves)) {
        return false;
    }
    Vec2 last_leg = vec_sub(place->position, place->path.points[place->path.count - 2]);
    return track_add(&moves->once, run_from_place(moves, place->direction,
                                                  copysignf(BEYOND, vec_dot(last_leg, place->direction))));
}

static bool change_layer(Moves *moves) {
    const ProbePlace *place = moves->place;
    moves->car = true;
    moves->speed = DRIVING_SPEED;
    if (place->kind != AT_RAMP || !place->is_drivable || !approach(moves, RUN_UP)) {
        return false;
    }
    float left = moves->city->roads.length[way_road(place->way)] - place->travelled;
    follow(moves->city, place->way, place->travelled, float_min(left - ROAD_STEP, BEYOND), STRAIGHT_ON,
           &moves->once);
    return true;
}

// Another garage that is a straight drive away, or else a point of the way in that is outside this one.
static bool find_other_stop(const Moves *moves, Vec2 *stop) {
    const Garages *garages = &moves->city->garages;
    Vec2 here = moves->place->position;
    float nearest = NEXT_GARAGE, radius = 0;
    for (uint32_t row = 0; row < garages->count; row++) {
        Vec2 other = vec(garages->x[row], garages->y[row]);
        float distance = vec_distance(here, other);
        radius = distance == 0 ? garages->radius[row] : radius;
        if (distance > 0 && distance < nearest && reach_is_clear(moves->city, BY_CAR, here, other)) {
            nearest = distance;
            *stop = other;
        }
    }
    if (nearest == NEXT_GARAGE) {
        Vec2 back = vec_unit(vec_sub(moves->once.points[moves->once.count - 2], here));
        *stop = vec_along(here, back, radius + CAR_HALF_LENGTH);
    }
    return reach_is_clear(moves->city, BY_CAR, here, *stop);
}

static bool hop(Moves *moves) {
    moves->car = true;
    moves->speed = CIRCLING_SPEED;
    moves->loop = (ProbeTrack){{[1] = moves->place->position}, 2};
    return moves->place->kind == AT_GARAGE && approach(moves, RUN_UP / 2) && add_path(moves) &&
           find_other_stop(moves, &moves->loop.points[0]);
}

static char *pose_text(Vec2 position, Vec2 direction) {
    return memory_format("at: [%.2f, %.2f], heading: %.1f", position.x, position.y,
                         vec_angle(direction) / RADIANS_PER_DEGREE);
}

static void print_go(FILE *out, float time, const ProbeTrack *track, uint32_t first, float speed) {
    fprintf(out, "{time: %.0f, do: go, speed: %g, to: [", time, speed);
    for (uint32_t index = first; index < track->count; index++) {
        fprintf(out, "%s[%.2f, %.2f]", index > first ? ", " : "", track->points[index].x,
                track->points[index].y);
    }
    fputc(']', out);
}

static char *script_text(const Moves *moves, float seconds) {
    PrintedText script;
    FILE *out = text_stream(&script);
    float time = moves->watch.count ? SETTING_OFF : 0;
    if (moves->once.count > 1) {
        print_go(out, time, &moves->once, 1, moves->speed);
        fputs(moves->loop.count ? "}, " : "}", out);
        time += track_length(&moves->once) / moves->speed + STOPPING_SECONDS;
    }
    for (int turn = 1; moves->gets_in_and_out && (float)(turn * DOOR_SECONDS) < seconds; turn++) {
        fprintf(out, "%s{time: %d, do: %s}", turn > 1 ? ", " : "", turn * DOOR_SECONDS,
                turn % 2 ? "exit" : "enter");
    }
    const ProbeTrack *loop = &moves->loop;
    if (loop->count) {
        float length = track_length(loop) + vec_distance(loop->points[0], loop->points[loop->count - 1]);
        print_go(out, time, loop, 0, moves->speed);
        fprintf(out, ", laps: %.0f}", float_min(ceilf(seconds * moves->speed / length) + 1, MOST_LAPS));
    }
    fclose(out);
    return script.text;
}

static char *start_text(const Moves *moves) {
    const ProbeTrack *first = moves->once.count ? &moves->once : &moves->loop;
    Vec2 start = first->count ? first->points[0] : moves->place->position;
    Vec2 direction = first->count > 1 ? vec_sub(first->points[1], start) : moves->place->direction;
    char *pose = pose_text(start, direction),
         *text = memory_format("%s%s", pose, moves->car ? ", car: true" : "");
    free(pose);
    return text;
}

static float farthest_point(const ProbeTrack *track, Vec2 from, float farthest) {
    for (uint32_t index = 0; index < track->count; index++) {
        farthest = float_max(farthest, vec_distance(track->points[index], from));
    }
    return farthest;
}

bool tactic_write(const City *city, const ProbePlace *place, Tactic tactic, float seconds, Trick *trick) {
    static bool (*const LAY_OUT[TACTIC_COUNT])(Moves *) = {stand, park, in_and_out,   circle, shuttle,
                                                           lap,   slip, change_layer, hop};
    Moves moves = {city, place, .speed = RUNNING_SPEED};
    if (!LAY_OUT[tactic](&moves)) {
        return false;
    }
    const Vec2 *watch = moves.watch.points;
    *trick = (Trick){
        tactic,
        place,
        start_text(&moves),
        script_text(&moves, seconds),
        moves.watch.count ? pose_text(watch[1], vec_sub(watch[0], watch[1])) : NULL,
        farthest_point(&moves.once, place->position, farthest_point(&moves.loop, place->position, 0))};
    return true;
}

void trick_free(Trick *trick) {
    free(trick->start);
    free(trick->script);
    free(trick->post);
}
