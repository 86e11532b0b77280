// Nail strips: N1 and N2. The sim does the puncturing.
#include "common/city/roads.h"
#include "services/police/course.h"
#include "services/police/placing.h"
#include "services/police/scratch.h"
#include "services/police/steps.h"

// A player has turned away when this many looks in a row find them off course: a swerve is not enough.
enum { MISSES_TO_TURN_AWAY = 3 };
#define LOOK_TIME 0.25F
// One who is slower than this has no course to judge.
#define CRAWL 1.0F
// A car this far beyond the line has all its wheels over it.
#define WELL_PAST (CAR_HALF_LENGTH + 1)
// How near the strip a player is to be passing it, and not on another leg of a winding road.
#define ALONGSIDE 8.0F
// What an officer at speed needs to get round a strip.
#define WARNING_TIME 2.5F
// The places that are tried for a strip lie this far apart.
#define PLACE_SPACING 5.0F

void police_lay_strip(Police *police, const Frame *frame, uint32_t suspect, Placing placing,
                      float half_length) {
    Book *book = book_of(police);
    // Strips that another police laid may still be in the world.
    do {
        book->serials.strip[0]++;
    } while (table_find(&frame->strips.table, book->serials.strip[0]) != NO_ROW);
    book->files.strip[suspect] = book->serials.strip[0];
    book->files.strip_tick[suspect] = frame->tick;
    book->files.had_strip[suspect] = true;
    book->files.strip_misses[suspect] = 0;
    book_request_at(book, placing,
                    (RequestsRow){.type = REQUEST_LAY_STRIP,
                                  .id = book->files.strip[suspect],
                                  .other = book->suspects.id[suspect],
                                  .amount = half_length});
}

void police_lift_strip(Police *police, uint32_t suspect) {
    book_of(police)->files.strip[suspect] = NO_STRIP;
}

static bool has_passed(const Frame *frame, uint32_t body, const StripsRow *strip) {
    Vec2 offset = vec_sub(body_position(&frame->bodies, body), vec(strip->x, strip->y));
    Vec2 heading = vec(strip->heading_x, strip->heading_y);
    float beyond = vec_dot(offset, heading) - WELL_PAST;
    return vec_dot(body_velocity(&frame->bodies, body), heading) >= 0 && beyond > 0 &&
           beyond < ALONGSIDE + body_speed(&frame->bodies, body) * frame->step &&
           fabsf(vec_cross(heading, offset)) < strip->half_length + ALONGSIDE;
}

static bool is_off_course(const Book *book, const Frame *frame, uint32_t body, Vec2 strip) {
    Vec2 to_strip = vec_sub(strip, body_position(&frame->bodies, body));
    float reach = book->settings.strip_farthest + ALONGSIDE;
    if (vec_length(to_strip) > reach) {
        return true;
    }
    if (body_speed(&frame->bodies, body) < CRAWL) {
        return false;
    }
    RoadPlace place;
    return course_find(book->scratch, frame, body, &place)
               ? !course_leads_to(frame->city, place, reach, strip)
               : vec_dot(body_velocity(&frame->bodies, body), to_strip) <= 0;
}

static bool has_turned_away(Book *book, const Frame *frame, uint32_t suspect, Vec2 strip) {
    uint8_t *misses = &book->files.strip_misses[suspect];
    if ((frame->tick - book->files.strip_tick[suspect]) % (frame_ticks(frame, LOOK_TIME) + 1) == 0) {
        *misses = is_off_course(book, frame, suspect_body(book, suspect), strip) ? *misses + 1 : 0;
    }
    return *misses >= MISSES_TO_TURN_AWAY;
}

static void tend_strip(Book *book, const Frame *frame, uint32_t suspect) {
    uint32_t row = table_find(&frame->strips.table, book->files.strip[suspect]);
    if (row == NO_ROW || !suspect_ladder_row(book, suspect)->strips) {
        police_lift_strip(&book->police, suspect);
        return;
    }
    StripsRow strip = strips_get(&frame->strips, row);
    Vec2 middle = vec(strip.x, strip.y);
    if (has_passed(frame, suspect_body(book, suspect), &strip) ||
        has_turned_away(book, frame, suspect, middle)) {
        police_lift_strip(&book->police, suspect);
    } else {
        float distance = vec_distance(middle, suspect_true_position(book, frame, suspect));
        book_explain(book, suspect, REASON_STRIP_LAID, strip.id, distance, 0);
    }
}

// A police car that would be on the strip before its driver could steer round it (N3), or NO_ID.
static Id police_car_in_the_way(const Bodies *bodies, Placing placing, float half_length) {
    Rows cars = bodies_cars_of(bodies, ROLE_POLICE);
    for (uint32_t row = cars.first; row < cars.end; row++) {
        Vec2 now = body_position(bodies, row);
        Vec2 soon = vec_along(now, body_velocity(bodies, row), WARNING_TIME);
        Vec2 nearest = vec_mix(now, soon, segment_nearest_share(now, soon, placing.position));
        if (id_is_officer(bodies->link[row]) && bodies->layer[row] == placing.layer &&
            body_speed(bodies, row) > CRAWL &&
            vec_distance(nearest, placing.position) < half_length + CAR_HALF_LENGTH) {
            return bodies->id[row];
        }
    }
    return NO_ID;
}

// A player who would see some part of a strip there, or NO_ID.
static Id watcher_of(Book *book, const City *city, RoadPlace place) {
    uint32_t road = way_road(place.way);
    return placing_watcher(book, way_spot(city, place.way, place.travelled).position, city->roads.layer[road],
                           city->roads.half_width[road]);
}

// Moves on, by at most `room`, to the first place that no player sees. Whether there is one.
static bool move_out_of_sight(Book *book, const City *city, RoadPlace *place, float room) {
    while (watcher_of(book, city, *place) != NO_ID) {
        if (room <= 0 || !course_advance(city, place, float_min(room, PLACE_SPACING))) {
            return false;
        }
        room -= PLACE_SPACING;
    }
    return true;
}

static void lay_ahead(Book *book, const Frame *frame, uint32_t suspect, float speed) {
    const PoliceSettings *settings = &book->settings;
    const City *city = frame->city;
    float lead = float_clamp(speed * settings->strip_lead, settings->strip_nearest, settings->strip_farthest);
    RoadPlace place;
    // The strip shows in the coming frame, by which time the player has moved on.
    if (!course_find(book->scratch, frame, suspect_body(book, suspect), &place) ||
        !course_advance(city, &place, lead + speed * frame->step)) {
        book_explain(book, suspect, REASON_STRIP_NO_ROAD, NO_ID, 0, 0);
        return;
    }
    RoadPlace first = place;
    if (settings->strip_memory > 0 &&
        !move_out_of_sight(book, city, &place, settings->strip_farthest - lead)) {
        book_explain(book, suspect, REASON_STRIP_IN_SIGHT, watcher_of(book, city, first), 0, 0);
        return;
    }
    RoadSpot spot = way_spot(city, place.way, place.travelled);
    uint32_t road = way_road(place.way);
    Placing placing = {spot.position, spot.direction, city->roads.layer[road]};
    Id car = police_car_in_the_way(&frame->bodies, placing, city->roads.half_width[road]);
    if (car != NO_ID) {
        book_explain(book, suspect, REASON_STRIP_IN_THE_WAY, car, 0, 0);
        return;
    }
    police_lay_strip(&book->police, frame, suspect, placing, city->roads.half_width[road]);
    book_explain(book, suspect, REASON_STRIP_LAID, book->files.strip[suspect],
                 vec_distance(spot.position, suspect_true_position(book, frame, suspect)), 0);
}

static void consider_strip(Book *book, const Frame *frame, uint32_t suspect) {
    uint32_t body = suspect_body(book, suspect);
    float speed = body_speed(&frame->bodies, body);
    uint32_t since = frame->tick - book->files.strip_tick[suspect];
    uint32_t interval = frame_ticks(frame, book->settings.strip_interval);
    uint32_t news_age = frame->tick - book->files.clock_tick[suspect];
    if (car_driven_by(&frame->bodies, body) == NO_ROW) {
        book_explain(book, suspect, REASON_STRIP_NO_CAR, NO_ID, 0, 0);
    } else if (speed <= book->settings.strip_speed) {
        book_explain(book, suspect, REASON_STRIP_SLOW, NO_ID, speed, 0);
    } else if (book->files.had_strip[suspect] && since < interval) {
        book_explain(book, suspect, REASON_STRIP_INTERVAL, NO_ID, ticks_in_seconds(frame, interval - since),
                     0);
    } else if (book->settings.strip_memory > 0 &&
               news_age > frame_ticks(frame, book->settings.strip_memory)) {
        book_explain(book, suspect, REASON_STRIP_NO_NEWS, NO_ID, ticks_in_seconds(frame, news_age), 0);
    } else {
        lay_ahead(book, frame, suspect, speed);
    }
}

void police_stock_strips(Police *police, const Frame *frame) {
    Book *book = book_of(police);
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        if (book->files.strip[suspect] != NO_STRIP) {
            tend_strip(book, frame, suspect);
        }
        if (book->files.strip[suspect] == NO_STRIP && suspect_ladder_row(book, suspect)->strips) {
            consider_strip(book, frame, suspect);
        }
    }
}

// Every strip is picked up here, so the book's count cannot part from the world's.
void strips_collect(Book *book, const Frame *frame) {
    const Strips *strips = &frame->strips;
    if (strips->count == 0) {
        return;
    }
    bool *booked = police_scratch_marks(book->scratch, strips->count);
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        uint32_t row = table_find(&strips->table, book->files.strip[suspect]);
        if (row != NO_ROW) {
            booked[row] = true;
        }
    }
    for (uint32_t row = 0; row < strips->count; row++) {
        if (!booked[row]) {
            requests_add(&book->requests, (RequestsRow){.type = REQUEST_LIFT_STRIP, .id = strips->id[row]});
        }
    }
}
