// Searches for bodies and for free ground.
#include "services/sim/places.h"

#include "common/base/vectors.h"
#include "common/city/barriers.h"
#include "services/sim/scratch.h"

#include <stdlib.h>
#include <string.h>

enum { QUESTIONS_WORTH_A_GRID = 16, SCANNED_ROWS = 64, DIRECTIONS = 16, GRID_STRIDE = 1237 };
#define CELL 16.0F
#define FARTHEST_ROOM 500.0F

static inline int32_t cell_of(float metres) {
    return (int32_t)(metres * (1 / CELL));
}

static inline uint32_t *head_of(const Places *places, int32_t column, int32_t line) {
    return &places->heads[((uint32_t)line * GRID_STRIDE + (uint32_t)column) & places->mask];
}

void places_forget(SimWorld *world) {
    world->shop->places.gridded = false;
    world->shop->places.questions = 0;
}

// The link at a body's old place stays. It does no harm, as a search goes by true positions.
void places_note(SimWorld *world, uint32_t row) {
    Places *places = &world->shop->places;
    places->gridded &= places->link_count <= 2 * (size_t)places->mask;
    if (places->gridded) {
        uint32_t *head = head_of(places, cell_of(world->bodies.x[row]), cell_of(world->bodies.y[row]));
        places->links[places->link_count] = (PlaceLink){row, *head};
        *head = (uint32_t)++places->link_count;
    }
}

static void build_grid(SimWorld *world) {
    Places *places = &world->shop->places;
    size_t heads = SCANNED_ROWS;
    while (heads < world->bodies.count) {
        heads *= 2;
    }
    places->heads = memory_reserve(places->heads, &places->head_capacity, heads, sizeof *places->heads);
    places->links = memory_reserve(places->links, &places->link_capacity, 2 * heads, sizeof *places->links);
    memset(places->heads, 0, heads * sizeof *places->heads);
    places->mask = (uint32_t)heads - 1;
    places->link_count = 0;
    places->gridded = true;
    for (uint32_t row = 0; row < world->bodies.count; row++) {
        places_note(world, row);
    }
}

static inline void list_if_near(SimWorld *world, uint32_t row, Vec2 point, float reach) {
    if (vec_distance_squared(body_position(&world->bodies, row), point) <= reach * reach &&
        !roster_is_leaving(world, row)) {
        key_list_add(&world->shop->places.near, row);
    }
}

static void search_grid(SimWorld *world, Vec2 point, float reach) {
    Places *places = &world->shop->places;
    float wide = reach + 1;
    for (int32_t line = cell_of(point.y - wide); line <= cell_of(point.y + wide); line++) {
        for (int32_t column = cell_of(point.x - wide); column <= cell_of(point.x + wide); column++) {
            for (uint32_t link = *head_of(places, column, line); link; link = places->links[link - 1].next) {
                list_if_near(world, places->links[link - 1].row, point, reach);
            }
        }
    }
    key_list_sort(&places->near);
}

VECTORISED static void search_all(SimWorld *world, Vec2 point, float reach) {
    const Bodies *bodies = &world->bodies;
    for (size_t first = 0; first < bodies->count; first += SCANNED_ROWS) {
        size_t end = first + SCANNED_ROWS < bodies->count ? first + SCANNED_ROWS : bodies->count;
        int any = 0;
        for (size_t row = first; row < end; row++) {
            any |= vec_distance_squared(vec(bodies->x[row], bodies->y[row]), point) <= reach * reach;
        }
        for (size_t row = first; any && row < end; row++) {
            list_if_near(world, (uint32_t)row, point, reach);
        }
    }
}

const KeyList *places_near(SimWorld *world, Vec2 point, float reach) {
    Places *places = &world->shop->places;
    places->near.count = 0;
    if (++places->questions <= QUESTIONS_WORTH_A_GRID) {
        search_all(world, point, reach);
        return &places->near;
    }
    if (!places->gridded) {
        build_grid(world);
    }
    search_grid(world, point, reach);
    return &places->near;
}

uint32_t places_nearest(SimWorld *world, uint32_t seeker, float reach, Suits *suits) {
    Vec2 position = body_position(&world->bodies, seeker);
    const KeyList *near = places_near(world, position, reach);
    uint32_t nearest = NO_ROW;
    float least = INFINITY;
    for (size_t index = 0; index < near->count; index++) {
        uint32_t row = (uint32_t)near->items[index];
        float squared = vec_distance_squared(position, body_position(&world->bodies, row));
        if (row != seeker && squared < least && suits(world, seeker, row)) {
            nearest = row;
            least = squared;
        }
    }
    return nearest;
}

static bool is_person(Box box) {
    return box.half_length < CAR_HALF_LENGTH;
}

typedef struct {
    Box box;
    bool touches;
} PlaceTest;

static void try_wall(Wall wall, void *context) {
    PlaceTest *trial = context;
    trial->touches |= box_touches_line(trial->box, wall.from, wall.to);
}

bool places_clear_of_obstacles(const City *city, Box box, int layer) {
    PlaceTest trial = {box, false};
    if (is_person(box)) {
        trial.touches = layer == 0 && city_clearance(city, box.centre, PERSON_RADIUS) < PERSON_RADIUS;
    } else {
        city_visit_obstacles(city, box.centre, box.centre, layer, box.half_length + box.half_width, try_wall,
                             &trial);
    }
    return !trial.touches && (layer != 0 || city_building_at(city, box.centre) == NO_ROW);
}

static bool would_collide(Box a, Box b) {
    Overlap overlap;
    if (is_person(a) == is_person(b)) {
        return !is_person(a) && boxes_touch(a, b);
    }
    return is_person(a) ? overlap_of_box_and_person(b, a.centre, &overlap)
                        : overlap_of_box_and_person(a, b.centre, &overlap);
}

bool places_touch_body(SimWorld *world, Box box, int layer, uint32_t self) {
    const KeyList *near = places_near(world, box.centre, 2 * CAR_RADIUS);
    for (size_t index = 0; index < near->count; index++) {
        uint32_t row = (uint32_t)near->items[index];
        if (row != self && world->bodies.layer[row] == layer && world_is_solid(world, row) &&
            would_collide(box, world_box(world, row))) {
            return true;
        }
    }
    return false;
}

bool places_have_room(SimWorld *world, Box box, int layer, uint32_t self) {
    return places_clear_of_obstacles(world->frame->city, box, layer) &&
           !places_touch_body(world, box, layer, self);
}

bool places_find_room(SimWorld *world, Box *box, int layer, uint32_t self) {
    if (places_have_room(world, *box, layer, self)) {
        return true;
    }
    Vec2 wanted = box->centre, turn = vec_from_angle((float)(2 * PI / DIRECTIONS));
    Box trial = *box;
    float distance = 0;
    while (distance < FARTHEST_ROOM) {
        distance += 0.5F + distance / 8;
        Vec2 direction = box->heading;
        for (int tried = 0; tried < DIRECTIONS; tried++) {
            trial.centre = vec_along(wanted, direction, distance);
            if (places_have_room(world, trial, layer, self)) {
                *box = trial;
                return true;
            }
            direction = vec_rotate(direction, turn);
        }
    }
    return false;
}

void places_free(Places *places) {
    free(places->heads);
    free(places->links);
    free(places->near.items);
}
