// Takes over a world from another police, of which there are only the public tables.
#include "common/memory.h"
#include "services/police/steps.h"

// A post's car is parked on it, and a parked unit's goal is where it stands.
#define AT_POST 5.0F

static void adopt_suspect(Book *book, const Frame *frame, uint32_t suspect) {
    Suspects *suspects = &book->suspects;
    const SetupPlayers *players = &frame->setup->players;
    uint32_t number = id_slot(suspects->id[suspect]);
    bool placed = number < players->count && players->placed[number];
    Vec2 start = placed ? vec(players->x[number], players->y[number]) : suspect_known_position(book, suspect);
    suspects->stars[suspect] =
        suspects->stars[suspect] > book->ladder.top ? (uint8_t)book->ladder.top : suspects->stars[suspect];

    uint8_t lose_stars = suspects->stars[suspect];
    for (uint32_t stars = 2; stars <= book->ladder.top; stars++) {
        if (suspects->lose_ticks[suspect] == frame_ticks(frame, book->ladder.at[stars].lose)) {
            lose_stars = (uint8_t)stars;
        }
    }
    // The frame's tick is the next to be run, and the clocks were read on the one before.
    files_add(&book->files,
              (FilesRow){.id = suspects->id[suspect],
                         .start_x = start.x,
                         .start_y = start.y,
                         .peak_heat = suspects->heat[suspect],
                         .clock_tick = frame->tick - 1 - suspects->unseen_ticks[suspect],
                         .dispatch_tick = frame->tick + frame_ticks(frame, book->settings.dispatch_delay),
                         .lose_stars = lose_stars});
}

static int32_t post_at(const SetupPosts *posts, Vec2 point) {
    int32_t nearest = NO_POST;
    float least = AT_POST;
    for (uint32_t post = 0; post < posts->count; post++) {
        float distance = vec_distance(vec(posts->x[post], posts->y[post]), point);
        if (distance < least) {
            least = distance;
            nearest = (int32_t)post;
        }
    }
    return nearest;
}

static void adopt_unit(Book *book, const Frame *frame, uint32_t unit) {
    Units *units = &book->units;
    bool chasing = !unit_is_patrol(book, unit) && !unit_is_released(book, unit);
    uint32_t suspect = chasing ? suspect_numbered(book, units->player[unit]) : NO_ROW;
    if (id_owner(units->car[unit]) != ROLE_POLICE || id_is_person(units->car[unit])) {
        units->car[unit] = NO_ID;
    }
    duties_add(&book->duties, (DutiesRow){.id = units->id[unit],
                                          .suspect = suspect == NO_ROW ? NO_ID : book->suspects.id[suspect],
                                          .since_tick = frame->tick - 1,
                                          .post = units->task[unit] == TASK_PARK
                                                      ? post_at(&frame->setup->posts, unit_goal(book, unit))
                                                      : NO_POST,
                                          .anchor_tick = frame->tick});
    plans_add(&book->plans, (PlansRow){.id = units->id[unit]});
    if (suspect != NO_ROW) {
        book->files.had_unit[suspect] = true;
        book->files.dispatch_tick[suspect] =
            frame->tick + frame_ticks(frame, book->settings.dispatch_interval);
    }
}

// Officers beyond a full crew are left as strays.
static void adopt_officer(Book *book, BriefsRow brief) {
    uint32_t unit = table_find(&book->units.table, brief.unit);
    if (unit == NO_ROW || !id_is_officer(brief.id)) {
        return;
    }
    Duties *duties = &book->duties;
    if ((brief.flags & BRIEF_DRIVER) || duties->driver[unit] == NO_ID) {
        duties->partner[unit] = duties->driver[unit];
        duties->driver[unit] = brief.id;
    } else {
        duties->partner[unit] = brief.id;
    }
    duties->goal_layer[unit] = brief.goal_layer;
    duties->place[unit] = brief.place;
    uint32_t suspect = suspect_row(book, brief.target);
    if (suspect != NO_ROW) {
        book->files.known_on_foot[suspect] = (brief.flags & BRIEF_ON_FOOT) != 0;
    }
}

void adopt_book(void *world, const Frame *frame) {
    Book *book = world;
    Table *const rebuilt[] = {&book->files.table,    &book->duties.table,    &book->plans.table,
                              &book->offences.table, &book->visits.table,    &book->serials.table,
                              &book->pushes.table,   &book->taken_cars.table};
    for (size_t i = 0; i < COUNT_OF(rebuilt); i++) {
        table_resize(rebuilt[i], 0);
    }
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        adopt_suspect(book, frame, suspect);
    }
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        adopt_unit(book, frame, unit);
    }
    for (uint32_t row = 0; row < book->briefs.count; row++) {
        adopt_officer(book, briefs_get(&book->briefs, row));
    }
    serials_add(&book->serials,
                (SerialsRow){.unit = book->units.count > 0 ? book->units.id[book->units.count - 1] : 0});
}
