// Projects onto the plane that touches the WGS 84 ellipsoid at the middle of the roads.
#include "orchestrator/inputs/maps/osm/projection.h"

#include "common/memory.h"

#define EQUATOR_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3
#define RADIANS_PER_UNIT (PI / 180 / UNITS_PER_DEGREE)
#define SMALL_ANGLE 0.01
#define FULL_TURN ((int64_t)(360 * UNITS_PER_DEGREE))

typedef struct {
    double sine, cosine;
} Angle;

// A latitude, and how far a point there is from the earth's axis and from the equator's plane.
typedef struct {
    double sine, cosine, from_axis, from_equator;
} Parallel;

// The series are exact to a double's last digits for the small angles within a map, and far quicker.
static Angle angle_of(int64_t units) {
    double radians = (double)units * RADIANS_PER_UNIT, squared = radians * radians;
    if (fabs(radians) > SMALL_ANGLE) {
        return (Angle){exact_sine(radians), exact_cosine(radians)};
    }
    return (Angle){radians * (1 - squared * (1.0 / 6 - squared * (1.0 / 120))),
                   1 - squared * (0.5 - squared * (1.0 / 24 - squared * (1.0 / 720)))};
}

static Parallel parallel_at(Angle latitude) {
    double radius = EQUATOR_RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * latitude.sine * latitude.sine);
    return (Parallel){latitude.sine, latitude.cosine, radius * latitude.cosine,
                      radius * (1 - ECCENTRICITY_SQUARED) * latitude.sine};
}

// The short way round, which may cross the date line.
static int64_t east_of(int64_t longitude, int64_t meridian) {
    return (longitude - meridian + 2 * FULL_TURN + FULL_TURN / 2) % FULL_TURN - FULL_TURN / 2;
}

typedef struct {
    int64_t low, high;
} Range;

static Range range_with(Range range, int64_t value) {
    return (Range){value < range.low ? value : range.low, value > range.high ? value : range.high};
}

static void find_middle(const Extract *extract, int64_t *latitude, int64_t *longitude) {
    const Location *first = NULL;
    Range north = {0}, east = {0};
    for (const OsmWay *way = extract->ways; way < extract->ways + extract->way_count; way++) {
        for (uint32_t node = 0; (way->uses & USE_ROAD) && node < way->node_count; node++) {
            int64_t row = extract->way_nodes[way->first_node + node];
            if (row != NO_ROW) {
                const Location *location = &extract->nodes[row].location;
                first = first ? first : location;
                north = range_with(north, (int64_t)location->latitude - first->latitude);
                east = range_with(east, east_of(location->longitude, first->longitude));
            }
        }
    }
    *latitude = first ? first->latitude + (north.low + north.high) / 2 : 0;
    *longitude = first ? first->longitude + (east.low + east.high) / 2 : 0;
}

static Vec2 project(Parallel origin, Angle north, Angle east) {
    Parallel parallel = parallel_at((Angle){origin.sine * north.cosine + origin.cosine * north.sine,
                                            origin.cosine * north.cosine - origin.sine * north.sine});
    double outward = parallel.from_axis * east.cosine - origin.from_axis;
    double northward = parallel.from_equator - origin.from_equator;
    double up = origin.cosine * outward + origin.sine * northward;
    if (up < -EQUATOR_RADIUS) {
        // The far side of the globe must not fold back onto the map.
        return vec((float)(east.sine < 0 ? up : -up), 0);
    }
    return to_centimetres(parallel.from_axis * east.sine, origin.cosine * northward - origin.sine * outward);
}

Vec2 *project_nodes(const Extract *extract) {
    int64_t latitude, meridian;
    find_middle(extract, &latitude, &meridian);
    Parallel origin = parallel_at(angle_of(latitude));
    Vec2 *positions = memory_zeroed(extract->node_count, sizeof *positions);
    for (size_t node = 0; node < extract->node_count; node++) {
        Location at = extract->nodes[node].location;
        positions[node] =
            project(origin, angle_of(at.latitude - latitude), angle_of(east_of(at.longitude, meridian)));
    }
    return positions;
}
