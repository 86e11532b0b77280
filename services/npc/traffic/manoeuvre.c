// A motorist's thought when it is in trouble. It goes slowly, and only where a trial run is clear.
#include "services/npc/traffic/manoeuvre.h"

#include "common/city/roads.h"
#include "common/memory.h"
#include "services/npc/traffic/cruise.h"
#include "services/npc/traffic/junctions.h"
#include "services/npc/traffic/tracking.h"
#include "services/npc/traffic/trial.h"

#define SPEED 4.5F
#define BACKING_SPEED 2.0F
#define BACKING_TIME 1.8F
#define BACKING_ROOM 1.0F
// How far ahead it checks while it moves, and how long it expects others to keep going.
#define WATCH 10.0F
#define WATCH_TIME 1.5F
// The same for a pass, which needs a gap in the traffic.
#define PASS_REACH 45.0F
#define PASS_TIME 6.0F
#define RETURN_LENGTH 10.0F
#define PLAN_TIME 0.6F
// A car that has found no way round in this long turns back, or looks for another lane.
#define GIVE_UP_TIME 15.0F
#define SETTLED_OFFSET 0.7F
#define SETTLED_COSINE 0.95F
#define QUEUE_SLACK 1.5F
#define SWERVING_COSINE 0.5F
#define SWERVE_UNIT 0.1F
#define SWERVE_LENGTH_UNIT 0.25F

// Away from the kerb is positive. The pavement is the last resort.
static const float SWERVE_OFFSETS[] = {1, -0.8F, 2, 2.8F, 3.6F, -1.8F, -2.8F, 5, -3.8F};
// Past the start of the obstacle: for one, and for a row of them.
static const float SWERVE_LENGTHS[] = {7, 13, 22};

static Swerve swerve_of(const MotoristsRow *self) {
    return (Swerve){(float)self->swerve * SWERVE_UNIT, (float)self->swerve_for * SWERVE_LENGTH_UNIT};
}

static void set_swerve(MotoristsRow *self, Swerve swerve) {
    self->swerve_for = (uint8_t)float_clamp(swerve.length / SWERVE_LENGTH_UNIT + 0.5F, 0, UINT8_MAX);
    self->swerve =
        (int8_t)(self->swerve_for ? swerve.offset / SWERVE_UNIT + (swerve.offset < 0 ? -0.5F : 0.5F) : 0);
}

static bool every(const Thought *thought, float seconds) {
    return (thought->self.troubled + 1) % (uint32_t)(1 + seconds / thought->schedule->interval) == 0;
}

// Off the ground, a parapet runs beside the pavement.
static bool stays_on_deck(const Surroundings *around, Swerve swerve) {
    const Frame *frame = around->thought->street->frame;
    int layer = (int)frame->bodies.layer[around->thought->body];
    Vec2 widest = outlook_point(around->outlook, swerve.length, swerve.offset);
    RoadSpot spot;
    return layer == 0 ||
           (road_nearest(frame->city, widest, layer, MAX_LANES * LANE_WIDTH, &spot) &&
            spot.distance < frame->city->roads.half_width[spot.road] + PAVEMENT_WIDTH - CAR_HALF_WIDTH / 2);
}

static bool is_clear(const Surroundings *around, Swerve swerve) {
    float length = swerve.length + RETURN_LENGTH;
    return trial_ahead(around, swerve, length) >= length;
}

// Finds the least swerve that passes what stands. Returns false if there is none.
static bool find_swerve(Surroundings *around, Driving *driving, float obstacle, Swerve *swerve) {
    float side = driving->frame->city->facts.drives_on_left[0] ? -1 : 1;
    surroundings_gather(around, driving, PASS_REACH, 0);
    for (size_t length = 0; length < COUNT_OF(SWERVE_LENGTHS); length++) {
        for (size_t offset = 0; offset < COUNT_OF(SWERVE_OFFSETS); offset++) {
            *swerve = (Swerve){side * SWERVE_OFFSETS[offset], obstacle + SWERVE_LENGTHS[length]};
            if (stays_on_deck(around, *swerve) && is_clear(around, *swerve)) {
                return true;
            }
        }
    }
    return false;
}

// Reversing with the opposite lock swings the nose toward the aim.
static float backing_curvature(const Surroundings *around) {
    const Thought *thought = around->thought;
    Vec2 aim = outlook_point(around->outlook, 2 * TRIAL_LOOK, 0);
    float curvature = -2 * cruise_curvature(thought->position, thought->heading, aim);
    return trial_back(around, curvature, BACKING_ROOM) < BACKING_ROOM ? 0 : curvature;
}

static void back_up(Thought *thought, const Surroundings *around) {
    MotoristsRow *self = &thought->self;
    float curvature = backing_curvature(around);
    bool clear = trial_back(around, curvature, BACKING_ROOM) >= BACKING_ROOM;
    self->backing = clear ? self->backing - 1 : 0;
    self->stick_x = car_stick_for_curvature(&thought->street->driving.model, 0, 0, curvature);
    self->stick_y = clear ? -float_clamp(BACKING_SPEED + self->speed, 0, 1) : 0;
    self->brake = clear ? 0 : UINT8_MAX;
}

static void start_backing(Thought *thought) {
    thought->self.backing = (uint8_t)float_clamp(BACKING_TIME / thought->schedule->interval, 1, UINT8_MAX);
    set_swerve(&thought->self, (Swerve){0});
}

// For a car that stands with `room` ahead of it.
static void plan(Thought *thought, Surroundings *around, Driving *driving, float room) {
    Swerve swerve;
    float obstacle = trial_ahead(around, (Swerve){0}, WATCH);
    bool faces_its_way = vec_dot(thought->place.direction, thought->heading) > SWERVING_COSINE;
    if (faces_its_way && find_swerve(around, driving, obstacle, &swerve)) {
        surroundings_gather(around, driving, PASS_REACH, PASS_TIME);
        if (is_clear(around, swerve)) {
            set_swerve(&thought->self, swerve);
        }
    } else if (room < OBSTACLE_GAP - 2) {
        start_backing(thought);
    }
}

static void give_up(Thought *thought) {
    bool turns_back = thought->self.trouble == TROUBLE_BLOCKED;
    MotoristsRow before = thought->self;
    PathPlace place = thought->place;
    tracking_relocate(thought, vec_scale(thought->heading, turns_back ? -1 : 1));
    bool on_lane = network_is_lane(thought->street->network, before.piece);
    if (turns_back && on_lane && thought->self.piece == before.piece) { // a one-way street
        thought->self = before;
        thought->place = place;
    }
}

// One that is astray on a turn has not claimed it, so it goes on with care until it reaches a lane.
static bool is_on_course(const Thought *thought) {
    bool belongs = thought->self.trouble == TROUBLE_BLOCKED ||
                   network_is_lane(thought->street->network, thought->self.piece);
    return belongs && !thought->self.swerve_for && fabsf(thought->place.offset) < SETTLED_OFFSET &&
           thought->place.along > -1 && vec_dot(thought->place.direction, thought->heading) > SETTLED_COSINE;
}

// A car that has only its own queue ahead of it is in no trouble.
static bool has_open_road(const Thought *thought, const Outlook *outlook, float room) {
    uint32_t rows[NEAR_BODY_ROOM];
    uint32_t count = body_list_near(&thought->street->obstacles, thought->position, 2 * WATCH, rows);
    float obstacle = outlook_obstacle(outlook, thought, rows, count, 2 * WATCH).gap;
    float leader = outlook_leader(outlook, thought, WATCH).lead.gap;
    return float_min(room, obstacle) >= float_min(WATCH, leader - QUEUE_SLACK);
}

static void go_ahead(Thought *thought, const Outlook *outlook, float room) {
    MotoristsRow *self = &thought->self;
    Swerve swerve = swerve_of(self);
    float speed = float_max(self->speed, 0);
    float wanted = float_min(SPEED, cruise_stopping_speed(speed, room));
    Vec2 aim = swerve_aim(outlook, swerve, 0);
    float acceleration =
        wanted > 0 ? float_min(3 * (wanted - speed), thought->street->traffic.acceleration) : -2 * SPEED;
    cruise_set_controls(thought, cruise_curvature(thought->position, thought->heading, aim), acceleration);
    swerve.length -=
        self->speed * vec_dot(thought->heading, thought->place.direction) * thought->schedule->interval;
    set_swerve(self, swerve);
}

// How far a car that is in the queue may go before it needs another turn. It asks for one that it needs.
static float room_to_line(Thought *thought, float line, bool waits_to_pass) {
    if (thought->self.trouble == TROUBLE_ASTRAY) {
        return NOTHING_AHEAD;
    }
    if (waits_to_pass) {
        motorist_release(&thought->self, thought->street->network);
        return line;
    }
    if (line < swerve_of(&thought->self).length + RETURN_LENGTH && thought->self.far_claim == NO_ROW) {
        junction_approach(thought);
        return thought->self.swerve_for && thought->self.claim == NO_ROW &&
                       fabsf(thought->place.offset) < SETTLED_OFFSET
                   ? 0
                   : line;
    }
    return line;
}

void manoeuvre(Thought *thought, Driving *driving) {
    MotoristsRow *self = &thought->self;
    if (self->placed && !self->swerve_for &&
        every(thought, self->trouble == TROUBLE_ASTRAY ? 2 * GIVE_UP_TIME : GIVE_UP_TIME)) {
        give_up(thought);
    }
    if (!self->placed) {
        cruise_set_controls(thought, 0, -driving->model.braking);
        return;
    }
    Outlook outlook;
    outlook_open(&outlook, thought->street->network, self);
    float line = outlook_length(&outlook);
    outlook_add_turn(&outlook,
                     motorist_wanted_turn(thought->street, self->id, self->reserved_lane, self->route));
    Surroundings around;
    around.thought = thought;
    around.outlook = &outlook;
    surroundings_gather(&around, driving, WATCH, WATCH_TIME);
    if (motorist_is_stalled(thought)) {
        start_backing(thought);
    }
    if (self->backing) {
        back_up(thought, &around);
        return;
    }
    float room = trial_ahead(&around, swerve_of(self), WATCH);
    if (is_on_course(thought) && has_open_road(thought, &outlook, room)) {
        self->trouble = TROUBLE_NONE;
        motorist_release(self, thought->street->network);
        cruise(thought);
        return;
    }
    bool waits_to_pass = self->trouble == TROUBLE_BLOCKED && !self->swerve_for && room < WATCH;
    float gap = waits_to_pass ? OBSTACLE_GAP : 0.5F;
    if (self->stood > 1 && room <= gap + 1 && every(thought, PLAN_TIME)) {
        plan(thought, &around, driving, room);
    }
    go_ahead(thought, &outlook, float_min(room - gap, room_to_line(thought, line, waits_to_pass)));
}
