// Lays a line beside roads, and rounds its corners so that a car can follow it.
#include "services/npc/paths/sketch.h"

#include "common/city/roads.h"
#include "common/memory.h"

#include <string.h>

// Segments that meet at a gentler angle than this cosine are joined halfway, and others where they cross.
#define GENTLE_COSINE 0.85F
// Bounds how far out the corner of a hairpin is put.
#define LONGEST_MITRE 20.0F
#define SHORTEST_SEGMENT 0.1F
// A corner this near to an end of the path is dropped if it cannot be rounded.
#define END_SLACK 2.0F
#define WIDEST_TURN 10.0F
#define PERSON_TURN_RADIUS 0.3F
// How far inside a corner a fast car may cut, in metres, and how hard it corners, in m/s2.
#define CORNER_CUT 0.4F
#define CORNERING 3.4F
// An arc gets a point for each so much of the tangent of half its angle.
#define ARC_STEP 0.2F
enum { MOST_ARC_STEPS = 8, MOST_SEGMENTS = 60000 };

static void add_corner(Sketch *sketch, Vec2 position) {
    sketch->corners =
        memory_reserve(sketch->corners, &sketch->capacity, sketch->count + 1, sizeof(SketchCorner));
    sketch->corners[sketch->count++] = (SketchCorner){position, PATH_RADIUS};
}

static void remove_corner(Sketch *sketch, size_t index) {
    sketch->count--;
    memmove(&sketch->corners[index], &sketch->corners[index + 1],
            (sketch->count - index) * sizeof(SketchCorner));
}

// Moves the last corner to where its segment meets the next one, which starts at `start`.
static void join(Sketch *sketch, Vec2 start, Vec2 direction, float offset) {
    SketchCorner *corner = &sketch->corners[sketch->count - 1];
    float sine = vec_cross(sketch->direction, direction);
    float reach = vec_cross(vec_sub(start, corner->position), direction);
    if (vec_dot(sketch->direction, direction) > GENTLE_COSINE ||
        fabsf(reach) >= LONGEST_MITRE * fabsf(sine)) {
        corner->position = vec_mix(corner->position, start, 0.5F);
        return;
    }
    corner->position = vec_along(corner->position, sketch->direction, reach / sine);
    if (sine * offset < 0) { // on the outside of a turn there is room for a wider arc
        corner->radius = float_min(PATH_RADIUS + 2 * fabsf(offset), WIDEST_TURN);
    }
}

static void add_segment(Sketch *sketch, Vec2 start, Vec2 direction, float length, float offset) {
    start = vec_along(start, vec_left(direction), offset);
    if (sketch->count == 0) {
        add_corner(sketch, start);
    } else {
        join(sketch, start, direction, offset);
    }
    add_corner(sketch, vec_along(start, direction, length));
    sketch->direction = direction;
}

static void note_road(Sketch *sketch, const City *city, Way way) {
    int8_t layer = city->roads.layer[way_road(way)];
    bool first = sketch->count == 0;
    sketch->limit = first ? way_limit(city, way) : float_min(sketch->limit, way_limit(city, way));
    sketch->low_layer = first || layer < sketch->low_layer ? layer : sketch->low_layer;
    sketch->high_layer = first || layer > sketch->high_layer ? layer : sketch->high_layer;
}

// The way's point `index`, with `along` counted from the way's start.
static PathPoint way_point(const City *city, Way way, uint32_t index) {
    uint32_t road = way_road(way);
    bool backward = way_is_backward(way);
    uint32_t row =
        city->roads.first_point[road] + (backward ? city->roads.point_count[road] - 1 - index : index);
    float along = city->points.along[row];
    return (PathPoint){vec(city->points.x[row], city->points.y[row]),
                       backward ? city->roads.length[road] - along : along, 0};
}

static uint32_t way_segment_at(const City *city, Way way, float travelled) {
    uint32_t low = 0, high = city->roads.point_count[way_road(way)] - 2;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (way_point(city, way, middle + 1).along > travelled) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

void sketch_along(Sketch *sketch, const City *city, Way way, float from, float to, float offset) {
    note_road(sketch, city, way);
    uint32_t index = way_segment_at(city, way, from);
    PathPoint start = way_point(city, way, index);
    do {
        PathPoint end = way_point(city, way, ++index);
        Vec2 direction = vec_unit(vec_sub(end.position, start.position));
        float first = float_max(start.along, from);
        add_segment(sketch, vec_along(start.position, direction, first - start.along), direction,
                    float_min(end.along, to) - first, offset);
        start = end;
    } while (start.along < to && index + 1 < city->roads.point_count[way_road(way)]);
}

void sketch_to(Sketch *sketch, Vec2 position) {
    sketch->direction = vec_unit(vec_sub(position, sketch->corners[sketch->count - 1].position));
    add_corner(sketch, position);
}

// The tangent of half the angle that the path turns through. Times a radius, it is how much of each of
// the two segments an arc takes.
static float sharpness(const Sketch *sketch, size_t index) {
    if (index == 0 || index + 1 == sketch->count) {
        return 0;
    }
    const SketchCorner *corner = &sketch->corners[index];
    Vec2 in = vec_unit(vec_sub(corner->position, corner[-1].position));
    Vec2 out = vec_unit(vec_sub(corner[1].position, corner->position));
    float cosine = float_clamp(vec_dot(in, out), -0.999F, 1);
    return sqrtf((1 - cosine) / (1 + cosine));
}

static float segment_length(const Sketch *sketch, size_t index) {
    return vec_distance(sketch->corners[index].position, sketch->corners[index + 1].position);
}

// The widest radius at which the arcs at both ends of a segment fit on it.
static float fitting_radius(const Sketch *sketch, size_t index) {
    return segment_length(sketch, index) / (sharpness(sketch, index) + sharpness(sketch, index + 1) + 1e-4F);
}

// Merges corners that are too close to be rounded. That also undoes the loops on the inside of a bend.
// The sketch holds only as many corners as bear on the next segment, so that a merge moves few.
static void merge_corners(Sketch *sketch, float radius) {
    size_t unread = 0, total = sketch->count;
    sketch->count = 0;
    for (size_t index = 0;;) {
        while (sketch->count < index + 3 && unread < total) {
            sketch->corners[sketch->count++] = sketch->corners[unread++];
        }
        if (index + 1 >= sketch->count || sketch->count <= 2) {
            return;
        }
        float length = segment_length(sketch, index);
        bool at_end = index == 0 || index + 2 == sketch->count;
        bool cramped =
            fitting_radius(sketch, index) < radius && length < (at_end ? END_SLACK : 2 * radius + 1);
        if (length >= SHORTEST_SEGMENT && !cramped) {
            index++;
            continue;
        }
        SketchCorner *pair = &sketch->corners[index];
        if (!at_end) {
            pair[1].position = vec_mix(pair->position, pair[1].position, 0.5F);
        }
        remove_corner(sketch, index == 0 ? 1 : index);
        index = index < 2 ? 0 : index - 2;
    }
}

static void add_point(PathPoints *store, Path *path, Vec2 position, float speed) {
    bool first = store->count == path->first_point;
    float step = first ? 0 : vec_distance(position, store->items[store->count - 1].position);
    if (!first && (step < SHORTEST_SEGMENT || path->segments == MOST_SEGMENTS)) {
        PathPoint *last = &store->items[store->count - 1];
        last->speed = float_min(last->speed, speed);
        return;
    }
    path->length += step;
    path->segments += !first;
    store->items = memory_reserve(store->items, &store->capacity, store->count + 1, sizeof(PathPoint));
    store->items[store->count++] = (PathPoint){position, path->length, speed};
}

// Returns the radius.
static float add_arc(const Sketch *sketch, size_t index, PathPoints *store, Path *path) {
    const SketchCorner *corner = &sketch->corners[index];
    float tangent = sharpness(sketch, index);
    float secant = sqrtf(1 + tangent * tangent);
    float radius = float_min(float_max(corner->radius, CORNER_CUT / (secant - 1 + 1e-6F)),
                             float_min(fitting_radius(sketch, index - 1), fitting_radius(sketch, index)));
    float speed = float_min(sqrtf(CORNERING * float_max(radius, PATH_RADIUS / 2)), sketch->limit);
    if (tangent < ARC_STEP / 4) {
        add_point(store, path, corner->position, speed);
        return radius;
    }
    Vec2 back = vec_scale(vec_unit(vec_sub(corner[-1].position, corner->position)), radius * tangent);
    Vec2 on = vec_scale(vec_unit(vec_sub(corner[1].position, corner->position)), radius * tangent);
    int steps = (int)float_min(tangent / ARC_STEP + 1, MOST_ARC_STEPS);
    for (int step = 0; step <= steps; step++) { // a circle's arc, as a rational quadratic curve
        float late = (float)step / (float)steps, early = 1 - late;
        float total = early * early + 2 * early * late / secant + late * late;
        Vec2 point = vec_along(vec_scale(back, early * early / total), on, late * late / total);
        add_point(store, path, vec_add(corner->position, point), speed);
    }
    return radius;
}

static Path begin_path(const Sketch *sketch, PathPoints *store) {
    Path path = {(uint32_t)store->count, 0, 0, sketch->low_layer, sketch->high_layer};
    add_point(store, &path, sketch->corners->position, sketch->limit);
    return path;
}

static void end_path(Sketch *sketch, PathPoints *store, Path *path) {
    Vec2 end = sketch->corners[sketch->count - 1].position;
    add_point(store, path, end, sketch->limit);
    if (path->segments == 0) {
        add_point(store, path, vec_along(end, sketch->direction, 1), sketch->limit);
    }
    sketch->count = 0;
}

Path sketch_finish_for_cars(Sketch *sketch, PathPoints *store, float *tightest) {
    merge_corners(sketch, PATH_RADIUS);
    Path path = begin_path(sketch, store);
    *tightest = INFINITY;
    for (size_t index = 1; index + 1 < sketch->count; index++) {
        float radius = add_arc(sketch, index, store, &path);
        *tightest = float_min(*tightest, radius);
    }
    end_path(sketch, store, &path);
    for (PathPoint *first = store->items + path.first_point, *point = first + path.segments; point > first;
         point--) {
        float shed = 2 * PLANNED_BRAKING * (point->along - point[-1].along);
        point[-1].speed = float_min(point[-1].speed, sqrtf(point->speed * point->speed + shed));
    }
    return path;
}

Path sketch_finish_for_people(Sketch *sketch, PathPoints *store) {
    merge_corners(sketch, PERSON_TURN_RADIUS);
    Path path = begin_path(sketch, store);
    for (size_t index = 1; index + 1 < sketch->count; index++) {
        add_point(store, &path, sketch->corners[index].position, 0);
    }
    end_path(sketch, store, &path);
    return path;
}
