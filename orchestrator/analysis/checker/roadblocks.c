// Judges roadblocks: R1.
#include "orchestrator/analysis/checker/evidence.h"

// The cosine of the angle by which a car may be askew, and how far it may stand from the line.
#define SQUARE 0.99F
#define OFF_LINE 0.5F

static void note_roadblock(Checker *checker, const EventsRow *event) {
    const Rulebook *rules = &checker->rules;
    int32_t player = event->player;
    Account *account = &checker->accounts[player];
    judge(checker, RULE_R1, player, rules->ladder.at[account->stars].roadblocks > 0,
          "a roadblock is set up at %u stars", account->stars);
    judge(checker, RULE_R1, player, has_waited(checker, account->roadblock_tick, rules->roadblock_interval),
          "a roadblock is set up %.1f s after the last", seconds_since(checker, account->roadblock_tick));
    judge_place_ahead(checker, RULE_R1, "roadblock", event);
    account->roadblock_tick = checker->tick;
}

void judge_roadblocks(Checker *checker) {
    for (uint32_t row = 0; row < checker->police.count; row++) {
        EventsRow event = events_get(&checker->police, row);
        if (event.type == EVENT_ROADBLOCK) {
            note_roadblock(checker, &event);
        }
    }
}

// In its first frame, before anything can have moved it.
static void judge_line(Checker *checker, RoadblockCarsRow block, UnitsRow unit, int32_t player) {
    const Frame *frame = checker->after;
    const Bodies *bodies = &frame->bodies;
    Vec2 middle = vec(block.x, block.y), heading = vec(block.heading_x, block.heading_y);
    uint32_t car = body_row(bodies, unit.car);
    if (car == NO_ROW) {
        return;
    }
    judge(checker, RULE_R1, player,
          fabsf(vec_cross(heading, body_heading(bodies, car))) >= SQUARE &&
              fabsf(vec_dot(heading, vec_sub(body_position(bodies, car), middle))) <= OFF_LINE,
          "unit %u is not parked across the road, in the line of its roadblock", unit.id);
    for (uint32_t row = 0; row < frame->briefs.count; row++) {
        uint32_t officer =
            frame->briefs.unit[row] == unit.id ? body_row(bodies, frame->briefs.id[row]) : NO_ROW;
        if (officer != NO_ROW) {
            judge(checker, RULE_R1, player,
                  vec_dot(heading, vec_sub(body_position(bodies, officer), middle)) > CAR_HALF_WIDTH,
                  "an officer of unit %u is not behind the roadblock", unit.id);
        }
    }
}

static uint32_t count_for(const RoadblockCars *cars, Id target) {
    uint32_t count = 0, last = NO_UNIT;
    for (uint32_t row = 0; row < cars->count; row++) {
        count += cars->target[row] == target && cars->roadblock[row] != last;
        last = cars->roadblock[row];
    }
    return count;
}

static void judge_car(Checker *checker, RoadblockCarsRow block) {
    const Frame *frame = checker->after;
    int32_t player = id_player(block.target);
    uint32_t row = table_find(&frame->units.table, block.id);
    if (player == NO_PLAYER || player >= checker->player_end || row == NO_ROW) {
        return;
    }
    UnitsRow unit = units_get(&frame->units, row);
    uint32_t stars = checker->accounts[player].stars, count = count_for(&frame->roadblock_cars, block.target);
    judge(checker, RULE_R1, player, count <= checker->rules.ladder.at[stars].roadblocks,
          "%u roadblocks stand at %u stars", count, stars);
    judge(checker, RULE_R1, player, unit.player == NO_PLAYER && unit.task == TASK_PARK,
          "unit %u is in a roadblock, and is not parked", unit.id);
    judge(checker, RULE_R1, player, is_within(checker, block.tick, checker->rules.roadblock_time),
          "roadblock %u has stood for %.1f s", block.roadblock, seconds_since(checker, block.tick));
    if (frames_are_close(checker) && block.tick > checker->before.tick) {
        judge_line(checker, block, unit, player);
    }
}

// It must be released first, and then U6 keeps it for as long as it is seen.
static void judge_leaving(Checker *checker, uint32_t unit) {
    const Frame *before = &checker->before;
    uint32_t row = table_find(&before->units.table, unit);
    uint32_t car = row == NO_ROW ? NO_ROW : body_row(&before->bodies, before->units.car[row]);
    if (car != NO_ROW && frames_are_close(checker) &&
        checker->rules.leave_time_max > seconds_since(checker, before->tick)) {
        judge(checker, RULE_R1, NO_PLAYER,
              body_row(&checker->after->bodies, before->bodies.id[car]) != NO_ROW ||
                  any_player_sees(checker, body_position(&before->bodies, car), CAR_HALF_WIDTH, NULL) !=
                      SURELY,
              "unit %u vanishes from its roadblock in a player's sight", unit);
    }
}

void judge_roadblocks_in_frame(Checker *checker) {
    const RoadblockCars *early = &checker->before.roadblock_cars, *late = &checker->after->roadblock_cars;
    for (uint32_t row = 0; row < late->count; row++) {
        judge_car(checker, roadblock_cars_get(late, row));
    }
    for (uint32_t row = 0; row < early->count; row++) {
        if (table_find(&late->table, early->id[row]) == NO_ROW) {
            judge_leaving(checker, early->id[row]);
        }
    }
}
