// Walks along the road ahead of a driving player.
#include "services/police/ahead.h"

#include "common/city/roads.h"
#include "services/police/scratch.h"

// What an officer at speed needs to get round what is put in the road.
#define WARNING_TIME 2.5F
#define CRAWL 1.0F
// The places that are tried lie this far apart.
#define SPACING 5.0F

bool ahead_start(Book *book, const Frame *frame, uint32_t suspect, Ahead *ahead) {
    const PoliceSettings *settings = &book->settings;
    uint32_t body = suspect_body(book, suspect);
    float speed = body_speed(&frame->bodies, body);
    float lead = float_clamp(speed * settings->strip_lead, settings->strip_nearest, settings->strip_farthest);
    ahead->room = settings->strip_farthest - lead;
    // What is placed shows in the coming frame, by which time the player has moved on.
    return course_find(book->scratch, frame, body, &ahead->place) &&
           course_advance(book->scratch, frame->city, &ahead->place, lead + speed * frame->step);
}

bool ahead_advance(const Book *book, const City *city, Ahead *ahead) {
    float step = float_min(ahead->room, SPACING);
    ahead->room -= SPACING;
    return step > 0 && course_advance(book->scratch, city, &ahead->place, step);
}

Placing ahead_placing(const City *city, Ahead ahead) {
    RoadSpot spot = way_spot(city, ahead.place.way, ahead.place.travelled);
    return (Placing){spot.position, spot.direction, city->roads.layer[way_road(ahead.place.way)]};
}

float ahead_half_width(const City *city, Ahead ahead) {
    return city->roads.half_width[way_road(ahead.place.way)];
}

bool ahead_lacks_news(const Book *book, const Frame *frame, uint32_t suspect) {
    float memory = book->settings.strip_memory;
    return memory > 0 && frame->tick - book->files.clock_tick[suspect] > frame_ticks(frame, memory);
}

Id ahead_police_car(const Bodies *bodies, Placing placing, float half_length) {
    Rows cars = bodies_cars_of(bodies, ROLE_POLICE);
    for (uint32_t row = cars.first;
         (row = bodies_first_nearing(bodies, (Rows){row, cars.end}, placing.position,
                                     half_length + CAR_HALF_LENGTH, WARNING_TIME)) < cars.end;
         row++) {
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

Id ahead_new_car(const Requests *requests, Placing placing, float half_length) {
    for (uint32_t row = 0; row < requests->count; row++) {
        float reach = half_length + 2 * CAR_HALF_LENGTH + requests->amount[row] * WARNING_TIME;
        if (requests->type[row] == REQUEST_ADD && requests->kind[row] == BODY_POLICE_CAR &&
            vec_distance(vec(requests->x[row], requests->y[row]), placing.position) < reach) {
            return requests->id[row];
        }
    }
    return NO_ID;
}
