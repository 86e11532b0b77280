// Lines of fire: who stands in them, and where to step for a free one.
#include "services/npc/chaser/shooting.h"

#include "common/city/roads.h"
#include "common/city/walls.h"

#define FIRING_CLEARANCE 0.4F
#define ELBOW_ROOM 1.5F
#define ANGLE_STEP (20 * RADIANS_PER_DEGREE)
enum { ANGLES_A_SIDE = 5 };

bool shooting_is_possible(const Officer *officer) {
    const Pockets *pockets = &officer->frame->pockets;
    if (!officer->profile->shoots || officer->brief.task == TASK_LEAVE) {
        return false;
    }
    // The officers' rows come last.
    uint32_t row = table_find_guessing(&pockets->table, pockets->id, officer->brief.id,
                                       pockets->count - (officer->chase->officers.end - officer->body));
    return row != NO_ROW && pockets->loaded[row] + pockets->spare[row] > 0;
}

// The rows of the bodies that may get between the officer and its target.
typedef struct {
    uint32_t rows[NEIGHBOUR_ROOM];
    uint32_t count;
} Bystanders;

static void gather(Officer *officer, float reach, Bystanders *crowd) {
    const Bodies *bodies = officer->bodies;
    uint32_t car = officer_target_car(officer);
    uint32_t found = driving_look(&officer->chase->driving, officer->target, bodies->layer[officer->body],
                                  reach + CAR_HALF_LENGTH, crowd->rows);
    crowd->count = 0;
    for (uint32_t i = 0; i < found; i++) {
        uint32_t row = crowd->rows[i];
        bool is_over_target = vec_distance(body_position(bodies, row), officer->target) < CAR_HALF_WIDTH;
        if (row != officer->body && row != car && !is_over_target &&
            bodies->id[row] != officer->brief.target &&
            (body_is_car(bodies, row) || !body_is_down(bodies, row))) {
            crowd->rows[crowd->count++] = row;
        }
    }
}

static bool stands_in_line(const Bodies *bodies, uint32_t row, Vec2 from, Vec2 to) {
    Vec2 direction = vec_unit(vec_sub(to, from)), offset = vec_sub(body_position(bodies, row), from);
    Vec2 heading = body_heading(bodies, row);
    float width = body_is_car(bodies, row) ? CAR_HALF_LENGTH * fabsf(vec_cross(direction, heading)) +
                                                 CAR_HALF_WIDTH * fabsf(vec_dot(direction, heading))
                                           : PERSON_RADIUS + FIRING_CLEARANCE;
    float along = vec_dot(direction, offset);
    return along > 0 && along < vec_distance(from, to) && fabsf(vec_cross(direction, offset)) < width;
}

bool shooting_line_is_clear(Officer *officer, bool past_colleagues) {
    const Bodies *bodies = officer->bodies;
    float reach = float_min(officer->profile->shoot_reach, officer->chase->driving.model.pistol_range);
    if (!(officer->brief.flags & BRIEF_SEES) || officer->distance > reach || !shooting_is_possible(officer)) {
        return false;
    }
    Bystanders crowd;
    gather(officer, officer->distance, &crowd);
    for (uint32_t i = 0; i < crowd.count; i++) {
        uint32_t row = crowd.rows[i];
        bool is_colleague = id_owner(bodies->id[row]) == ROLE_POLICE && !(bodies->flags[row] & BODY_OCCUPIED);
        if (!(past_colleagues && is_colleague) &&
            stands_in_line(bodies, row, officer->position, officer->target)) {
            return false;
        }
    }
    return true;
}

// Of two officers at one place, the one with the lower id keeps it.
static bool is_taken(const Officer *officer, const Bystanders *crowd, Vec2 place) {
    const Bodies *bodies = officer->bodies;
    for (uint32_t i = 0; i < crowd->count; i++) {
        uint32_t row = crowd->rows[i];
        float distance = vec_distance(body_position(bodies, row), place);
        bool is_too_near = body_is_car(bodies, row)
                               ? distance < CAR_HALF_LENGTH + PERSON_RADIUS
                               : distance < ELBOW_ROOM && bodies->id[row] < officer->brief.id;
        if (is_too_near || stands_in_line(bodies, row, place, officer->target)) {
            return true;
        }
    }
    return false;
}

static bool is_open(const Officer *officer, Vec2 place) {
    const City *city = officer->frame->city;
    int layer = officer->brief.target_layer;
    RoadSpot spot;
    if (layer != 0) {
        return road_nearest(city, place, layer, MAX_LANES * LANE_WIDTH, &spot) &&
               spot.distance < city->roads.half_width[spot.road] + PAVEMENT_WIDTH;
    }
    return city_line_is_clear(city, place, officer->target) &&
           city_line_is_clear(city, officer->position, place) &&
           city_clearance(city, place, PERSON_RADIUS) >= PERSON_RADIUS;
}

bool shooting_find_angle(Officer *officer, float reach, Vec2 *place) {
    Bystanders crowd;
    gather(officer, reach, &crowd);
    Vec2 outward = vec_unit(vec_sub(officer->position, officer->target));
    float radius = float_min(officer->distance, reach), first_side = id_slot(officer->brief.id) % 2 ? 1 : -1;
    for (int turn = 0; turn <= 2 * ANGLES_A_SIDE; turn++) {
        int steps = (turn + 1) / 2;
        float angle = (float)steps * ANGLE_STEP * (turn % 2 ? first_side : -first_side);
        *place = vec_along(officer->target, vec_rotate(outward, vec_from_angle(angle)), radius);
        if (!is_taken(officer, &crowd, *place) && is_open(officer, *place)) {
            return true;
        }
    }
    return false;
}
