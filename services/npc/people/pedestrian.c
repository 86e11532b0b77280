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

static float pedestrian_seconds(const PedestrianThought *thought, uint32_t thoughts) {
    return (float)thoughts * thought->schedule->interval;
}

static bool has_stood_another(const PedestrianThought *thought, float seconds) {
    return (thought->self.stood + 1) % (uint32_t)(2 + seconds / thought->schedule->interval) == 0;
}

static bool gets_nowhere(const PedestrianThought *thought) {
    return has_stood_another(thought, BLOCKED_TIME) ||
           pedestrian_seconds(thought, thought->self.hindered) > HINDERED_TIME;
}

static Vec2 position_of(const PedestrianThought *thought) {
    return body_position(&thought->street->frame->bodies, thought->body);
}

static const Path *path_of(const PedestrianThought *thought) {
    return &thought->street->pavements->walks[thought->self.walk].path;
}

static void relocate(PedestrianThought *thought, Vec2 heading) {
    PathPlace place = {0};
    int layer = (int)thought->street->frame->bodies.layer[thought->body];
    thought->self.walk =
        pavements_nearest(thought->street->pavements, position_of(thought), heading, layer, &place);
    thought->self.segment = (uint16_t)place.segment;
    thought->self.gait = thought->self.walk == NO_ROW ? GAIT_UNPLACED : GAIT_WALKING;
}

static void turn_round(PedestrianThought *thought) {
    PedestriansRow *self = &thought->self;
    self->segment = (uint16_t)(path_of(thought)->segments - 1 - self->segment);
    self->walk = walk_reversed(self->walk);
    self->hindered = 0;
    self->gait = GAIT_WALKING;
}

static void heed_alarms(PedestrianThought *thought) {
    const Bodies *alarms = &thought->alarms->bodies;
    const PedestrianSettings *settings = &thought->street->pedestrians;
    PedestriansRow *self = &thought->self;
    uint32_t rows[NEAR_BODY_ROOM];
    Vec2 position = position_of(thought), away = {0};
    bool alarmed = false;
    for (uint32_t i = body_list_near(thought->alarms, position, settings->flee_reach, rows); i-- > 0;) {
        Vec2 apart = vec_sub(position, body_position(alarms, rows[i]));
        if (vec_length(apart) <= (float)alarms->health[rows[i]]) {
            alarmed = true;
            away = vec_add(away, vec_unit(apart));
        }
    }
    if (!alarmed) {
        return;
    }
    self->fleeing = (uint16_t)float_min(settings->flee_time / thought->schedule->interval, UINT16_MAX);
    Vec2 direction =
        path_direction(&path_points(&thought->street->pavements->points, path_of(thought))[self->segment]);
    if (self->fleeing && self->gait != GAIT_CROSSING && vec_dot(direction, away) < 0) {
        turn_round(thought);
    }
}

// One that flees takes the link that goes on most nearly straight.
static uint32_t choose_link(const PedestrianThought *thought, uint32_t first, uint32_t end) {
    const Pavements *pavements = thought->street->pavements;
    const Frame *frame = thought->street->frame;
    if (!thought->self.fleeing) {
        return first + random_below(frame->seed, DRAW_WALK, thought->self.id, frame->tick, end - first);
    }
    Vec2 direction = path_end_direction(&pavements->points, path_of(thought));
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

static void reach_the_end(PedestrianThought *thought) {
    const Pavements *pavements = thought->street->pavements;
    PedestriansRow *self = &thought->self;
    const PavementWalk *walk = &pavements->walks[self->walk];
    if (walk[0].first_link == walk[1].first_link) {
        turn_round(thought);
        return;
    }
    self->link = choose_link(thought, walk[0].first_link, walk[1].first_link);
    const PavementLink *link = &pavements->links[self->link];
    self->gait = link[0].first_cut == link[1].first_cut ? GAIT_CROSSING : GAIT_WAITING;
    self->stood = 0;
}

static float pace_of(const PedestrianThought *thought) {
    const CarModel *model = &thought->street->driving.model;
    const PedestriansRow *self = &thought->self;
    float pace = self->fleeing ? model->run_speed * FLEEING_PACE
                               : model->walk_speed * (self->gait == GAIT_CROSSING ? CROSSING_PACE : 1);
    return pace * (1 + PACE_SPREAD * (street_temper(self->id) - 0.5F));
}

static Vec2 link_end(const PedestrianThought *thought) {
    const Pavements *pavements = thought->street->pavements;
    return path_position(&pavements->points, &pavements->walks[pavements->links[thought->self.link].to].path,
                         0, 0, WALKING_SIDE);
}

// Returns where to go.
static Vec2 walk_on(PedestrianThought *thought) {
    const PathPoints *points = &thought->street->pavements->points;
    PedestriansRow *self = &thought->self;
    const Path *path = path_of(thought);
    PathPlace place = path_follow(points, path, self->segment, position_of(thought));
    float stride = pace_of(thought) * thought->schedule->interval;
    self->segment = (uint16_t)place.segment;
    self->stray = fabsf(place.offset) > STRAY_OFFSET || place.along < -STRAY_OFFSET;
    float look = self->hindered ? SKIRT_LOOK : LOOK + stride;
    Vec2 aim = path_position(points, path, place.segment,
                             float_min(float_max(place.along, -LOOK) + look, path->length), WALKING_SIDE);
    if (fabsf(place.offset) > LOST_OFFSET && has_stood_another(thought, BLOCKED_TIME)) {
        relocate(thought, place.direction);
    } else if (place.along > path->length - ARRIVAL && !self->stray) {
        reach_the_end(thought);
    } else if (gets_nowhere(thought)) {
        turn_round(thought);
    }
    return self->gait == GAIT_CROSSING ? link_end(thought) : aim;
}

static Vec2 cross_on(PedestrianThought *thought) {
    PedestriansRow *self = &thought->self;
    Vec2 end = link_end(thought);
    self->stray = false;
    if (vec_distance(position_of(thought), end) < (self->hindered ? SKIRT_LOOK : ARRIVAL)) {
        self->walk = thought->street->pavements->links[self->link].to;
        self->segment = 0;
        self->gait = GAIT_WALKING;
        return walk_on(thought);
    }
    if (gets_nowhere(thought)) {
        turn_round(thought);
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

static Vec2 skirt_cars(PedestrianThought *thought, Vec2 wanted) {
    const Bodies *obstacles = &thought->street->obstacles.bodies;
    uint32_t rows[NEAR_BODY_ROOM];
    Vec2 direction = wanted;
    for (uint32_t i = body_list_near(&thought->street->obstacles, position_of(thought),
                                     SKIRT_REACH + 2 * CAR_HALF_WIDTH + 1, rows);
         i-- > 0;) {
        if (body_is_car(obstacles, rows[i]) &&
            obstacles->layer[rows[i]] == thought->street->frame->bodies.layer[thought->body]) {
            direction = skirt_car(obstacles, rows[i], position_of(thought), direction);
        }
    }
    bool skirts = direction.x != wanted.x || direction.y != wanted.y;
    thought->self.hindered = skirts ? thought->self.hindered + 1 : thought->self.hindered / 2;
    return direction;
}

static void head_for(PedestrianThought *thought, Vec2 aim) {
    Vec2 apart = vec_sub(aim, position_of(thought));
    float speed = float_min(pace_of(thought), vec_length(apart) / thought->schedule->interval);
    Vec2 direction = skirt_cars(thought, vec_unit(apart));
    Vec2 stick = vec_scale(direction, float_min(speed / thought->street->driving.model.run_speed, 1));
    thought->self.stick_x = stick.x;
    thought->self.stick_y = stick.y;
}

static void try_crossing(PedestrianThought *thought) {
    const Street *street = thought->street;
    PedestriansRow *self = &thought->self;
    const PavementLink *link = &street->pavements->links[self->link];
    bool busy = false;
    uint32_t priority = 0;
    for (uint32_t cut = link[0].first_cut; cut < link[1].first_cut; cut++) {
        uint32_t level = street->occupancy.cells[street->pavements->cuts[cut].turn].priority;
        busy = busy || occupancy_is_busy(&street->occupancy, street->pavements->cuts[cut]);
        priority = level > priority ? level : priority;
    }
    float waited = pedestrian_seconds(thought, self->stood);
    if ((waited >= INSIST_TIME && priority < 2) || self->fleeing) {
        self->gait = GAIT_INSISTING;
    }
    if (!busy && (self->gait == GAIT_INSISTING || !priority)) {
        self->gait = GAIT_CROSSING;
        self->stood = 0;
        head_for(thought, link_end(thought));
    } else if (waited > GIVE_UP_TIME) {
        turn_round(thought);
        self->stood = 0;
    }
}

void pedestrian_think(PedestrianThought *thought) {
    const Bodies *bodies = &thought->street->frame->bodies;
    PedestriansRow *self = &thought->self;
    Vec2 velocity = body_velocity(bodies, thought->body);
    self->stood = vec_dot(velocity, velocity) < STANDING_SPEED * STANDING_SPEED ? count_up(self->stood) : 0;
    self->fleeing -= self->fleeing > 0;
    self->stick_x = self->stick_y = 0;
    if (body_is_down(bodies, thought->body)) {
        self->gait = GAIT_UNPLACED;
    } else if (self->gait == GAIT_UNPLACED) {
        relocate(thought, body_heading(bodies, thought->body));
    }
    if (self->gait == GAIT_UNPLACED) {
        self->stray = true;
        return;
    }
    if (thought->alarms->bodies.count) {
        heed_alarms(thought);
    }
    if (self->gait == GAIT_WALKING || self->gait == GAIT_CROSSING) {
        head_for(thought, self->gait == GAIT_WALKING ? walk_on(thought) : cross_on(thought));
    }
    if (self->gait == GAIT_WAITING || self->gait == GAIT_INSISTING) {
        self->stick_x = self->stick_y = 0;
        try_crossing(thought);
    }
    // A pavement beside a ramp can lead onto the deck, where no car expects anyone.
    int layer = (int)bodies->layer[thought->body];
    self->stray |= layer != 0 && self->gait != GAIT_UNPLACED && !path_is_on_layer(path_of(thought), layer);
}
