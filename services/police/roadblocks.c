// Roadblocks: R1. Their cars are units that are after no one, parked as at a post.
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "services/police/ahead.h"
#include "services/police/placing.h"
#include "services/police/scratch.h"
#include "services/police/steps.h"
#include "services/police/units.h"

// Between two cars. The weak spot is wider, and still too narrow for a car: a hit there turns both aside.
#define GAP 0.3F
#define WEAK_GAP 1.1F
// From a car's middle to its officers, and between two of them.
#define BEHIND 3.5F
#define SHOULDER_ROOM 1.6F
#define WALL_ROOM 0.1F
// It stands this far from a junction, a strip and another roadblock.
#define JUNCTION_ROOM 8.0F
#define STRIP_ROOM 25.0F
#define ROADBLOCK_ROOM 60.0F
// A player who is known to be this far beyond it, and no farther to one side, has got through.
#define WELL_PAST 15.0F
// One who is known to be going away, this far off and this long after it was set up, has taken another way.
#define TURNED_AWAY 60.0F
#define TURNED_AWAY_TIME 4.0F
#define LOOK_TIME 0.25F

// A line of cars across the road.
typedef struct {
    Placing middle;
    uint32_t cars;
} RoadblockLine;

static float half_span(uint32_t cars) {
    return (float)cars * CAR_HALF_LENGTH + (cars > 1 ? (WEAK_GAP + GAP * (float)(cars - 2)) / 2 : 0);
}

// The weak spot is in the middle, or next to it.
static Vec2 car_place(RoadblockLine line, uint32_t car) {
    float offset = CAR_HALF_LENGTH + (float)car * (2 * CAR_HALF_LENGTH + GAP) - half_span(line.cars);
    offset += line.cars > 1 && car >= line.cars / 2 ? WEAK_GAP - GAP : 0;
    return vec_along(line.middle.position, vec_left(line.middle.heading), offset);
}

static bool fits(const City *city, RoadblockLine line, float half_width) {
    if (line.middle.layer != 0) {
        return half_span(line.cars) + WALL_ROOM <= half_width + PAVEMENT_WIDTH;
    }
    // The sides and the middle of the cars, and where the officers stand.
    Vec2 arm = vec_scale(vec_left(line.middle.heading), half_span(line.cars));
    const float depths[] = {-CAR_HALF_WIDTH, 0, CAR_HALF_WIDTH, BEHIND};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        Vec2 middle = vec_along(line.middle.position, line.middle.heading, depths[i]);
        if (city_line_clearance(city, vec_sub(middle, arm), vec_add(middle, arm), WALL_ROOM) < WALL_ROOM) {
            return false;
        }
    }
    return true;
}

// As many cars as span the road, or one fewer where the walls are close. None if that leaves a way past.
static RoadblockLine line_across(const City *city, Ahead ahead) {
    float half_width = ahead_half_width(city, ahead);
    RoadblockLine line = {ahead_placing(city, ahead), 1};
    while (half_span(line.cars) < half_width - CAR_HALF_WIDTH) {
        line.cars++;
    }
    if (!fits(city, line, half_width)) {
        line.cars--;
        bool will_do = line.cars > 0 && half_span(line.cars) > half_width - 2 * CAR_HALF_WIDTH &&
                       fits(city, line, half_width);
        line.cars = will_do ? line.cars : 0;
    }
    return line;
}

static bool is_near_a_new_strip(const Book *book, Vec2 place) {
    const Requests *requests = &book->requests;
    for (uint32_t row = 0; row < requests->count; row++) {
        if (requests->type[row] == REQUEST_LAY_STRIP &&
            vec_distance(vec(requests->x[row], requests->y[row]), place) < STRIP_ROOM) {
            return true;
        }
    }
    return false;
}

Id roadblocks_car_within(const Book *book, Vec2 place, float reach) {
    const RoadblockCars *cars = &book->roadblock_cars;
    for (uint32_t row = 0; row < cars->count; row++) {
        bool is_near = vec_distance(vec(cars->x[row], cars->y[row]), place) < reach;
        uint32_t unit = is_near ? table_find(&book->units.table, cars->id[row]) : NO_ROW;
        if (unit != NO_ROW) {
            return book->units.car[unit];
        }
    }
    return NO_ID;
}

static bool is_free(const Book *book, const Frame *frame, RoadblockLine line) {
    Vec2 middle = line.middle.position;
    if (line.cars == 0 || roadblocks_car_within(book, middle, ROADBLOCK_ROOM) != NO_ID ||
        is_near_a_new_strip(book, middle) ||
        ahead_police_car(&frame->bodies, line.middle, half_span(line.cars)) != NO_ID) {
        return false;
    }
    for (uint32_t car = 0; car < line.cars; car++) {
        Placing placing = {car_place(line, car), line.middle.heading, line.middle.layer};
        Placing behind = {vec_along(placing.position, placing.heading, BEHIND), placing.heading,
                          placing.layer};
        if (!placing_is_free(book, frame, placing, ELBOW_ROOM) ||
            !placing_is_free(book, frame, behind, ELBOW_ROOM)) {
            return false;
        }
    }
    return true;
}

// A unit that is coming up the road to meet the player would find its way barred.
static bool cuts_off_a_unit(const Book *book, const Frame *frame, uint32_t suspect, Placing middle) {
    Squad squad = police_squad(&book->police, suspect);
    for (uint32_t i = 0; i < squad.count; i++) {
        uint32_t leader = police_leader(&book->police, squad.units[i]);
        Vec2 offset = vec_sub(units_position(book, frame, squad.units[i]), middle.position);
        float beyond = vec_dot(offset, middle.heading);
        if (beyond > 0 && beyond < book->settings.spawn_max &&
            fabsf(vec_cross(middle.heading, offset)) < WELL_PAST &&
            (leader == NO_ROW || vec_dot(body_heading(&frame->bodies, leader), middle.heading) < 0)) {
            return true;
        }
    }
    return false;
}

static bool is_a_fork(const City *city, uint32_t junction) {
    return city->first_exit[junction + 1] - city->first_exit[junction] > 2;
}

static bool is_by_a_junction(const City *city, RoadPlace place) {
    float left = city->roads.length[way_road(place.way)] - place.travelled;
    return (place.travelled < JUNCTION_ROOM && is_a_fork(city, way_start(city, place.way))) ||
           (left < JUNCTION_ROOM && is_a_fork(city, way_end(city, place.way)));
}

// Gives the unit's number. The cars point toward the weak spot.
static uint32_t park_car(Book *book, const Frame *frame, RoadblockLine line, uint32_t car, uint32_t crew) {
    Placing middle = line.middle, stands[MOST_CREW];
    Vec2 across = vec_left(middle.heading);
    Placing placing = {car_place(line, car), vec_scale(across, car < line.cars / 2 ? 1 : -1), middle.layer};
    for (uint32_t seat = 0; seat < crew; seat++) {
        Vec2 place =
            vec_along(placing.position, across, SHOULDER_ROOM * ((float)seat - (float)(crew - 1) / 2));
        stands[seat] =
            (Placing){vec_along(place, middle.heading, BEHIND), vec_scale(middle.heading, -1), middle.layer};
    }
    uint32_t unit = units_park(book, frame, placing, stands, crew);
    return book->units.id[unit];
}

static void set_up(Book *book, const Frame *frame, uint32_t suspect, RoadblockLine line) {
    Placing middle = line.middle;
    RoadblockCarsRow row = {.target = book->suspects.id[suspect],
                            .tick = frame->tick,
                            .x = middle.position.x,
                            .y = middle.position.y,
                            .heading_x = middle.heading.x,
                            .heading_y = middle.heading.y,
                            .half_length = half_span(line.cars),
                            .layer = (int8_t)middle.layer};
    for (uint32_t car = 0; car < line.cars; car++) {
        row.id = park_car(book, frame, line, car, suspect_ladder_row(book, suspect)->crew);
        row.roadblock = car == 0 ? row.id : row.roadblock;
        roadblock_cars_add(&book->roadblock_cars, row);
    }
    book->files.roadblock_tick[suspect] = frame->tick + frame_ticks(frame, book->settings.roadblock_interval);
    book_report(book, row.target, middle.position,
                (EventsRow){.type = EVENT_ROADBLOCK,
                            .actor = row.roadblock,
                            .a = vec_angle(middle.heading) / RADIANS_PER_DEGREE,
                            .b = (float)line.cars});
}

// Whether there was a place for it.
static bool set_up_ahead(Book *book, const Frame *frame, uint32_t suspect) {
    const City *city = frame->city;
    Ahead ahead;
    for (bool has_place = ahead_start(book, frame, suspect, &ahead); has_place;
         has_place = ahead_advance(book, city, &ahead)) {
        Placing middle = ahead_placing(city, ahead);
        float radius = ahead_half_width(city, ahead) + BEHIND;
        if (is_by_a_junction(city, ahead.place) || cuts_off_a_unit(book, frame, suspect, middle) ||
            placing_is_watched(book, middle.position, middle.layer, radius)) {
            continue;
        }
        RoadblockLine line = line_across(city, ahead);
        if (is_free(book, frame, line)) {
            set_up(book, frame, suspect, line);
            return true;
        }
    }
    return false;
}

static void consider(Book *book, const Frame *frame, uint32_t suspect) {
    uint32_t body = suspect_body(book, suspect), earliest = book->files.roadblock_tick[suspect];
    if (car_driven_by(&frame->bodies, body) == NO_ROW ||
        body_speed(&frame->bodies, body) <= book->settings.strip_speed) {
        book_explain(book, suspect, REASON_ROADBLOCK_SLOW, NO_ID, 0, 0);
    } else if (frame->tick < earliest) {
        book_explain(book, suspect, REASON_ROADBLOCK_INTERVAL, NO_ID,
                     ticks_in_seconds(frame, earliest - frame->tick), 0);
    } else if (ahead_lacks_news(book, frame, suspect)) {
        book_explain(book, suspect, REASON_ROADBLOCK_NO_NEWS, NO_ID,
                     ticks_in_seconds(frame, frame->tick - book->files.clock_tick[suspect]), 0);
    } else if (frame->tick % (frame_ticks(frame, LOOK_TIME) + 1) != 0 ||
               !set_up_ahead(book, frame, suspect)) {
        book_explain(book, suspect, REASON_ROADBLOCK_NO_PLACE, NO_ID, 0, 0);
    }
}

// By the radio alone, as its officers then drive off (S4).
static bool has_served(const Book *book, const Frame *frame, RoadblockCarsRow block, uint32_t suspect) {
    Vec2 offset = vec_sub(suspect_known_position(book, suspect), vec(block.x, block.y));
    Vec2 heading = vec(block.heading_x, block.heading_y);
    float age = ticks_in_seconds(frame, frame->tick - block.tick), beyond = vec_dot(offset, heading);
    bool is_going_away = vec_dot(suspect_known_velocity(book, suspect), offset) > 0;
    bool is_through = beyond > WELL_PAST && fabsf(vec_cross(heading, offset)) < block.half_length + WELL_PAST;
    return frame->tick - block.tick >= frame_ticks(frame, book->settings.roadblock_time) ||
           (is_going_away && (is_through || (age > TURNED_AWAY_TIME && vec_length(offset) > TURNED_AWAY)));
}

// Leaves in `counts` how many still stand for each suspect.
static void take_down_the_spent(Book *book, const Frame *frame, uint32_t *counts) {
    RoadblockCars *cars = &book->roadblock_cars;
    uint32_t kept = 0, last = NO_UNIT;
    for (uint32_t row = 0; row < cars->count; row++) {
        RoadblockCarsRow block = roadblock_cars_get(cars, row);
        uint32_t unit = table_find(&book->units.table, block.id), suspect = suspect_row(book, block.target);
        if (unit == NO_ROW || unit_is_released(book, unit)) {
            continue;
        }
        bool is_first = block.roadblock != last;
        if (suspect == NO_ROW || has_served(book, frame, block, suspect) ||
            (is_first && counts[suspect] >= suspect_ladder_row(book, suspect)->roadblocks)) {
            units_release(book, frame, unit);
            continue;
        }
        if (is_first) {
            counts[suspect]++;
            book_explain(book, suspect, REASON_ROADBLOCK_STANDS, block.roadblock,
                         vec_distance(vec(block.x, block.y), suspect_true_position(book, frame, suspect)), 0);
        }
        last = block.roadblock;
        roadblock_cars_set(cars, kept++, block);
    }
    cars->count = kept;
}

void roadblocks_run(Book *book, const Frame *frame) {
    uint32_t *counts = police_scratch_counts(book->scratch, book->suspects.count);
    take_down_the_spent(book, frame, counts);
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        if (counts[suspect] < suspect_ladder_row(book, suspect)->roadblocks) {
            consider(book, frame, suspect);
        }
    }
}
