// Samples a scene once a second, from the public tables and the city.
#include "tests/services/npc/survey.h"

#include "common/city/roads.h"
#include "services/npc/npc.h"

#define JUNCTION_ROOM 30.0F

typedef struct {
    double sum, count;
} Mean;

typedef struct {
    Survey survey;
    Mean cars, people, patrols, paved;
} Tally;

static void mean_add(Mean *mean, double value) {
    mean->sum += value;
    mean->count++;
}

static double mean_of(Mean mean) {
    return mean.count > 0 ? mean.sum / mean.count : 0;
}

static uint32_t rows_in(Rows rows) {
    return rows.end - rows.first;
}

uint32_t npc_cars(const Scene *scene) {
    return rows_in(bodies_cars_of(&scene_frame(scene)->bodies, ROLE_NPC));
}

uint32_t npc_people(const Scene *scene) {
    return rows_in(bodies_people_of(&scene_frame(scene)->bodies, ROLE_NPC));
}

static void watch_car(Survey *survey, const Frame *frame, uint32_t row, const RoadSpot *spot) {
    const Roads *roads = &frame->city->roads;
    if (spot->along < JUNCTION_ROOM || spot->along > roads->length[spot->road] - JUNCTION_ROOM) {
        return;
    }
    Vec2 heading = body_heading(&frame->bodies, row);
    bool is_left = vec_cross(heading, vec_sub(body_position(&frame->bodies, row), spot->position)) > 0;
    bool one_way = roads->lanes_backward[spot->road] == 0;
    survey->wrong_side += one_way ? vec_dot(heading, spot->direction) < 0
                                  : is_left != (frame->city->facts.drives_on_left[0] != 0);
    survey->most_over_limit =
        float_max(survey->most_over_limit,
                  body_speed(&frame->bodies, row) -
                      way_limit(frame->city, 2 * spot->road + (vec_dot(heading, spot->direction) < 0)));
}

static void sample(Tally *tally, const Frame *frame) {
    const Bodies *bodies = &frame->bodies;
    uint32_t hurt = 0;
    for (uint32_t row = 0; row < bodies->count; row++) {
        RoadSpot spot;
        bool by_road = road_nearest(frame->city, body_position(bodies, row), bodies->layer[row], 10, &spot);
        hurt += bodies->health[row] < 100;
        if (bodies->kind[row] == BODY_PEDESTRIAN) {
            mean_add(&tally->people, body_speed(bodies, row));
            mean_add(&tally->paved, !by_road || spot.distance > frame->city->roads.half_width[spot.road]);
        } else if (body_is_car(bodies, row) && id_owner(bodies->id[row]) != ROLE_PLAYERS) {
            mean_add(bodies->kind[row] == BODY_CAR ? &tally->cars : &tally->patrols, body_speed(bodies, row));
            if (by_road) {
                watch_car(&tally->survey, frame, row, &spot);
            }
        }
    }
    tally->survey.hurt = hurt > tally->survey.hurt ? hurt : tally->survey.hurt;
}

// For a body that the last step removed, and that the service still has a row for.
static bool was_stuck(const Scene *scene, Id id) {
    const NpcWorld *world = scene_world(scene, ROLE_NPC);
    const Motorists *motorists = &world->traffic.motorists;
    uint32_t row = table_find(&motorists->table, id);
    return row == NO_ROW ||
           fmax(motorists->stood[row], motorists->troubled[row]) * world->traffic.schedule.interval >
               world->street.traffic.stuck_time / 2;
}

Survey survey_run(Scene *scene, double seconds) {
    const Frame *frame = scene_frame(scene);
    Tally tally = {.survey = {.fewest_cars = UINT32_MAX, .fewest_people = UINT32_MAX}};
    Survey *survey = &tally.survey;
    for (uint32_t tick = 1; tick <= frame_ticks(frame, (float)seconds); tick++) {
        scene_step(scene);
        for (uint32_t row = 0; row < frame->npc_requests.count; row++) {
            survey->added += frame->npc_requests.type[row] == REQUEST_ADD;
            survey->removed += frame->npc_requests.type[row] == REQUEST_REMOVE;
            survey->stuck += frame->npc_requests.type[row] == REQUEST_REMOVE &&
                             was_stuck(scene, frame->npc_requests.id[row]);
        }
        if (tick % frame->tick_rate == 0) {
            sample(&tally, frame);
            survey->fewest_cars =
                npc_cars(scene) < survey->fewest_cars ? npc_cars(scene) : survey->fewest_cars;
            survey->fewest_people =
                npc_people(scene) < survey->fewest_people ? npc_people(scene) : survey->fewest_people;
        }
    }
    survey->car_speed = mean_of(tally.cars);
    survey->walking_speed = mean_of(tally.people);
    survey->patrol_speed = mean_of(tally.patrols);
    survey->paved_share = mean_of(tally.paved);
    return *survey;
}
