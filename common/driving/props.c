// Outlines cars and the mouths of ramps. As with a building, the inside is to the left of each wall.
#include "common/driving/props.h"

#include "common/driving/ways.h"

#define CAR_REACH 10.0F
#define PLUG_REACH 50.0F
#define STANDING_SPEED 2.0F
#define RAMP_REACH 40.0F
// A body takes a ramp's layer on its deck, up to this far beyond the deck's half width from the junction.
#define RAMP_LENGTH 5.0F
#define THRESHOLD 0.5F
enum { CAR_SIDES = 4, RAMP_SIDES = 3, ROAD_ROOM = 48 };

static bool holds_point(const Bodies *bodies, uint32_t car, Vec2 point) {
    Vec2 offset = vec_sub(point, body_position(bodies, car)), heading = body_heading(bodies, car);
    return fabsf(vec_dot(heading, offset)) < CAR_HALF_LENGTH &&
           fabsf(vec_cross(heading, offset)) < CAR_HALF_WIDTH;
}

static void outline_car(const Bodies *bodies, uint32_t car, Wall sides[CAR_SIDES]) {
    static const Vec2 corners[CAR_SIDES] = {{CAR_HALF_LENGTH, CAR_HALF_WIDTH},
                                            {-CAR_HALF_LENGTH, CAR_HALF_WIDTH},
                                            {-CAR_HALF_LENGTH, -CAR_HALF_WIDTH},
                                            {CAR_HALF_LENGTH, -CAR_HALF_WIDTH}};
    for (int i = 0; i < CAR_SIDES; i++) {
        Vec2 corner = vec_add(body_position(bodies, car), vec_rotate(corners[i], body_heading(bodies, car)));
        sides[i].from = corner;
        sides[(i + CAR_SIDES - 1) % CAR_SIDES].to = corner;
    }
}

void props_add_car(Props *props, const Bodies *bodies, uint32_t row, Vec2 goal) {
    if (props->count + CAR_SIDES <= PROP_ROOM && body_is_car(bodies, row) &&
        body_speed(bodies, row) < STANDING_SPEED && !holds_point(bodies, row, goal)) {
        outline_car(bodies, row, &props->sides[props->count]);
        props->count += CAR_SIDES;
    }
}

void props_add_cars(Props *props, Driving *driving, FootPlace from, Vec2 goal) {
    const Bodies *bodies = &driving->frame->bodies;
    uint32_t rows[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(driving, from.position, from.layer, CAR_REACH, rows);
    for (uint32_t i = 0; i < count; i++) {
        props_add_car(props, bodies, rows[i], goal);
    }
    if (city_line_is_clear(driving->frame->city, from.position, goal)) {
        return;
    }
    // A car that stands near the goal may plug a gap. To forget it on the way round would be to turn back
    // to it.
    count = driving_look(driving, goal, from.layer, PLUG_REACH, rows);
    for (uint32_t i = 0; i < count; i++) {
        if (!(bodies->flags[rows[i]] & BODY_CIVILIAN) &&
            vec_distance(body_position(bodies, rows[i]), from.position) > CAR_REACH) {
            props_add_car(props, bodies, rows[i], goal);
        }
    }
}

// Its far end is open, as the ground goes on over or under the road.
static void add_mouth(Props *props, const City *city, Way way, Vec2 goal) {
    float half_width = city->roads.half_width[way_road(way)] + PAVEMENT_WIDTH,
          length = half_width + RAMP_LENGTH;
    RoadSpot near = way_spot(city, way, THRESHOLD), far = way_spot(city, way, length);
    if (props->count + RAMP_SIDES > PROP_ROOM || vec_distance(near.position, goal) < length) {
        return;
    }
    // Where the deck goes on past the junction, there is no way through between its two mouths.
    near.position =
        vec_along(near.position, near.direction, way_layer_goes_on(city, way) ? -2 * THRESHOLD : 0);
    // The sides are straight, and must clear the deck where it bends.
    Vec2 middle = way_spot(city, way, length / 2).position;
    half_width +=
        THRESHOLD +
        2 * vec_distance(middle, vec_mix(near.position, far.position,
                                         segment_nearest_share(near.position, far.position, middle)));
    const Vec2 corners[] = {vec_along(far.position, vec_left(far.direction), half_width),
                            vec_along(near.position, vec_left(near.direction), half_width),
                            vec_along(near.position, vec_left(near.direction), -half_width),
                            vec_along(far.position, vec_left(far.direction), -half_width)};
    for (uint32_t known = 0; known < props->count; known++) {
        if (vec_distance_squared(props->sides[known].from, corners[0]) == 0) {
            return;
        }
    }
    for (int side = 0; side < RAMP_SIDES; side++) {
        props->sides[props->count++] = (Wall){corners[side], corners[side + 1], NO_ROW};
    }
}

void props_add_ramps(Props *props, const City *city, Vec2 from, Vec2 goal) {
    uint32_t roads[ROAD_ROOM];
    uint32_t count = roads_near(city, from, RAMP_REACH, roads, ROAD_ROOM);
    for (uint32_t i = 0; i < 2 * count; i++) {
        Way way = 2 * roads[i / 2] + i % 2;
        uint32_t junction = way_start(city, way);
        if (city->roads.layer[way_road(way)] != 0 &&
            vec_distance(junction_position(city, junction), from) < RAMP_REACH &&
            junction_is_on_layer(city, junction, 0)) {
            add_mouth(props, city, way, goal);
        }
    }
}
