// Separating axes, and the points at which shapes press on each other.
#include "services/sim/shapes.h"

static inline float depth_along(Box a, Box b, Vec2 axis) {
    return box_reach(a, axis) + box_reach(b, axis) - fabsf(vec_dot(vec_sub(b.centre, a.centre), axis));
}

bool boxes_touch(Box a, Box b) {
    return depth_along(a, b, vec_left(a.heading)) > 0 && depth_along(a, b, a.heading) > 0 &&
           depth_along(a, b, vec_left(b.heading)) > 0 && depth_along(a, b, b.heading) > 0;
}

static inline Vec2 seen_from(Box box, Vec2 point) {
    Vec2 offset = vec_sub(point, box.centre);
    return vec(vec_dot(box.heading, offset), vec_cross(box.heading, offset));
}

bool box_touches_line(Box box, Vec2 from, Vec2 to) {
    Vec2 a = seen_from(box, from), b = seen_from(box, to), span = vec_sub(b, a);
    return float_min(a.y, b.y) <= box.half_width && float_max(a.y, b.y) >= -box.half_width &&
           float_min(a.x, b.x) <= box.half_length && float_max(a.x, b.x) >= -box.half_length &&
           fabsf(vec_cross(a, span)) <= box.half_length * fabsf(span.y) + box.half_width * fabsf(span.x);
}

typedef struct {
    float first, last;
} AxisSpan;

// The part of the span in which start + distance * rate is within `limit` of 0.
static AxisSpan span_within(AxisSpan span, float start, float rate, float limit) {
    if (fabsf(rate) < 1e-9F) {
        return fabsf(start) <= limit ? span : (AxisSpan){1, 0};
    }
    float one = (-limit - start) / rate, other = (limit - start) / rate;
    return (AxisSpan){float_max(span.first, float_min(one, other)),
                      float_min(span.last, float_max(one, other))};
}

float ray_to_box(Vec2 from, Vec2 direction, Box box) {
    Vec2 start = seen_from(box, from);
    AxisSpan span =
        span_within((AxisSpan){0, INFINITY}, start.x, vec_dot(box.heading, direction), box.half_length);
    span = span_within(span, start.y, vec_cross(box.heading, direction), box.half_width);
    return span.first <= span.last ? span.first : INFINITY;
}

float ray_to_person(Vec2 from, Vec2 direction, Vec2 person) {
    Vec2 offset = vec_sub(person, from);
    float ahead = vec_dot(direction, offset), aside = vec_cross(direction, offset);
    if (ahead < 0 || fabsf(aside) > PERSON_RADIUS) {
        return INFINITY;
    }
    return float_max(ahead - sqrtf(PERSON_RADIUS * PERSON_RADIUS - aside * aside), 0);
}

// Where `other` presses on the face of `box` that looks along `normal`. Its nearest edge is cut to the
// face's width, and the two ends count by their depth: a square hit gives no spin.
static Vec2 pressure_point(Box box, Box other, Vec2 normal) {
    bool by_end = fabsf(vec_dot(other.heading, normal)) > fabsf(vec_cross(other.heading, normal));
    Vec2 out = by_end ? other.heading : vec_left(other.heading), edge = vec_left(out);
    float deep = by_end ? other.half_length : other.half_width;
    float wide = by_end ? other.half_width : other.half_length;
    Vec2 middle = vec_along(vec_sub(other.centre, box.centre), out, vec_dot(out, normal) > 0 ? -deep : deep);
    Vec2 across = vec_left(normal);
    AxisSpan span = span_within((AxisSpan){-wide, wide}, vec_dot(middle, across), vec_dot(edge, across),
                                box_reach(box, across));
    Vec2 one = vec_along(middle, edge, float_clamp(span.first, -wide, wide));
    Vec2 two = vec_along(middle, edge, float_clamp(span.last, -wide, wide));
    float face = box_reach(box, normal);
    float first = float_max(face - vec_dot(one, normal), 1e-6F);
    float second = float_max(face - vec_dot(two, normal), 1e-6F);
    return vec_add(box.centre, vec_mix(one, two, second / (first + second)));
}

// `depth` is negative if they are apart.
static Overlap shallowest_face(Box box, Box other) {
    float by_end = depth_along(box, other, box.heading),
          by_side = depth_along(box, other, vec_left(box.heading));
    Vec2 axis = by_end < by_side ? box.heading : vec_left(box.heading);
    bool backward = vec_dot(vec_sub(other.centre, box.centre), axis) < 0;
    return (Overlap){.normal = vec_scale(axis, backward ? -1 : 1), .depth = float_min(by_end, by_side)};
}

static Overlap pressed_on(Box box, Box other, Overlap face) {
    face.point = pressure_point(box, other, face.normal);
    return face;
}

static Overlap reversed(Overlap overlap) {
    return (Overlap){overlap.point, vec_scale(overlap.normal, -1), overlap.depth};
}

bool overlap_of_boxes(Box a, Box b, Overlap *overlap) {
    Overlap of_a = shallowest_face(a, b);
    if (of_a.depth <= 0) {
        return false;
    }
    Overlap of_b = shallowest_face(b, a);
    if (of_b.depth <= 0) {
        return false;
    }
    *overlap = of_a.depth <= of_b.depth ? pressed_on(a, b, of_a) : reversed(pressed_on(b, a, of_b));
    return true;
}

bool overlap_of_box_and_person(Box box, Vec2 person, Overlap *overlap) {
    Vec2 at = seen_from(box, person);
    Vec2 nearest = vec(float_clamp(at.x, -box.half_length, box.half_length),
                       float_clamp(at.y, -box.half_width, box.half_width));
    float distance = vec_distance(at, nearest);
    if (distance >= PERSON_RADIUS) {
        return false;
    }
    if (distance > 1e-4F) {
        overlap->normal = vec_rotate(vec_unit(vec_sub(at, nearest)), box.heading);
        overlap->depth = PERSON_RADIUS - distance;
    } else {
        *overlap = shallowest_face(box, box_of_body(false, person, box.heading));
    }
    overlap->point = vec_add(box.centre, vec_rotate(nearest, box.heading));
    return true;
}

static bool faces(Wall wall, Vec2 point) {
    return vec_cross(vec_sub(wall.to, wall.from), vec_sub(point, wall.from)) < 0;
}

bool overlap_of_wall_and_box(Wall wall, Box box, Overlap *overlap) {
    if (!faces(wall, box.centre) || !box_touches_line(box, wall.from, wall.to)) {
        return false;
    }
    Vec2 span = vec_sub(wall.to, wall.from);
    Box line = {vec_mix(wall.from, wall.to, 0.5F), vec_unit(span), 0.5F * vec_length(span), 0};
    Vec2 outward = vec_scale(vec_left(line.heading), -1);
    Overlap of_wall = {.normal = outward, .depth = depth_along(line, box, outward)};
    Overlap of_box = shallowest_face(box, line);
    *overlap = of_wall.depth <= of_box.depth ? pressed_on(line, box, of_wall)
                                             : reversed(pressed_on(box, line, of_box));
    return overlap->depth > 0;
}

bool overlap_of_wall_and_person(Wall wall, Vec2 person, Overlap *overlap) {
    Vec2 nearest = vec_mix(wall.from, wall.to, segment_nearest_share(wall.from, wall.to, person));
    float distance = vec_distance(nearest, person);
    if (distance >= PERSON_RADIUS || !faces(wall, person)) {
        return false;
    }
    *overlap = (Overlap){nearest, vec_unit(vec_sub(person, nearest)), PERSON_RADIUS - distance};
    return true;
}
