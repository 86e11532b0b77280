// What a player could know of a frame.
#include "engine/observation.h"

#include "common/city/barriers.h"
#include "common/city/roads.h"
#include "common/memory.h"

#define FARTHEST 200.0F
#define FARTHEST_WALL 100.0F
#define FASTEST 50.0F
#define FULL_HEALTH 100.0F
#define STAR_SCALE 8.0F

typedef struct {
    const Frame *frame;
    Vec2 position, heading;
    int layer;
    Id car;
    float reach;
} Observer;

static Vec2 in_own_axes(const Observer *observer, Vec2 vector, float scale) {
    Vec2 own = vec(vec_dot(observer->heading, vector), vec_cross(observer->heading, vector));
    own = vec_scale(own, 1 / float_max(scale, vec_length(own)));
    return vec(float_clamp(own.x, -1, 1), float_clamp(own.y, -1, 1));
}

static dragnet_sight sight_of(const Observer *observer, Vec2 place, Vec2 going, float going_scale) {
    Vec2 offset = in_own_axes(observer, vec_sub(place, observer->position), FARTHEST);
    going = in_own_axes(observer, going, going_scale);
    return (dragnet_sight){1, offset.x, offset.y, going.x, going.y, 0};
}

static bool is_nearer(dragnet_sight sight, dragnet_sight other) {
    return other.present == 0 || sight.ahead * sight.ahead + sight.left * sight.left <
                                     other.ahead * other.ahead + other.left * other.left;
}

static bool is_in_reach(const Observer *observer, Vec2 place) {
    return vec_distance_squared(observer->position, place) <= observer->reach * observer->reach;
}

// Keeps the list in order of distance. The line of sight is the costly test, so it comes last.
static void keep_if_seen(const Observer *observer, dragnet_sight *list, size_t count, dragnet_sight sight,
                         Vec2 place, int layer) {
    if (!is_nearer(sight, list[count - 1]) ||
        !city_can_see(observer->frame->city, observer->position, observer->layer, place, layer)) {
        return;
    }
    size_t index = count - 1;
    for (; index > 0 && is_nearer(sight, list[index - 1]); index--) {
        list[index] = list[index - 1];
    }
    list[index] = sight;
}

static void observe_bodies(const Observer *observer, dragnet_observation *observation) {
    const Bodies *bodies = &observer->frame->bodies;
    for (uint32_t row = 0; row < bodies->count; row++) {
        Vec2 place = body_position(bodies, row);
        bool is_car = body_is_car(bodies, row);
        bool is_police = !body_is_down(bodies, row) && !body_is_aboard(bodies, row) &&
                         id_is_officer(is_car ? bodies->link[row] : bodies->id[row]);
        if (!(is_car || is_police) || bodies->id[row] == observer->car || !is_in_reach(observer, place)) {
            continue;
        }
        dragnet_sight sight = sight_of(observer, place, body_velocity(bodies, row), FASTEST);
        sight.is_car = is_car;
        keep_if_seen(observer, is_police ? observation->police : observation->traffic,
                     is_police ? COUNT_OF(observation->police) : COUNT_OF(observation->traffic), sight, place,
                     bodies->layer[row]);
    }
}

static void observe_strips(const Observer *observer, dragnet_observation *observation) {
    const Strips *strips = &observer->frame->strips;
    for (uint32_t row = 0; row < strips->count; row++) {
        Vec2 place = vec(strips->x[row], strips->y[row]);
        if (is_in_reach(observer, place)) {
            Vec2 heading = vec(strips->heading_x[row], strips->heading_y[row]);
            keep_if_seen(observer, &observation->strip, 1, sight_of(observer, place, heading, 1), place,
                         strips->layer[row]);
        }
    }
}

// Barriers stop only cars, and buildings stand only on the ground.
static void observe_walls(const Observer *observer, dragnet_observation *observation) {
    const City *city = observer->frame->city;
    size_t count = COUNT_OF(observation->walls);
    Vec2 turn = vec_from_angle((float)(2 * PI) / (float)count), direction = observer->heading;
    for (size_t ray = 0; ray < count; ray++, direction = vec_rotate(direction, turn)) {
        Vec2 from = observer->position, to = vec_along(from, direction, FARTHEST_WALL);
        WallHit hit;
        bool hits = observer->car != NO_ID ? city_first_obstacle(city, from, to, observer->layer, &hit)
                                           : observer->layer == 0 && city_first_wall(city, from, to, &hit);
        observation->walls[ray] = hits ? float_clamp(hit.share, 0, 1) : 1;
    }
}

// Most players are on a road, and a short search is much the quicker.
static void observe_road(const Observer *observer, dragnet_observation *observation) {
    const City *city = observer->frame->city;
    RoadSpot spot;
    if (road_nearest(city, observer->position, observer->layer, FARTHEST / 10, &spot) ||
        road_nearest(city, observer->position, observer->layer, FARTHEST, &spot)) {
        float sign = vec_dot(spot.direction, observer->heading) < 0 ? -1 : 1;
        observation->road = sight_of(observer, spot.position, vec_scale(spot.direction, sign), 1);
    }
}

static void observe_garages(const Observer *observer, dragnet_observation *observation) {
    const Garages *garages = &observer->frame->city->garages;
    float least = INFINITY;
    for (uint32_t row = 0; row < garages->count; row++) {
        Vec2 place = vec(garages->x[row], garages->y[row]);
        if (vec_distance_squared(observer->position, place) < least) {
            least = vec_distance_squared(observer->position, place);
            observation->garage = sight_of(observer, place, vec(0, 0), 1);
        }
    }
}

static void observe_self(const Observer *observer, uint32_t body, dragnet_observation *observation) {
    const Bodies *bodies = &observer->frame->bodies;
    Vec2 velocity = in_own_axes(observer, body_velocity(bodies, body), FASTEST);
    observation->speed_ahead = velocity.x;
    observation->speed_left = velocity.y;
    observation->heading_east = float_clamp(observer->heading.x, -1, 1);
    observation->heading_north = float_clamp(observer->heading.y, -1, 1);
    observation->health = float_min((float)bodies->health[body] / FULL_HEALTH, 1);
    uint32_t car = body_row(bodies, observer->car);
    if (car != NO_ROW) {
        observation->in_car = 1;
        observation->car_health = float_min((float)bodies->health[car] / FULL_HEALTH, 1);
        observation->punctured = (bodies->flags[car] & BODY_PUNCTURED) != 0;
    }
    const Suspects *suspects = &observer->frame->suspects;
    uint32_t suspect = table_find(&suspects->table, bodies->id[body]);
    if (suspect != NO_ROW) {
        observation->stars = float_min((float)suspects->stars[suspect] / STAR_SCALE, 1);
        observation->seen = suspects->seen[suspect] != 0;
    }
}

bool observation_make(const Frame *frame, uint32_t number, float reach, dragnet_observation *observation) {
    *observation = (dragnet_observation){0};
    const Bodies *bodies = &frame->bodies;
    uint32_t body = row_of_player(&bodies->table, number);
    if (body == NO_ROW) {
        return false;
    }
    Observer observer = {.frame = frame,
                         .position = body_position(bodies, body),
                         .heading = body_heading(bodies, body),
                         .layer = bodies->layer[body],
                         .car = bodies->link[body],
                         .reach = float_min(reach, FARTHEST)};
    observe_self(&observer, body, observation);
    observe_walls(&observer, observation);
    observe_road(&observer, observation);
    observe_garages(&observer, observation);
    observe_strips(&observer, observation);
    observe_bodies(&observer, observation);
    return true;
}
