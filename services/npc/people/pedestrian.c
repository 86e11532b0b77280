// A pedestrian's thought.
#include "services/npc/people/pedestrian.h"

#define LOOK 1.2F
#define ARRIVAL 0.4F
#define STRAY_OFFSET 1.0F
#define LOST_OFFSET 6.0F
#define PACE_SPREAD 0.3F
#define CROSSING_PACE 1.35F
#define FLEEING_PACE 0.85F // of running speed
#define STANDING_SPEED 0.2F
#define INSIST_TIME 6.0F
#define GIVE_UP_TIME 40.0F
// One that gets nowhere for this long turns round.
#define BLOCKED_TIME 2.0F
#define HINDERED_TIME 7.0F
#define CAR_ROOM 0.6F
// It goes round a car from this far off, and then aims this much further, to have a goal beyond the car.
#define SKIRT_REACH 2.0F
#define SKIRT_LOOK 5.0F

static float stroll_seconds(const Stroll *stroll, uint32_t thoughts) {
    return (float)thoughts * stroll->rota->interval;
}

static bool has_stood_another(const Stroll *stroll, float seconds) {
    return (stroll->self.stood + 1) % (uint32_t)(2 + seconds / stroll->rota->interval) == 0;
}

static bool gets_nowhere(const Stroll *stroll) {
    return has_stood_another(stroll, BLOCKED_TIME) ||
           stroll_seconds(stroll, stroll->self.hindered) > HINDERED_TIME;
}

static Vec2 position_of(const Stroll *stroll) {
    return body_position(&stroll->street->frame->bodies, stroll->body);
}

static const Path *path_of(const Stroll *stroll) {
    return &stroll->street->pavements->walks[stroll->self.walk].path;
}

static void relocate(Stroll *stroll, Vec2 heading) {
    PathPlace place = {0};
    int layer = (int)stroll->street->frame->bodies.layer[stroll->body];
    stroll->self.walk =
        pavements_nearest(stroll->street->pavements, position_of(stroll), heading, layer, &place);
    stroll->self.segment = (uint16_t)place.segment;
    stroll->self.gait = stroll->self.walk == NO_ROW ? GAIT_UNPLACED : GAIT_WALKING;
}

static void turn_round(Stroll *stroll) {
    PedestriansRow *self = &stroll->self;
    self->segment = (uint16_t)(path_of(stroll)->segments - 1 - self->segment);
    self->walk = walk_reversed(self->walk);
    self->hindered = 0;
    self->gait = GAIT_WALKING;
}

static void heed_alarms(Stroll *stroll) {
    const Bodies *alarms = &stroll->alarms->bodies;
    const PedestrianSettings *settings = &stroll->street->pedestrians;
    PedestriansRow *self = &stroll->self;
    uint32_t rows[STRANGER_ROOM];
    Vec2 position = position_of(stroll), away = {0};
    bool alarmed = false;
    for (uint32_t i = strangers_near(stroll->alarms, position, settings->flee_reach, rows); i-- > 0;) {
        Vec2 apart = vec_sub(position, body_position(alarms, rows[i]));
        if (vec_length(apart) <= (float)alarms->health[rows[i]]) {
            alarmed = true;
            away = vec_add(away, vec_unit(apart));
        }
    }
    if (!alarmed) {
        return;
    }
    self->fleeing = (uint16_t)float_min(settings->flee_time / stroll->rota->interval, UINT16_MAX);
    Vec2 direction =
        path_direction(&path_points(&stroll->street->pavements->points, path_of(stroll))[self->segment]);
    if (self->fleeing && self->gait != GAIT_CROSSING && vec_dot(direction, away) < 0) {
        turn_round(stroll);
    }
}

// One that flees takes the link that goes on most nearly straight.
static uint32_t choose_link(const Stroll *stroll, uint32_t first, uint32_t end) {
    const Pavements *pavements = stroll->street->pavements;
    const Frame *frame = stroll->street->frame;
    if (!stroll->self.fleeing) {
        return first + random_below(frame->seed, DRAW_STROLL, stroll->self.id, frame->tick, end - first);
    }
    Vec2 direction = path_end_direction(&pavements->points, path_of(stroll));
    uint32_t best = first;
    float straightest = -INFINITY;
    for (uint32_t link = first; link < end; link++) {
        const Path *next = &pavements->walks[pavements->links[link].to].path;
        float straightness = vec_dot(direction, path_start_direction(&pavements->points, next));
        best = straightness > straightest ? link : best;
        straightest = float_max(straightest, straightness);
    }
    return best;
}

static void reach_the_end(Stroll *stroll) {
    const Pavements *pavements = stroll->street->pavements;
    PedestriansRow *self = &stroll->self;
    const Walk *walk = &pavements->walks[self->walk];
    if (walk[0].first_link == walk[1].first_link) {
        turn_round(stroll);
        return;
    }
    self->link = choose_link(stroll, walk[0].first_link, walk[1].first_link);
    const Link *link = &pavements->links[self->link];
    self->gait = link[0].first_cut == link[1].first_cut ? GAIT_CROSSING : GAIT_WAITING;
    self->stood = 0;
}

static float pace_of(const Stroll *stroll) {
    const CarModel *model = &stroll->street->driving.model;
    const PedestriansRow *self = &stroll->self;
    float pace = self->fleeing ? model->run_speed * FLEEING_PACE
                               : model->walk_speed * (self->gait == GAIT_CROSSING ? CROSSING_PACE : 1);
    return pace * (1 + PACE_SPREAD * (street_temper(self->id) - 0.5F));
}

static Vec2 link_end(const Stroll *stroll) {
    const Pavements *pavements = stroll->street->pavements;
    return path_position(&pavements->points, &pavements->walks[pavements->links[stroll->self.link].to].path,
                         0, 0, WALKING_SIDE);
}

// Returns where to go.
static Vec2 walk_on(Stroll *stroll) {
    const PathPoints *points = &stroll->street->pavements->points;
    PedestriansRow *self = &stroll->self;
    const Path *path = path_of(stroll);
    PathPlace place = path_follow(points, path, self->segment, position_of(stroll));
    float stride = pace_of(stroll) * stroll->rota->interval;
    self->segment = (uint16_t)place.segment;
    self->stray = fabsf(place.offset) > STRAY_OFFSET || place.along < -STRAY_OFFSET;
    float look = self->hindered ? SKIRT_LOOK : LOOK + stride;
    Vec2 aim = path_position(points, path, place.segment,
                             float_min(float_max(place.along, -LOOK) + look, path->length), WALKING_SIDE);
    if (fabsf(place.offset) > LOST_OFFSET && has_stood_another(stroll, BLOCKED_TIME)) {
        relocate(stroll, place.direction);
    } else if (place.along > path->length - ARRIVAL && !self->stray) {
        reach_the_end(stroll);
    } else if (gets_nowhere(stroll)) {
        turn_round(stroll);
    }
    return self->gait == GAIT_CROSSING ? link_end(stroll) : aim;
}

static Vec2 cross_on(Stroll *stroll) {
    PedestriansRow *self = &stroll->self;
    Vec2 end = link_end(stroll);
    self->stray = false;
    if (vec_distance(position_of(stroll), end) < (self->hindered ? SKIRT_LOOK : ARRIVAL)) {
        self->walk = stroll->street->pavements->links[self->link].to;
        self->segment = 0;
        self->gait = GAIT_WALKING;
        return walk_on(stroll);
    }
    if (gets_nowhere(stroll)) {
        turn_round(stroll);
        self->stray = true;
    }
    return end;
}

// The way past the nearer corner of a car, or `direction` if the car is not in the way.
static Vec2 skirt_car(const Bodies *cars, uint32_t row, Vec2 position, Vec2 direction) {
    Vec2 heading = body_heading(cars, row), left = vec_left(heading);
    Vec2 apart = vec_sub(body_position(cars, row), position);
    float clearance = float_max(fabsf(vec_dot(apart, heading)) - CAR_HALF_LENGTH,
                                fabsf(vec_dot(apart, left)) - CAR_HALF_WIDTH);
    float room = float_min(CAR_ROOM, clearance - 0.05F);
    Vec2 leftmost = apart, rightmost = apart;
    for (int corner = 0; corner < 4; corner++) {
        Vec2 to = vec_along(vec_along(apart, heading, (corner & 1 ? 1 : -1) * (CAR_HALF_LENGTH + room)), left,
                            (corner & 2 ? 1 : -1) * (CAR_HALF_WIDTH + room));
        leftmost = vec_cross(leftmost, to) > 0 ? to : leftmost;
        rightmost = vec_cross(rightmost, to) < 0 ? to : rightmost;
    }
    if (clearance > SKIRT_REACH || vec_cross(rightmost, direction) <= 0 ||
        vec_cross(direction, leftmost) <= 0) {
        return direction;
    }
    leftmost = vec_unit(leftmost);
    rightmost = vec_unit(rightmost);
    return vec_dot(leftmost, direction) > vec_dot(rightmost, direction) ? leftmost : rightmost;
}

static Vec2 skirt_cars(Stroll *stroll, Vec2 wanted) {
    const Bodies *strangers = &stroll->street->strangers.bodies;
    uint32_t rows[STRANGER_ROOM];
    Vec2 direction = wanted;
    for (uint32_t i = strangers_near(&stroll->street->strangers, position_of(stroll),
                                     SKIRT_REACH + 2 * CAR_HALF_WIDTH + 1, rows);
         i-- > 0;) {
        if (body_is_car(strangers, rows[i]) &&
            strangers->layer[rows[i]] == stroll->street->frame->bodies.layer[stroll->body]) {
            direction = skirt_car(strangers, rows[i], position_of(stroll), direction);
        }
    }
    bool skirts = direction.x != wanted.x || direction.y != wanted.y;
    stroll->self.hindered = skirts ? stroll->self.hindered + 1 : stroll->self.hindered / 2;
    return direction;
}

static void head_for(Stroll *stroll, Vec2 aim) {
    Vec2 apart = vec_sub(aim, position_of(stroll));
    float speed = float_min(pace_of(stroll), vec_length(apart) / stroll->rota->interval);
    Vec2 direction = skirt_cars(stroll, vec_unit(apart));
    Vec2 stick = vec_scale(direction, float_min(speed / stroll->street->driving.model.run_speed, 1));
    stroll->self.stick_x = stick.x;
    stroll->self.stick_y = stick.y;
}

static void try_crossing(Stroll *stroll) {
    const Street *street = stroll->street;
    PedestriansRow *self = &stroll->self;
    const Link *link = &street->pavements->links[self->link];
    bool busy = false;
    uint32_t plea = 0;
    for (uint32_t cut = link[0].first_cut; cut < link[1].first_cut; cut++) {
        uint32_t level = street->occupancy.cells[street->pavements->cuts[cut].turn].plea;
        busy = busy || occupancy_is_busy(&street->occupancy, street->pavements->cuts[cut]);
        plea = level > plea ? level : plea;
    }
    float waited = stroll_seconds(stroll, self->stood);
    if ((waited >= INSIST_TIME && plea < 2) || self->fleeing) {
        self->gait = GAIT_INSISTING;
    }
    if (!busy && (self->gait == GAIT_INSISTING || !plea)) {
        self->gait = GAIT_CROSSING;
        self->stood = 0;
        head_for(stroll, link_end(stroll));
    } else if (waited > GIVE_UP_TIME) {
        turn_round(stroll);
        self->stood = 0;
    }
}

void pedestrian_think(Stroll *stroll) {
    const Bodies *bodies = &stroll->street->frame->bodies;
    PedestriansRow *self = &stroll->self;
    Vec2 velocity = body_velocity(bodies, stroll->body);
    self->stood = vec_dot(velocity, velocity) < STANDING_SPEED * STANDING_SPEED ? count_up(self->stood) : 0;
    self->fleeing -= self->fleeing > 0;
    self->stick_x = self->stick_y = 0;
    if (body_is_down(bodies, stroll->body)) {
        self->gait = GAIT_UNPLACED;
    } else if (self->gait == GAIT_UNPLACED) {
        relocate(stroll, body_heading(bodies, stroll->body));
    }
    if (self->gait == GAIT_UNPLACED) {
        self->stray = true;
        return;
    }
    if (stroll->alarms->bodies.count) {
        heed_alarms(stroll);
    }
    if (self->gait == GAIT_WALKING || self->gait == GAIT_CROSSING) {
        head_for(stroll, self->gait == GAIT_WALKING ? walk_on(stroll) : cross_on(stroll));
    }
    if (self->gait == GAIT_WAITING || self->gait == GAIT_INSISTING) {
        self->stick_x = self->stick_y = 0;
        try_crossing(stroll);
    }
}
