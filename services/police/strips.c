// Nail strips: N1 and N2. The sim does the puncturing.
#include "common/city/roads.h"
#include "services/police/ahead.h"
#include "services/police/placing.h"
#include "services/police/scratch.h"
#include "services/police/steps.h"

// A player has turned away when this many looks in a row find them off course: a swerve is not enough.
enum { MISSES_TO_TURN_AWAY = 3 };
#define LOOK_TIME 0.25F
// While every place ahead is in sight, they are looked over this often, in which a car passes about one.
#define RETRY_TIME 0.15F
// One who is slower than this has no course to judge.
#define CRAWL 1.0F
// A car this far beyond the line has all its wheels over it.
#define WELL_PAST (CAR_HALF_LENGTH + 1)
// How near the strip a player is to be passing it, and not on another leg of a winding road.
#define ALONGSIDE 8.0F
// A roadblock's cars need this much room to drive off in.
#define ROADBLOCK_ROOM 25.0F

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
               ? !course_leads_to(book->scratch, frame->city, place, reach, strip)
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

// A player who would see some part of a strip there, or NO_ID.
static Id watcher_of(Book *book, const City *city, Ahead ahead) {
    Placing placing = ahead_placing(city, ahead);
    return placing_watcher(book, placing.position, placing.layer, ahead_half_width(city, ahead));
}

static bool is_watched(Book *book, const City *city, SightWalk *walk, Ahead ahead) {
    float to_junction = city->roads.length[way_road(ahead.place.way)] - ahead.place.travelled;
    return placing_is_watched_on(book, walk, ahead_placing(city, ahead), float_min(to_junction, ahead.room),
                                 ahead_half_width(city, ahead));
}

static void wait_for_cover(Book *book, uint32_t suspect, Id watcher) {
    book->files.strip_watcher[suspect] = watcher;
    book_explain(book, suspect, REASON_STRIP_IN_SIGHT, watcher, 0, 0);
}

static void lay_ahead(Book *book, const Frame *frame, uint32_t suspect) {
    const City *city = frame->city;
    Ahead ahead;
    if (!ahead_start(book, frame, suspect, &ahead)) {
        book_explain(book, suspect, REASON_STRIP_NO_ROAD, NO_ID, 0, 0);
        return;
    }
    Ahead first = ahead;
    SightWalk walk = {0};
    while (book->settings.strip_memory > 0 && is_watched(book, city, &walk, ahead)) {
        if (!ahead_advance(book, city, &ahead)) {
            wait_for_cover(book, suspect, watcher_of(book, city, first));
            return;
        }
    }
    Placing placing = ahead_placing(city, ahead);
    float half_width = ahead_half_width(city, ahead);
    Id car = ahead_police_car(&frame->bodies, placing, half_width);
    car = car == NO_ID ? ahead_new_car(&book->requests, placing, half_width) : car;
    car = car != NO_ID ? car : roadblocks_car_within(book, placing.position, ROADBLOCK_ROOM);
    if (car != NO_ID) {
        book_explain(book, suspect, REASON_STRIP_IN_THE_WAY, car, 0, 0);
        return;
    }
    police_lay_strip(&book->police, frame, suspect, placing, half_width);
    book_explain(book, suspect, REASON_STRIP_LAID, book->files.strip[suspect],
                 vec_distance(placing.position, suspect_true_position(book, frame, suspect)), 0);
}

static void consider_strip(Book *book, const Frame *frame, uint32_t suspect) {
    uint32_t body = suspect_body(book, suspect);
    float speed = body_speed(&frame->bodies, body);
    uint32_t since = frame->tick - book->files.strip_tick[suspect];
    uint32_t interval = frame_ticks(frame, book->settings.strip_interval);
    uint32_t news_age = frame->tick - book->files.clock_tick[suspect];
    uint32_t beat = frame->tick + id_slot(book->suspects.id[suspect]);
    Id watcher = book->files.strip_watcher[suspect];
    book->files.strip_watcher[suspect] = NO_ID;
    if (car_driven_by(&frame->bodies, body) == NO_ROW) {
        book_explain(book, suspect, REASON_STRIP_NO_CAR, NO_ID, 0, 0);
    } else if (speed <= book->settings.strip_speed) {
        book_explain(book, suspect, REASON_STRIP_SLOW, NO_ID, speed, 0);
    } else if (book->files.had_strip[suspect] && since < interval) {
        book_explain(book, suspect, REASON_STRIP_INTERVAL, NO_ID, ticks_in_seconds(frame, interval - since),
                     0);
    } else if (ahead_lacks_news(book, frame, suspect)) {
        book_explain(book, suspect, REASON_STRIP_NO_NEWS, NO_ID, ticks_in_seconds(frame, news_age), 0);
    } else if (watcher != NO_ID && beat % (frame_ticks(frame, RETRY_TIME) + 1) != 0) {
        wait_for_cover(book, suspect, watcher);
    } else {
        lay_ahead(book, frame, suspect);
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
        uint32_t strip = book->files.strip[suspect];
        uint32_t row = strip == NO_STRIP ? NO_ROW : table_find(&strips->table, strip);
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
