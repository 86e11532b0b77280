// What the police work out afresh each tick, such as which row of the bodies is whose.
#pragma once

#include "common/driving/router.h"
#include "common/memory.h"
#include "services/police/book.h"
#include "services/police/road_circles.h"

// An array that keeps its memory from tick to tick.
#define SCRATCH(Type)    \
    struct {             \
        Type *at;        \
        size_t capacity; \
    }
#define SCRATCH_RESERVE(scratch, count) \
    ((scratch).at =                     \
         memory_reserve((scratch).at, &(scratch).capacity, (size_t)(count) + 1, sizeof *(scratch).at))

// A unit's rows in the bodies, each NO_ROW if it is not there, and its player's row in `suspects`.
typedef struct {
    uint32_t car, crew[MOST_CREW], suspect;
} UnitRows;

// A length of lane on which a car might appear.
typedef struct {
    Vec2 start, heading;
    float length;
    WayPlace place;        // of its start
    uint32_t spots_before; // on the stretches before this one
} LaneStretch;

enum { COVERED_PLAYERS = 1024, COVERS_A_PLAYER = 4 };

struct PoliceScratch {
    Router *router;
    RoadCircles road_circles;
    Way *straight_on;   // by way: see course.h
    float lowest_limit; // of the city's roads
    float widest_half_road;
    Rows players, officers; // in the bodies; suspect i is row players.first + i

    SCRATCH(UnitRows) units;
    SCRATCH(uint32_t) unit_of_officer; // NO_ROW for one who is in no unit
    SCRATCH(uint32_t) squad_starts;    // for each suspect, and one more
    SCRATCH(uint32_t) squad_units;
    SCRATCH(uint32_t) sighting_starts; // for each suspect, and one more, once sight_look has run
    uint32_t bodies_in_units;
    bool squads_stale;

    PoliceSight *own_sight;                            // or NULL
    Eyesight eyes;                                     // of the look that is being taken
    WallEnds covers[COVERED_PLAYERS][COVERS_A_PLAYER]; // the walls that last hid each, which are tried first

    PlayerView view;
    Grid officer_grid, player_grid, body_grid;
    uint32_t places_tested; // for bodies in the way. The body grid is built once these are many
    bool officers_gridded, players_gridded;

    SCRATCH(uint32_t) near_officers;
    SCRATCH(uint32_t) near_bodies;
    SCRATCH(uint32_t) near_roads;
    SCRATCH(LaneStretch) stretches;
    SCRATCH(bool) marks;
    SCRATCH(uint32_t) counts;
};

void *police_scratch_open(const City *city);
void police_scratch_close(void *shared);

// Starts a tick.
void police_scratch_clear(Book *book, const Frame *frame);
// Finds every unit's bodies and player. Call it whenever rows of `units` or `suspects` have moved.
void police_scratch_muster(Book *book, const Frame *frame);
// Sorts the units into squads again, if any has joined or left one.
void police_scratch_form_squads(Book *book);
// `count` marks, all false. They last until the next call.
bool *police_scratch_marks(PoliceScratch *scratch, uint32_t count);
// The same for counts, all 0.
uint32_t *police_scratch_counts(PoliceScratch *scratch, uint32_t count);

// The true body of a player. See S4 for what it may be used for.
static inline uint32_t suspect_body(const Book *book, uint32_t suspect) {
    return book->scratch->players.first + suspect;
}
static inline Vec2 suspect_true_position(const Book *book, const Frame *frame, uint32_t suspect) {
    return body_position(&frame->bodies, suspect_body(book, suspect));
}
// The row of the car that the person drives, or NO_ROW.
uint32_t car_driven_by(const Bodies *bodies, uint32_t person);
// The row in `units` of an officer, by id, or NO_ROW.
uint32_t unit_of_officer(const Book *book, const Frame *frame, Id officer);
