// A second police, which replaces only the units' goals: it cuts off the roads ahead of a fleeing car.
//
// The nearest unit chases. Each of the others takes a junction that the player may come to and that it
// can reach first, and no two take the same one. All of it goes by the radio, never by a true position.
#include "common/city/roads.h"
#include "common/memory.h"
#include "services/police/police.h"

#include <stddef.h>

#define CUTOFF_SETTINGS(X)                                                                           \
    X(cutoff_speed, SPEED, 6, 0, 100, "Roads are cut off ahead of a player who is faster than this") \
    X(cutoff_hold, SECONDS, 4, 0, 600, "How long a unit keeps to the junction that it has chosen")
DECLARE_SETTINGS(CutoffSettings, cutoff_settings, CUTOFF_SETTINGS);

// The junction that each unit is making for. It is in a table so that it is hashed, saved and restored.
#define CUT_COLUMNS(X) \
    X(u32, id)         \
    X(u32, junction)   \
    X(u32, until_tick)
DECLARE_TABLE(Cuts, cuts, CUT_COLUMNS);

typedef struct {
    CutoffSettings settings;
    Cuts cuts;
} Cutoff;

#define ROAD_REACH 15.0F
// A unit's speed as the crow flies, through a city's streets.
#define UNIT_SPEED_GUESS 14.0F
// A unit this near the player is better off chasing.
#define CLOSE_RANGE 45.0F
// A turn makes a junction as unlikely as this many more metres would.
#define TURN_COST 120.0F
enum { MOST_ESCAPES = 32 };

// A junction that the player may come to, by the way `way`.
typedef struct {
    Way way;
    float distance, cost;
} Escape;

typedef struct {
    Escape list[MOST_ESCAPES];
    uint32_t count;
} Escapes;

static void add_exits(const City *city, Escape from, Escapes *escapes) {
    uint32_t junction = way_end(city, from.way);
    Vec2 bearing = way_spot(city, from.way, city->roads.length[way_road(from.way)]).direction;
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        Way way = city->exits[i];
        if (way != way_reversed(from.way) && escapes->count < MOST_ESCAPES) {
            float length = city->roads.length[way_road(way)];
            float turn = 1 - vec_dot(bearing, way_spot(city, way, 0).direction);
            escapes->list[escapes->count++] =
                (Escape){way, from.distance + length, from.cost + length + turn * TURN_COST};
        }
    }
}

// Breadth first from the road that the player is on. There are none for a player who is off the road.
static Escapes escapes_of(const City *city, const SuspectsRow *player) {
    Escapes escapes = {0};
    RoadSpot spot;
    if (road_nearest(city, vec(player->known_x, player->known_y), player->known_layer, ROAD_REACH, &spot)) {
        bool backward = vec_dot(spot.direction, vec(player->known_vx, player->known_vy)) < 0;
        float left = backward ? spot.along : city->roads.length[spot.road] - spot.along;
        escapes.list[escapes.count++] = (Escape){2 * spot.road + backward, left, left};
    }
    for (uint32_t i = 0; i < escapes.count && escapes.count < MOST_ESCAPES; i++) {
        add_exits(city, escapes.list[i], &escapes);
    }
    return escapes;
}

static bool is_taken(const Police *police, const Cuts *cuts, Squad squad, uint32_t junction) {
    for (uint32_t i = 0; i < squad.count; i++) {
        uint32_t row = table_find(&cuts->table, police->units.id[squad.units[i]]);
        if (row != NO_ROW && cuts->junction[row] == junction) {
            return true;
        }
    }
    return false;
}

// The likeliest free junction that a unit at `position` reaches before the player, or NO_ROW.
static uint32_t choose_junction(Police *police, const City *city, uint32_t suspect, Vec2 position) {
    const Cutoff *own = police_own(police);
    SuspectsRow player = suspects_get(&police->suspects, suspect);
    float speed = vec_length(vec(player.known_vx, player.known_vy));
    Escapes escapes = escapes_of(city, &player);
    uint32_t best = NO_ROW;
    float least = INFINITY;
    for (uint32_t i = 0; i < escapes.count; i++) {
        Escape escape = escapes.list[i];
        uint32_t junction = way_end(city, escape.way);
        bool in_time = vec_distance(position, junction_position(city, junction)) / UNIT_SPEED_GUESS <
                       escape.distance / speed;
        if (in_time && escape.cost < least &&
            !is_taken(police, &own->cuts, police_squad(police, suspect), junction)) {
            least = escape.cost;
            best = junction;
        }
    }
    return best;
}

static void cut_off(Police *police, const Frame *frame, uint32_t suspect, uint32_t unit, Vec2 position) {
    Cutoff *own = police_own(police);
    uint32_t id = police->units.id[unit];
    uint32_t row = table_find(&own->cuts.table, id);
    if (row == NO_ROW) {
        uint32_t junction = choose_junction(police, frame->city, suspect, position);
        if (junction == NO_ROW) {
            return;
        }
        row = table_lower_bound(&own->cuts.table, id);
        cuts_insert(&own->cuts, row,
                    (CutsRow){id, junction, frame->tick + frame_ticks(frame, own->settings.cutoff_hold)});
    }
    police_order(police, frame, unit,
                 (Order){.task = TASK_INTERCEPT,
                         .goal = junction_position(frame->city, own->cuts.junction[row]),
                         .layer = police->suspects.known_layer[suspect]});
}

static float distance_from(const Police *police, const Frame *frame, uint32_t unit, Vec2 point) {
    uint32_t leader = police_leader(police, unit);
    return leader == NO_ROW ? INFINITY : vec_distance(body_position(&frame->bodies, leader), point);
}

static void spread_squad(Police *police, const Frame *frame, uint32_t suspect) {
    Squad squad = police_squad(police, suspect);
    Vec2 known = vec(police->suspects.known_x[suspect], police->suspects.known_y[suspect]);
    float nearest = INFINITY;
    for (uint32_t i = 0; i < squad.count; i++) {
        nearest = float_min(nearest, distance_from(police, frame, squad.units[i], known));
    }
    for (uint32_t i = 0; i < squad.count; i++) {
        uint32_t unit = squad.units[i];
        float distance = distance_from(police, frame, unit, known);
        if (distance > float_max(nearest, CLOSE_RANGE) && distance < INFINITY) {
            cut_off(police, frame, suspect, unit, body_position(&frame->bodies, police_leader(police, unit)));
        }
    }
}

// The stock goals come first: they stand for a player who is slow, or out of sight.
static void choose_goals(Police *police, const Frame *frame) {
    Cutoff *own = police_own(police);
    police_stock_goals(police, frame);
    for (uint32_t row = own->cuts.count; row-- > 0;) {
        if (frame->tick >= own->cuts.until_tick[row]) {
            table_remove(&own->cuts.table, row);
        }
    }
    const Suspects *suspects = &police->suspects;
    for (uint32_t suspect = 0; suspect < suspects->count; suspect++) {
        float speed = vec_length(vec(suspects->known_vx[suspect], suspects->known_vy[suspect]));
        if (suspects->seen[suspect] && speed > own->settings.cutoff_speed) {
            spread_squad(police, frame, suspect);
        }
    }
}

static void tick(void *world, const Frame *frame) {
    police_tick(world, frame, &(PoliceSteps){.goals = choose_goals});
}

int main(int argc, char **argv) {
    const TableSlot tables[] = {TABLE_SLOT(Cutoff, cuts, cuts)};
    const SettingGroup settings[] = {{"police.", cutoff_settings_specs, offsetof(Cutoff, settings)}};
    const PoliceVariant cutoff = {.name = "cutoff-police",
                                  .behaviour = 1,
                                  .tick = tick,
                                  .own_size = sizeof(Cutoff),
                                  .tables = tables,
                                  .table_count = COUNT_OF(tables),
                                  .settings = settings,
                                  .setting_count = COUNT_OF(settings)};
    return police_main(&cutoff, argc, argv);
}
