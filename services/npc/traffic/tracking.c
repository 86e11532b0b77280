// Follows a car from piece to piece, and notices when it has been knocked off them.
#include "services/npc/traffic/tracking.h"

// A car that could not stop is taken to be on the turn once it is this far over the line.
#define OVERRUN 1.5F
#define ASTRAY_OFFSET 2.0F
#define ASTRAY_COSINE 0.6F
#define PUSHING_THROTTLE 0.5F
#define LOST_RETRY_TIME 5.0F
enum { MOST_PIECES_A_THOUGHT = 4 };

void tracking_relocate(Thought *thought, Vec2 heading) {
    const Network *network = thought->street->network;
    MotoristsRow *self = &thought->self;
    int layer = (int)thought->street->frame->bodies.layer[thought->body];
    JoiningCar car = {thought->position, heading, self->speed, layer, id_owner(self->id) == ROLE_POLICE};
    self->piece = network_nearest(network, car, &thought->place);
    self->placed = self->piece != NO_ROW;
    self->trouble = self->placed ? TROUBLE_ASTRAY : TROUBLE_LOST;
    self->swerve = 0;
    self->swerve_for = 0;
    if (self->placed) {
        self->along = thought->place.along;
        self->segment = (uint16_t)thought->place.segment;
        motorist_release(self, network);
    }
}

// False if it is to stay on its piece.
static bool enter_next_piece(Thought *thought, float overrun) {
    const Network *network = thought->street->network;
    MotoristsRow *self = &thought->self;
    if (!network_is_lane(network, self->piece)) {
        self->piece = network->pieces[self->piece].first_exit;
        return true;
    }
    if (self->claim == NO_ROW) {
        uint32_t turn = motorist_wanted_turn(thought->street, self->id, self->reserved_lane, self->route);
        if (turn == NO_ROW || (overrun < OVERRUN && self->trouble != TROUBLE_ASTRAY)) {
            return false;
        }
        motorist_claim(self, network, turn);
    }
    self->piece = self->claim;
    self->claim = self->far_claim;
    self->far_claim = NO_ROW;
    const NetworkPiece *turn = &network->pieces[self->piece];
    if (turn->flags & PIECE_AWKWARD) {
        self->trouble = TROUBLE_ASTRAY;
        self->piece = turn->flags & PIECE_CIRCLE ? turn->first_exit : self->piece; // a three-point turn
    }
    return true;
}

static void follow_pieces(Thought *thought) {
    const Network *network = thought->street->network;
    MotoristsRow *self = &thought->self;
    const Path *path = &network->pieces[self->piece].path;
    PathPlace place = path_follow(&network->points, path, self->segment, thought->position);
    for (int i = 0; i < MOST_PIECES_A_THOUGHT && place.along > path->length &&
                    enter_next_piece(thought, place.along - path->length);
         i++) {
        path = &network->pieces[self->piece].path;
        place = path_follow(&network->points, path, 0, thought->position);
    }
    thought->place = place;
    self->along = place.along;
    self->segment = (uint16_t)place.segment;
}

static bool is_off_course(const Thought *thought) {
    return fabsf(thought->place.offset) > ASTRAY_OFFSET || thought->place.along < -2 * ASTRAY_OFFSET ||
           vec_dot(thought->place.direction, thought->heading) < ASTRAY_COSINE;
}

static bool has_its_driver(const Bodies *bodies, uint32_t row) {
    return !body_is_down(bodies, row) &&
           (bodies->flags[row] & BODY_CIVILIAN || id_owner(bodies->id[row]) == ROLE_POLICE);
}

static void find_a_place(Thought *thought) {
    MotoristsRow *self = &thought->self;
    if (self->trouble == TROUBLE_LOST &&
        self->troubled % (uint32_t)(1 + LOST_RETRY_TIME / thought->schedule->interval)) {
        return;
    }
    tracking_relocate(thought, thought->heading);
    // One that is already driving through a junction is taken to have the right of way.
    bool belongs = network_is_lane(thought->street->network, self->piece) || !self->stood;
    if (self->placed && belongs && !is_off_course(thought)) {
        self->trouble = TROUBLE_NONE;
    }
}

bool tracking_update(Thought *thought) {
    const Bodies *bodies = &thought->street->frame->bodies;
    MotoristsRow *self = &thought->self;
    thought->position = body_position(bodies, thought->body);
    thought->heading = body_heading(bodies, thought->body);
    self->speed = car_forward_speed(bodies, thought->body);
    self->stood = fabsf(self->speed) < STANDING_SPEED ? count_up(self->stood) : 0;
    self->troubled = self->trouble ? count_up(self->troubled) : 0;
    self->pushed = self->stood && self->stick_y > PUSHING_THROTTLE ? self->pushed + 1 : 0;
    self->priority = 0;
    if (!has_its_driver(bodies, thought->body)) {
        *self =
            (MotoristsRow){self->id, .stood = self->stood, .brake = UINT8_MAX, .trouble = TROUBLE_ABANDONED};
    } else if (!self->placed) {
        find_a_place(thought);
    } else {
        follow_pieces(thought);
        if (!self->trouble && (is_off_course(thought) || motorist_is_stalled(thought))) {
            tracking_relocate(thought, thought->heading);
        }
    }
    return self->trouble;
}
