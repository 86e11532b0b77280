// A motorist's ordinary thought.
#include "services/npc/traffic/cruise.h"

#include "services/npc/traffic/junctions.h"

// A car closes on the speed that it wants in about this many seconds.
#define RESPONSE_TIME 0.5F
#define CALM_BRAKING 3.0F
#define QUEUE_GAP 2.0F
#define STOP_LINE_ROOM 0.7F
// It asks for a turn this long, and this far, before it would have to brake.
#define ASKING_TIME 1.0F
#define ASKING_ROOM 5.0F
// So much of a queue moves off together with the car at its head.
#define PLATOON_LENGTH 30.0F
// It gives up its claims when it has been held up for this long, so that the junction is not held for
// nothing.
#define CLAIM_TIME 2.0F
#define SHORTEST_LOOK 2.2F
#define PULL_OVER 0.8F
#define SIREN_SPEED 3.0F
// It makes way only for a siren that will pass it within this many metres.
#define SIREN_SIDE 12.0F
// A car skips thoughts only with no obstacle this far beyond what it looks at, and when it is this true to
// its line.
#define SKIP_ROOM 30.0F
#define STEADY_OFFSET 0.3F
#define STEADY_COSINE 0.998F
// In seconds: the longest skip, and the longest for a car that waits at a junction or nears one.
#define LONGEST_SKIP 1.05F
#define WAITING_SKIP 0.55F
#define ASKING_SKIP 0.55F
#define SKIP_SPEED_GAIN 1.0F
// In a bend, it holds its controls for at most this many metres.
#define BEND_RUN 2.0F
// A car that stands, and wants less than this share of its acceleration, stays where it is.
#define MOVING_OFF 0.18F

float cruise_curvature(Vec2 position, Vec2 heading, Vec2 aim) {
    Vec2 apart = vec_sub(aim, position);
    float side = vec_cross(heading, apart);
    if (vec_dot(heading, apart) <= 0) {
        return side < 0 ? -1 : 1;
    }
    return 2 * side / float_max(vec_dot(apart, apart), 1);
}

float cruise_stopping_speed(float speed, float distance) {
    return sqrtf(2 * CALM_BRAKING * float_max(distance - speed * RESPONSE_TIME, 0));
}

void cruise_set_controls(Thought *thought, float curvature, float acceleration) {
    const CarModel *model = &thought->street->driving.model;
    MotoristsRow *self = &thought->self;
    uint32_t flags = thought->street->frame->bodies.flags[thought->body];
    bool holds = self->speed < STANDING_SPEED && acceleration <= 0;
    Pedals pedals =
        car_pedals_for_acceleration(model, flags, self->speed, holds ? -model->braking : acceleration);
    self->stick_x = car_stick_for_curvature(model, flags, self->speed, curvature);
    self->stick_y = pedals.stick_y;
    self->brake = pedals.brake;
}

// The Intelligent Driver Model's braking term, as a share of the car's acceleration.
static float crowding(const TrafficSettings *settings, float speed, Lead lead, float standing_gap) {
    float closing = speed * (speed - lead.speed) / (2 * sqrtf(settings->acceleration * CALM_BRAKING));
    float share =
        (standing_gap + float_max(speed * settings->headway + closing, 0)) / float_max(lead.gap, 0.1F);
    return share * share;
}

static bool hears_a_siren(const Thought *thought, const uint32_t *rows, uint32_t count) {
    const Bodies *obstacles = &thought->street->obstacles.bodies;
    float reach = thought->street->traffic.siren_reach;
    for (const uint32_t *row = rows; row < rows + count; row++) {
        if (!(obstacles->flags[*row] & BODY_SIREN) ||
            obstacles->layer[*row] != thought->street->frame->bodies.layer[thought->body]) {
            continue;
        }
        Vec2 apart = vec_sub(thought->position, body_position(obstacles, *row));
        Vec2 heading = body_heading(obstacles, *row);
        if (body_speed(obstacles, *row) > SIREN_SPEED && vec_length(apart) < reach &&
            vec_dot(heading, apart) > -2 * CAR_HALF_LENGTH && fabsf(vec_cross(heading, apart)) < SIREN_SIDE) {
            return true;
        }
    }
    return false;
}

// All that bears on a car's speed.
typedef struct {
    Outlook outlook;
    float speed;
    Leader leader;
    Lead obstacle;
    bool makes_way, alone, keeps_straight;
    float interval; // until its next thought
} RoadAhead;

static void look(RoadAhead *view, const Thought *thought) {
    const Street *street = thought->street;
    float speed = view->speed = float_max(thought->self.speed, 0);
    float reach = speed * (speed / (2 * CALM_BRAKING) + street->traffic.headway) + 3 * OBSTACLE_GAP;
    outlook_open(&view->outlook, street->network, &thought->self);
    view->leader = outlook_leader(&view->outlook, thought, reach);
    uint32_t rows[NEAR_BODY_ROOM];
    uint32_t count = body_list_near(&street->obstacles, thought->position,
                                    float_max(reach, street->traffic.siren_reach) + SKIP_ROOM, rows);
    view->alone = count == 0;
    view->keeps_straight = false;
    view->obstacle =
        count ? outlook_obstacle(&view->outlook, thought, rows, count, reach) : (Lead){NOTHING_AHEAD, 0};
    view->makes_way =
        count && network_is_lane(street->network, thought->self.piece) && hears_a_siren(thought, rows, count);
}

static float asking_distance(float speed) {
    return speed * (speed / (2 * CALM_BRAKING) + ASKING_TIME) + ASKING_ROOM;
}

static float look_distance(float speed, float interval) {
    return SHORTEST_LOOK + speed * (0.2F + 1.5F * interval);
}

static Vec2 foot_of(const Thought *thought) {
    return vec_along(thought->position, vec_left(thought->place.direction), -thought->place.offset);
}

static float standing_time(const RoadAhead *view, const MotoristsRow *self) {
    float line = outlook_length(&view->outlook);
    Lead lead = view->leader.lead;
    bool moves_off = self->claim != NO_ROW || (lead.speed > STANDING_SPEED && lead.gap < line);
    return moves_off ? 0 : line < PLATOON_LENGTH ? WAITING_SKIP : LONGEST_SKIP;
}

// How far it can go on the same pedals: until the car ahead, a junction or the next piece needs a thought.
static float free_run(const RoadAhead *view, const Thought *thought, float speed) {
    INVARIANT(view->outlook.count > 0);
    Lead lead = view->leader.lead;
    float braking = (speed * speed - lead.speed * lead.speed) / (4 * CALM_BRAKING);
    float to_lead = (lead.gap - QUEUE_GAP - float_max(braking, 0)) / 2;
    float to_asking = outlook_length(&view->outlook) - asking_distance(view->speed);
    float stride = speed * thought->schedule->interval;
    float to_junction = to_asking > 0 ? to_asking + stride : speed * ASKING_SKIP;
    return float_min(float_min(to_lead, to_junction),
                     float_min(view->outlook.starts[1] + stride, speed * LONGEST_SKIP));
}

// How much of `run` it can go with the wheel held straight.
static float straight_run(const RoadAhead *view, const Thought *thought, float speed, float run) {
    bool steady = fabsf(thought->place.offset) < STEADY_OFFSET &&
                  vec_dot(thought->place.direction, thought->heading) > STEADY_COSINE;
    float look = look_distance(speed, 0);
    return steady ? float_min(run, outlook_straight(&view->outlook, foot_of(thought),
                                                    thought->place.direction, run + look) -
                                       look)
                  : 0;
}

// For how long the same controls will do.
static float calm_time(RoadAhead *view, const Thought *thought) {
    if (thought->self.stood) {
        view->keeps_straight = true;
        return standing_time(view, &thought->self);
    }
    float speed = view->speed + SKIP_SPEED_GAIN;
    float run = free_run(view, thought, speed);
    float straight = straight_run(view, thought, speed, run);
    view->keeps_straight = straight >= float_min(run, BEND_RUN);
    return (view->keeps_straight ? straight : float_min(run, BEND_RUN)) / speed;
}

static float choose_acceleration(const RoadAhead *view, const Thought *thought) {
    const TrafficSettings *settings = &thought->street->traffic;
    float speed = view->speed, response = float_max(RESPONSE_TIME, view->interval);
    float limit = thought->street->network->pieces[thought->self.piece].limit *
                  (1 - settings->speed_spread * street_temper(thought->self.id));
    float share = speed / limit;
    float crowded = crowding(settings, speed, view->leader.lead, QUEUE_GAP);
    if (view->obstacle.gap < NOTHING_AHEAD) {
        crowded = float_max(crowded, crowding(settings, speed, view->obstacle, OBSTACLE_GAP));
    }
    float following = settings->acceleration * (1 - share * share * share * share - crowded);
    float line = outlook_length(&view->outlook) - STOP_LINE_ROOM - speed * (response - RESPONSE_TIME);
    float allowed =
        float_min(outlook_bend_speed(&view->outlook, speed * response), cruise_stopping_speed(speed, line));
    float acceleration = float_min(following, (float_min(allowed, limit) - speed) / response);
    return view->makes_way ? float_min(acceleration, -CALM_BRAKING) : acceleration;
}

static void mind_the_junction(const RoadAhead *view, Thought *thought) {
    MotoristsRow *self = &thought->self;
    const Leader *leader = &view->leader;
    float line = outlook_length(&view->outlook);
    bool queues = leader->lead.gap < QUEUE_PITCH;
    bool held_up = view->makes_way || (view->obstacle.gap < line && view->obstacle.speed < 1) ||
                   (queues && leader->lead.speed < STANDING_SPEED && !leader->has_claim);
    self->claim_idle = held_up && self->stood && self->claim != NO_ROW ? self->claim_idle + 1 : 0;
    if (thought_seconds(thought, self->claim_idle) > CLAIM_TIME) {
        motorist_release(self, thought->street->network);
    }

    if (leader->goes_on && !held_up && self->far_claim == NO_ROW &&
        (line < asking_distance(view->speed) || (queues && line < PLATOON_LENGTH))) {
        junction_approach(thought);
    }
}

// Held by an obstacle that is no car in its own queue.
static bool is_blocked(const RoadAhead *view, const Thought *thought) {
    const MotoristsRow *self = &thought->self;
    bool waits = view->obstacle.gap < 2 * OBSTACLE_GAP && view->obstacle.gap < view->leader.lead.gap - 2 &&
                 fabsf(view->obstacle.speed) < STANDING_SPEED &&
                 view->obstacle.gap < outlook_length(&view->outlook) + CAR_HALF_LENGTH;
    return waits && thought_seconds(thought, self->stood) > thought->street->traffic.patience;
}

static Vec2 choose_aim(const RoadAhead *view, const Thought *thought) {
    float distance = look_distance(view->speed, view->interval);
    if (thought->self.skips && view->keeps_straight) { // any bend is for a later thought
        return vec_along(foot_of(thought), thought->place.direction, distance);
    }
    float kerb = thought->street->frame->city->facts.drives_on_left[0] ? PULL_OVER : -PULL_OVER;
    return outlook_point(&view->outlook, distance, view->makes_way ? kerb : 0);
}

void cruise(Thought *thought) {
    MotoristsRow *self = &thought->self;
    RoadAhead view;
    look(&view, thought);
    mind_the_junction(&view, thought);
    float thoughts =
        view.alone && !thought->asks ? calm_time(&view, thought) / thought->schedule->interval : 0;
    self->skips = (uint8_t)float_max(thoughts - 1, 0);
    view.interval = thought_seconds(thought, self->skips + 1U);
    float acceleration = choose_acceleration(&view, thought);
    if (self->stood && acceleration > MOVING_OFF * thought->street->traffic.acceleration) {
        self->skips = 0;
    }
    cruise_set_controls(thought,
                        cruise_curvature(thought->position, thought->heading, choose_aim(&view, thought)),
                        self->stood && self->skips ? 0 : acceleration);
    if (self->stood && is_blocked(&view, thought)) {
        self->trouble = TROUBLE_BLOCKED;
    }
}
