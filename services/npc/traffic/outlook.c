// Looks along a motorist's way for bends, for the car ahead and for obstacles.
#include "services/npc/traffic/outlook.h"

#include "services/npc/paths/sketch.h"

// What a car wants between its side and an obstacle: more in a bend, where its corners swing out.
#define SIDE_ROOM 0.3F
#define TURN_SIDE_ROOM 0.6F
// How far ahead it expects something that crosses its way to keep going.
#define FORESIGHT 1.5F
// A way that strays no farther than this from a line counts as straight.
#define STRAIGHT_SLACK 0.15F

static float squared_speed_before(float speed, float distance) {
    return speed * speed + 2 * PLANNED_BRAKING * float_max(distance, 0);
}

float outlook_bend_speed(const Outlook *outlook, float distance) {
    const Network *network = outlook->network;
    float squared = NOTHING_AHEAD;
    for (uint32_t index = 0; index < outlook->count; index++) {
        const NetworkPiece *piece = &network->pieces[outlook->pieces[index]];
        const PathPoint *points = path_points(&network->points, &piece->path);
        float along = distance - outlook->starts[index];
        if (index > 0) {
            squared = float_min(squared, squared_speed_before(piece->entry_speed, -along));
        }
        bool reached = index == 0 || along > 0;
        for (uint32_t point = index ? 1 : outlook->segment + 1; reached && point <= piece->path.segments;
             point++) {
            squared =
                float_min(squared, squared_speed_before(points[point].speed, points[point].along - along));
            reached = points[point].along < along;
        }
    }
    return sqrtf(squared);
}

float outlook_straight(const Outlook *outlook, Vec2 foot, Vec2 direction, float reach) {
    float straight = 0, side = 0;
    for (uint32_t index = 0; index < outlook->count; index++) {
        const Path *path = &outlook->network->pieces[outlook->pieces[index]].path;
        const PathPoint *points = path_points(&outlook->network->points, path);
        for (uint32_t point = index ? 1 : outlook->segment + 1; point <= path->segments; point++) {
            float next = outlook->starts[index] + points[point].along;
            float next_side = fabsf(vec_cross(direction, vec_sub(points[point].position, foot)));
            if (next_side > STRAIGHT_SLACK) {
                return straight + (next - straight) * (STRAIGHT_SLACK - side) / (next_side - side);
            }
            if (next > reach) {
                return next;
            }
            straight = next;
            side = next_side;
        }
    }
    return straight;
}

typedef struct {
    const Thought *thought;
    float distance;
    const Occupant *nearest;
    uint32_t index; // in the outlook
} LeaderScan;

// Looks at the cars on a piece that starts `start` ahead, as far as `until` along it.
static inline void scan_piece(LeaderScan *scan, uint32_t piece, uint32_t index, float start, float until) {
    const Thought *thought = scan->thought;
    const Occupancy *occupancy = &thought->street->occupancy;
    for (uint32_t link = occupancy->cells[piece].first; link; link = occupancy->occupants[link - 1].next) {
        const Occupant *other = &occupancy->occupants[link - 1];
        uint32_t age = thought->schedule->phase - other->phase +
                       (thought->schedule->phase > other->phase ? 0 : thought->schedule->period);
        float distance = start + other->along + other->speed * (float)age * thought->street->frame->step;
        bool nearer = distance < scan->distance || (distance == scan->distance && other < scan->nearest);
        if (distance > 0 && nearer && other->along < until && link - 1 != thought->occupant) {
            *scan = (LeaderScan){thought, distance, other, index};
        }
    }
}

// A car that takes another turn from the same lane is in the way until the two have parted.
static void scan_forks(LeaderScan *scan, const Network *network, uint32_t lane, uint32_t index, float start) {
    const NetworkPiece *from = &network->pieces[lane];
    const PieceUse *cells = scan->thought->street->occupancy.cells;
    for (uint32_t turn = from->first_exit; turn < from->first_exit + from->exit_count; turn++) {
        if (cells[turn].first) {
            scan_piece(scan, turn, index, start,
                       float_max(network->pieces[turn].fork + CAR_HALF_LENGTH, QUEUE_PITCH));
        }
    }
}

// Whether the car ahead will have left the reserved lane, or never comes there.
static bool is_out_of_line(const LeaderScan *scan, const Outlook *outlook) {
    const Occupancy *occupancy = &scan->thought->street->occupancy;
    const Holding *holding = &occupancy->holdings[scan->nearest - occupancy->occupants];
    return scan->index == outlook->count || (scan->index + 2 >= outlook->count && scan->nearest->has_claim) ||
           (scan->index + 3 == outlook->count && holding->claim == outlook->pieces[scan->index + 1] &&
            holding->far_claim != NO_ROW);
}

Leader outlook_leader(const Outlook *outlook, const Thought *thought, float reach) {
    const Network *network = outlook->network;
    LeaderScan scan = {.thought = thought, .distance = NOTHING_AHEAD};
    const NetworkPiece *first = &network->pieces[outlook->pieces[0]];
    if (!network_is_lane(network, outlook->pieces[0]) && -outlook->starts[0] < first->fork) {
        scan_forks(&scan, network, first->source, 0, outlook->starts[0]);
    }
    for (uint32_t index = 0; index < outlook->count && outlook->starts[index] < scan.distance; index++) {
        uint32_t piece = outlook->pieces[index];
        scan_piece(&scan, piece, index, outlook->starts[index], NOTHING_AHEAD);
        if (network_is_lane(network, piece) && outlook->starts[index + 1] < float_min(scan.distance, reach)) {
            scan_forks(&scan, network, piece, index + 1, outlook->starts[index + 1]);
        }
    }
    if (!scan.nearest) {
        return (Leader){{NOTHING_AHEAD, 0}, .goes_on = true};
    }
    return (Leader){{scan.distance - 2 * CAR_HALF_LENGTH, scan.nearest->speed},
                    scan.nearest->has_claim,
                    is_out_of_line(&scan, outlook)};
}

// The place beside the way, within `reach`, that is nearest to a point. Its `segment` is the piece.
static PathPlace outlook_nearest(const Outlook *outlook, Vec2 point, float reach, float *distance) {
    PathPlace best = {0};
    float least = INFINITY;
    for (uint32_t index = 0; index < outlook->count && outlook->starts[index] < reach; index++) {
        const Path *path = &outlook->network->pieces[outlook->pieces[index]].path;
        const PathPoint *points = path_points(&outlook->network->points, path);
        for (uint32_t segment = index ? 0 : outlook->segment;
             segment < path->segments && outlook->starts[index] + points[segment].along < reach; segment++) {
            PathPlace place = path_beside(points, segment, point);
            float beyond =
                place.along - float_clamp(place.along, points[segment].along, points[segment + 1].along);
            float squared = place.offset * place.offset + beyond * beyond;
            if (squared < least) {
                least = squared;
                best = (PathPlace){outlook->starts[index] + place.along, place.offset, place.direction,
                                   outlook->pieces[index]};
            }
        }
    }
    *distance = sqrtf(least);
    return best;
}

static Lead obstacle_as_lead(const Outlook *outlook, const Thought *thought, uint32_t row, float reach) {
    const Bodies *obstacles = &thought->street->obstacles.bodies;
    float distance = 0;
    PathPlace place = outlook_nearest(outlook, body_position(obstacles, row), reach, &distance);
    Vec2 velocity = body_velocity(obstacles, row);
    float gap = place.along - body_extent(obstacles, row, place.direction) - CAR_HALF_LENGTH;
    float seconds = float_clamp(gap / float_max(thought->self.speed, 1), 0, FORESIGHT);
    float later = place.offset + vec_cross(place.direction, velocity) * seconds;
    float room = body_extent(obstacles, row, vec_left(place.direction)) + CAR_HALF_WIDTH +
                 (network_is_lane(outlook->network, place.segment) ? SIDE_ROOM : TURN_SIDE_ROOM);
    bool beside = float_min(place.offset, later) > room || float_max(place.offset, later) < -room;
    bool in_way = !beside && place.along > CAR_HALF_LENGTH / 2 && place.along < reach &&
                  distance < fabsf(place.offset) + 4 * CAR_HALF_LENGTH;
    bool on_layer = obstacles->layer[row] == thought->street->frame->bodies.layer[thought->body] ||
                    path_is_on_layer(&outlook->network->pieces[place.segment].path, obstacles->layer[row]);
    return (Lead){in_way && on_layer ? gap : NOTHING_AHEAD, vec_dot(velocity, place.direction)};
}

Lead outlook_obstacle(const Outlook *outlook, const Thought *thought, const uint32_t *rows, uint32_t count,
                      float reach) {
    const Bodies *obstacles = &thought->street->obstacles.bodies;
    Lead nearest = {NOTHING_AHEAD, 0};
    for (const uint32_t *row = rows; row < rows + count; row++) {
        Vec2 apart = vec_sub(body_position(obstacles, *row), thought->position);
        if (vec_dot(apart, thought->heading) > 0 && vec_dot(apart, apart) < reach * reach) {
            Lead lead = obstacle_as_lead(outlook, thought, *row, reach);
            nearest = lead.gap < nearest.gap ? lead : nearest;
        }
    }
    return nearest;
}
