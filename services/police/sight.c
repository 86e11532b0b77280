// Sight and the radio: S1 and S2; and hearing: H9.
#include "services/police/sight.h"

#include "common/city/roads.h"
#include "common/city/walls.h"
#include "services/police/helicopters.h"
#include "services/police/scratch.h"
#include "services/police/wanted.h"

// Up to this many pairs of officer and player, to try each is quicker than to build a grid.
enum { FEW_PAIRS = 512 };
// With this many players the walls round each are not in the cache, and are best asked for together.
enum { PLAYERS_WORTH_FETCHING = 200, FETCH_AHEAD = 4 };
#define SMALLEST_CELL 10.0F

static void sort_rows(uint32_t *rows, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint32_t row = rows[i];
        uint32_t place = i;
        for (; place > 0 && rows[place - 1] > row; place--) {
            rows[place] = rows[place - 1];
        }
        rows[place] = row;
    }
}

// Lists in `near_officers`, in rising order, the rows of at least all those within `distance`.
static uint32_t list_officers_near(Book *book, const Frame *frame, Vec2 point, float distance) {
    PoliceScratch *scratch = book->scratch;
    uint32_t *near = scratch->near_officers.at;
    uint32_t officers = scratch->officers.end - scratch->officers.first;
    // The slack leaves what is right at the edge to the exact test.
    float reach = distance + 1;
    uint32_t count = 0;
    if ((uint64_t)officers * book->suspects.count <= FEW_PAIRS) {
        for (uint32_t row = scratch->officers.first; row < scratch->officers.end; row++) {
            near[count] = row;
            count += vec_distance_squared(body_position(&frame->bodies, row), point) <= reach * reach;
        }
        return count;
    }
    if (!scratch->officers_gridded) {
        grid_build(&scratch->officer_grid, &frame->bodies, scratch->officers,
                   float_max(book->sight.sight_reach + 1, SMALLEST_CELL));
        scratch->officers_gridded = true;
    }
    count = grid_near(&scratch->officer_grid, point, reach, near, officers);
    sort_rows(near, count);
    return count;
}

static bool is_on_duty(const Book *book, const Frame *frame, uint32_t officer) {
    uint32_t unit = book->scratch->unit_of_officer.at[officer - book->scratch->officers.first];
    return unit != NO_ROW && !unit_is_released(book, unit) && !body_is_down(&frame->bodies, officer);
}

bool police_stock_sight(Police *police, const Frame *frame, uint32_t officer, uint32_t player) {
    return eyesight_judge(&book_of(police)->scratch->eyes, &frame->bodies, officer, player) == SIGHT_CLEAR;
}

// Lists in `near_officers` those who might see the body. Only the stock sight is known to have a reach.
static uint32_t begin_look(Book *book, const Frame *frame, uint32_t body, SightLook look) {
    PoliceScratch *scratch = book->scratch;
    scratch->eyes = book->eyes;
    if (look == LOOK_ALL_AROUND) {
        scratch->eyes.near = scratch->eyes.reach;
    }
    if (!scratch->own_sight) {
        return list_officers_near(book, frame, body_position(&frame->bodies, body), book->sight.sight_reach);
    }
    for (uint32_t row = scratch->officers.first; row < scratch->officers.end; row++) {
        scratch->near_officers.at[row - scratch->officers.first] = row;
    }
    return scratch->officers.end - scratch->officers.first;
}

static bool officer_sees(Book *book, const Frame *frame, uint32_t officer, uint32_t body) {
    PoliceSight *sees = book->scratch->own_sight ? book->scratch->own_sight : police_stock_sight;
    return is_on_duty(book, frame, officer) && sees(&book->police, frame, officer, body);
}

Id sight_officer_within(Book *book, const Frame *frame, Vec2 point, int layer, float reach) {
    const Bodies *bodies = &frame->bodies;
    uint32_t count = list_officers_near(book, frame, point, reach);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t officer = book->scratch->near_officers.at[i];
        Vec2 at = body_position(bodies, officer);
        if (is_on_duty(book, frame, officer) && vec_distance(at, point) <= reach &&
            (layer == ANY_LAYER || (layer == bodies->layer[officer] &&
                                    (layer != 0 || city_line_is_clear(frame->city, at, point))))) {
            return bodies->id[officer];
        }
    }
    return NO_ID;
}

Id sight_witness(Book *book, const Frame *frame, uint32_t body, SightLook look) {
    uint32_t count = begin_look(book, frame, body, look);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t officer = book->scratch->near_officers.at[i];
        if (officer_sees(book, frame, officer, body)) {
            return frame->bodies.id[officer];
        }
    }
    return NO_ID;
}

void sight_lose(Book *book, uint32_t suspect, Vec2 place) {
    if (book->suspects.seen[suspect]) {
        book->suspects.seen[suspect] = false;
        book_report(book, book->suspects.id[suspect], place, (EventsRow){.type = EVENT_UNSEEN});
    }
}

// As two who share a car have.
static bool has_same_view(const Book *book, const Frame *frame, uint32_t officer, uint32_t other) {
    const Bodies *bodies = &frame->bodies;
    return !book->scratch->own_sight && bodies->x[officer] == bodies->x[other] &&
           bodies->y[officer] == bodies->y[other] && bodies->heading_x[officer] == bodies->heading_x[other] &&
           bodies->heading_y[officer] == bodies->heading_y[other] &&
           bodies->layer[officer] == bodies->layer[other] &&
           is_on_duty(book, frame, officer) == is_on_duty(book, frame, other);
}

static void look_for(Book *book, const Frame *frame, uint32_t suspect) {
    uint32_t body = suspect_body(book, suspect);
    Id player = book->suspects.id[suspect];
    Vec2 position = body_position(&frame->bodies, body);
    uint32_t first = book->sightings.count;
    uint32_t count = begin_look(book, frame, body, LOOK_AHEAD);
    for (uint32_t i = 0;
         book->suspects.count >= PLAYERS_WORTH_FETCHING && !book->scratch->own_sight && i < count;
         i += MOST_CREW) {
        city_fetch_line(frame->city, body_position(&frame->bodies, book->scratch->near_officers.at[i]),
                        position);
    }
    uint32_t last = NO_ROW, looks = 0;
    bool sees = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t officer = book->scratch->near_officers.at[i];
        if (last == NO_ROW || !has_same_view(book, frame, officer, last)) {
            book->scratch->eyes.cover =
                &book->scratch->covers[suspect % COVERED_PLAYERS][looks++ % COVERS_A_PLAYER];
            sees = officer_sees(book, frame, officer, body);
        }
        last = officer;
        if (sees) {
            sightings_add(&book->sightings, (SightingsRow){player, frame->bodies.id[officer]});
        }
    }
    Id helicopter = helicopters_look(book, frame, body);
    Id witness = book->sightings.count > first ? book->sightings.officer[first] : helicopter;
    if (witness == NO_ID) {
        sight_lose(book, suspect, position);
        return;
    }
    wanted_reveal(book, frame, suspect, body_velocity(&frame->bodies, body));
    if (!book->suspects.seen[suspect]) {
        book->suspects.seen[suspect] = true;
        book_report(book, player, position, (EventsRow){.type = EVENT_SEEN, .actor = witness});
    }
}

// Most who see a player are behind them.
static void fetch_street(const Book *book, const Frame *frame, uint32_t suspect) {
    uint32_t body = suspect_body(book, suspect);
    Vec2 position = body_position(&frame->bodies, body);
    city_fetch_line(frame->city, position,
                    vec_along(position, body_heading(&frame->bodies, body), -book->sight.sight_reach));
}

void sight_look(Book *book, const Frame *frame) {
    uint32_t count = book->suspects.count;
    uint32_t *starts = SCRATCH_RESERVE(book->scratch->sighting_starts, count);
    for (uint32_t suspect = 0; suspect < count; suspect++) {
        if (suspect + FETCH_AHEAD < count) {
            fetch_street(book, frame, suspect + FETCH_AHEAD);
        }
        starts[suspect] = book->sightings.count;
        if (wanted_stars_for(book, book->suspects.heat[suspect]) > 0) {
            look_for(book, frame, suspect);
        }
    }
    starts[count] = book->sightings.count;
}

void sight_listen(Book *book, const Frame *frame) {
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; book->settings.hearing_reach > 0 && i < events->count; i++) {
        uint32_t suspect = events->type[i] == EVENT_SHOT ? suspect_row(book, events->actor[i]) : NO_ROW;
        if (suspect == NO_ROW || wanted_stars_for(book, book->suspects.heat[suspect]) == 0 ||
            book->files.clock_tick[suspect] == frame->tick) {
            continue;
        }
        Vec2 place = suspect_true_position(book, frame, suspect);
        Id officer = sight_officer_within(book, frame, place, ANY_LAYER, book->settings.hearing_reach);
        if (officer != NO_ID) {
            wanted_reveal(book, frame, suspect, vec(0, 0));
            book_report(book, events->actor[i], place, (EventsRow){.type = EVENT_HEARD, .actor = officer});
        }
    }
}

Rows sight_sightings_of(const Book *book, uint32_t suspect) {
    const uint32_t *start = &book->scratch->sighting_starts.at[suspect];
    return (Rows){start[0], start[1]};
}
