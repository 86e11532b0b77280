// Judges that no body is inside a building, and measures how the units and the traffic get along.
#include "common/city/walls.h"
#include "orchestrator/analysis/checker/evidence.h"

#define ROUNDING 0.02F
#define AT_THE_PLAYER 40.0F
#define STUCK_DISTANCE 3.0F
#define STUCK_SECONDS 10.0F
#define LAST_MINUTE 60.0F

static void judge_walls(Checker *checker) {
    const Bodies *bodies = &checker->after->bodies;
    for (uint32_t row = 0; row < bodies->count; row++) {
        Vec2 place = body_position(bodies, row);
        if (bodies->layer[row] == 0) {
            bool is_inside = city_building_at(checker->city, place) != NO_ROW &&
                             city_clearance(checker->city, place, ROUNDING) >= ROUNDING;
            judge(checker, RULE_WALLS, NO_PLAYER, !is_inside, "body %u is inside a building, at [%.1f, %.1f]",
                  bodies->id[row], place.x, place.y);
        }
    }
}

static void forget_old_trails(Checker *checker) {
    Trails *trails = &checker->trails;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < trails->count; row++) {
        if (is_within(checker, trails->tick[row], STUCK_SECONDS)) {
            trails_set(trails, kept++, trails_get(trails, row));
        }
    }
    trails->count = kept;
}

// Adds the place to the unit's trail, and gives whether the trail is full and starts near it.
static bool extend_trail(Checker *checker, uint32_t unit, Vec2 place) {
    Trails *trails = &checker->trails;
    uint32_t first = table_lower_bound(&trails->table, unit);
    bool is_stuck = first < trails->count && trails->unit[first] == unit &&
                    has_waited(checker, trails->tick[first], STUCK_SECONDS - 0.5F) &&
                    vec_distance(vec(trails->x[first], trails->y[first]), place) < STUCK_DISTANCE;
    trails_insert(trails, table_lower_bound(&trails->table, unit + 1),
                  (TrailsRow){unit, checker->tick, place.x, place.y});
    return is_stuck;
}

static void measure_units(Checker *checker, double seconds) {
    const Frame *frame = checker->after;
    forget_old_trails(checker);
    for (uint32_t row = 0; row < frame->units.count; row++) {
        int32_t player = frame->units.player[row];
        uint32_t car = body_row(&frame->bodies, frame->units.car[row]);
        uint32_t quarry = player >= 0 && player < MAX_PLAYERS
                              ? body_row(&frame->bodies, checker->accounts[player].body)
                              : NO_ROW;
        if (car == NO_ROW || quarry == NO_ROW || !id_is_officer(frame->bodies.link[car])) {
            continue;
        }
        Vec2 place = body_position(&frame->bodies, car);
        bool is_stuck = extend_trail(checker, frame->units.id[row], place);
        if (vec_distance(place, body_position(&frame->bodies, quarry)) > AT_THE_PLAYER) {
            checker->findings.pursuit_seconds += seconds;
            checker->findings.stuck_seconds += is_stuck ? seconds : 0;
        }
    }
}

static void measure_traffic(Checker *checker) {
    const Bodies *bodies = &checker->after->bodies;
    PacesRow pace = {.tick = checker->tick};
    for (uint32_t row = 0; row < bodies->count; row++) {
        if (bodies->flags[row] & BODY_CIVILIAN) {
            pace.cars++;
            pace.speed_sum += body_speed(bodies, row);
        }
    }
    paces_add(&checker->paces, pace);
}

void judge_world_in_frame(Checker *checker) {
    judge_walls(checker);
    const Paces *paces = &checker->paces;
    double seconds = paces->count > 0 ? seconds_since(checker, paces->tick[paces->count - 1]) : 1;
    if (seconds >= 1) {
        measure_units(checker, seconds);
        measure_traffic(checker);
    }
}

double traffic_speed_at_end(const Checker *checker) {
    const Paces *paces = &checker->paces;
    double cars = 0, speed_sum = 0;
    for (uint32_t row = paces->count; row-- > 0 && is_within(checker, paces->tick[row], LAST_MINUTE);) {
        cars += paces->cars[row];
        speed_sum += paces->speed_sum[row];
    }
    return cars > 0 ? speed_sum / cars : NAN;
}
