// Explains who sees a player, or why each of the nearest officers does not.
#include "common/city/sky.h"
#include "common/city/walls.h"
#include "orchestrator/analysis/why/inquiry.h"

enum { MOST_ONLOOKERS = 3 };

typedef struct {
    uint32_t row;
    float distance;
} Onlooker;

// The nearest few, nearest first.
typedef struct {
    Onlooker items[MOST_ONLOOKERS];
    uint32_t count;
} Onlookers;

static bool shares_a_car(const Onlookers *nearest, const Bodies *bodies, uint32_t row) {
    for (uint32_t index = 0; index < nearest->count; index++) {
        if (body_is_aboard(bodies, row) && bodies->link[nearest->items[index].row] == bodies->link[row]) {
            return true;
        }
    }
    return false;
}

// One officer speaks for a car's crew.
static void offer(Onlookers *nearest, const Inquiry *inquiry, uint32_t row) {
    const Bodies *bodies = &inquiry->frame->bodies;
    Onlooker onlooker = {row, inquiry_distance(inquiry, body_position(bodies, row))};
    bool full = nearest->count == MOST_ONLOOKERS;
    if ((full && onlooker.distance >= nearest->items[MOST_ONLOOKERS - 1].distance) ||
        shares_a_car(nearest, bodies, row)) {
        return;
    }
    uint32_t place = full ? MOST_ONLOOKERS - 1 : nearest->count++;
    for (; place > 0 && nearest->items[place - 1].distance > onlooker.distance; place--) {
        nearest->items[place] = nearest->items[place - 1];
    }
    nearest->items[place] = onlooker;
}

static BriefsRow brief_of(const Frame *frame, uint32_t officer_row) {
    Id id = frame->bodies.id[officer_row];
    uint32_t row = table_find(&frame->briefs.table, id);
    return row == NO_ROW ? (BriefsRow){.id = id} : briefs_get(&frame->briefs, row);
}

// Whether the police publish any sighting of the player.
static bool explain_sightings(const Inquiry *inquiry) {
    const Frame *frame = inquiry->frame;
    Onlookers nearest = {0};
    uint32_t count = 0;
    for (uint32_t row = 0; row < frame->sightings.count; row++) {
        bool ours = frame->sightings.player[row] == inquiry->body;
        uint32_t officer = ours ? body_row(&frame->bodies, frame->sightings.officer[row]) : NO_ROW;
        if (officer != NO_ROW) {
            offer(&nearest, inquiry, officer);
            count++;
        }
    }
    for (uint32_t index = 0; index < nearest.count; index++) {
        BriefsRow brief = brief_of(frame, nearest.items[index].row);
        SAY(inquiry, seen, brief.id, brief.unit, tenths(nearest.items[index].distance));
    }
    if (count > nearest.count) {
        SAY(inquiry, more_see, count - nearest.count);
    }
    return count > 0;
}

static float degrees_off(const Bodies *bodies, uint32_t officer, uint32_t player) {
    Vec2 ahead = body_heading(bodies, officer);
    Vec2 toward = vec_sub(body_position(bodies, player), body_position(bodies, officer));
    return fabsf(vec_angle(vec(vec_dot(ahead, toward), vec_cross(ahead, toward)))) / RADIANS_PER_DEGREE;
}

static void explain_onlooker(const Inquiry *inquiry, Onlooker officer) {
    const Bodies *bodies = &inquiry->frame->bodies;
    BriefsRow brief = brief_of(inquiry->frame, officer.row);
    SightVerdict verdict = eyesight_judge(&inquiry->why->eyes, bodies, officer.row, inquiry->row);
    int32_t distance = tenths(officer.distance);
    WallHit hit;
    if (body_is_down(bodies, officer.row)) {
        SAY(inquiry, officer_down, brief.id, brief.unit, distance);
    } else if (brief.profile == PROFILE_LEAVE) {
        SAY(inquiry, officer_released, brief.id, brief.unit, distance);
    } else if (verdict == SIGHT_TOO_FAR) {
        SAY(inquiry, too_far, brief.id, brief.unit, distance);
    } else if (verdict == SIGHT_OUTSIDE_CONE) {
        SAY(inquiry, outside_cone, brief.id, brief.unit, distance,
            tenths(degrees_off(bodies, officer.row, inquiry->row)));
    } else if (verdict == SIGHT_CLEAR && inquiry->suspect.stars > 0 &&
               inquiry->frame->present & TABLE_BIT(SIGHTINGS)) {
        SAY(inquiry, not_yet_seen, brief.id, brief.unit, distance);
    } else if (verdict == SIGHT_CLEAR) {
        SAY(inquiry, in_view, brief.id, brief.unit, distance);
    } else if (bodies->layer[officer.row] == bodies->layer[inquiry->row] &&
               city_first_wall(inquiry->why->city, body_position(bodies, officer.row),
                               body_position(bodies, inquiry->row), &hit)) {
        SAY(inquiry, covered, brief.id, brief.unit, distance, hit.wall.building);
    } else {
        SAY(inquiry, other_layer, brief.id, brief.unit, distance, bodies->layer[officer.row]);
    }
}

static void explain_nearest(const Inquiry *inquiry) {
    Rows officers = bodies_people_of(&inquiry->frame->bodies, ROLE_POLICE);
    if (officers.first == officers.end) {
        SAY(inquiry, no_officers);
        return;
    }
    if (!inquiry->why->knows_sight) {
        SAY(inquiry, sight_rules_unavailable);
        return;
    }
    Onlookers nearest = {0};
    for (uint32_t row = officers.first; row < officers.end; row++) {
        offer(&nearest, inquiry, row);
    }
    for (uint32_t index = 0; index < nearest.count; index++) {
        explain_onlooker(inquiry, nearest.items[index]);
    }
}

// Of the player's own helicopters, and of others that see them.
static void explain_the_air(const Inquiry *inquiry) {
    const Frame *frame = inquiry->frame;
    const AirUnits *air = &frame->air_units;
    for (uint32_t row = 0; inquiry->suspect.stars > 0 && row < air->count; row++) {
        float distance = inquiry_distance(inquiry, vec(air->x[row], air->y[row]));
        // Both have moved since it looked.
        float moved = (air->speed[row] + body_speed(&frame->bodies, inquiry->row)) * frame->step;
        bool is_own = air->player[row] == (int32_t)inquiry->player;
        if (air->sees[row] && inquiry->suspect.seen && !(distance > inquiry->why->helicopter_reach + moved)) {
            SAY(inquiry, seen_from_the_air, air->id[row], tenths(distance));
        } else if (is_own && distance > inquiry->why->helicopter_reach) {
            SAY(inquiry, helicopter_too_far, air->id[row], tenths(distance));
        } else if (is_own) {
            SAY(inquiry, hidden_from_the_air, air->id[row], tenths(distance),
                sky_cover(inquiry->why->city, body_position(&frame->bodies, inquiry->row),
                          frame->bodies.layer[inquiry->row]));
        }
    }
}

void why_explain_sight(const Inquiry *inquiry) {
    const SuspectsRow *suspect = &inquiry->suspect;
    explain_the_air(inquiry);
    if (explain_sightings(inquiry)) {
        return;
    }
    bool hidden = suspect->stars > 0 && !suspect->seen;
    if (hidden) {
        SAY(inquiry, unseen);
    } else if (!(inquiry->frame->present & TABLE_BIT(SIGHTINGS))) {
        SAY(inquiry, sight_unavailable);
    }
    explain_nearest(inquiry);
    if (hidden) {
        SAY(inquiry, belief, tenths(suspect->known_x), tenths(suspect->known_y),
            tenths(inquiry_distance(inquiry, vec(suspect->known_x, suspect->known_y))));
    }
}
