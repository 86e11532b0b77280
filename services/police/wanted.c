// Heat, clocks and stars: H1, H3, H7, H8, S3 and S5.
#include "services/police/wanted.h"

#include "services/police/scratch.h"
#include "services/police/sight.h"

// An officer this near the last known position has reached it.
#define AT_THE_PLACE 12.0F

uint32_t wanted_stars_for(const Book *book, float heat) {
    uint32_t stars = 0;
    while (heat > 0 && stars < book->ladder.top && heat >= book->ladder.at[stars + 1].heat) {
        stars++;
    }
    return stars;
}

static void set_heat(Book *book, uint32_t suspect, float heat) {
    book->suspects.heat[suspect] = heat;
    book->files.peak_heat[suspect] = heat;
    book->files.falling_ticks[suspect] = 0;
}

static void change_stars(Book *book, uint32_t suspect, uint32_t stars, StarsCause cause, Vec2 place) {
    Suspects *suspects = &book->suspects;
    uint32_t before = suspects->stars[suspect];
    if (stars == before) {
        return;
    }
    if (stars == 0) {
        sight_lose(book, suspect, place);
        suspects_set(suspects, suspect,
                     (SuspectsRow){.id = suspects->id[suspect], .heat = suspects->heat[suspect]});
        book->files.standing_ticks[suspect] = 0;
    }
    suspects->stars[suspect] = (uint8_t)stars;
    book->files.seen_ticks[suspect] = 0;
    book_report(book, suspects->id[suspect], place,
                (EventsRow){.type = EVENT_STARS, .kind = cause, .a = (float)before, .b = (float)stars});
}

void wanted_clear(Book *book, const Frame *frame, uint32_t suspect, StarsCause cause) {
    set_heat(book, suspect, 0);
    change_stars(book, suspect, 0, cause, suspect_true_position(book, frame, suspect));
}

static void close_file(Book *book, uint32_t suspect) {
    change_stars(book, suspect, 0, STARS_LEAVE, suspect_known_position(book, suspect));
    table_remove(&book->suspects.table, suspect);
    table_remove(&book->files.table, suspect);
}

static void open_file(Book *book, const Frame *frame, uint32_t suspect) {
    Id id = frame->bodies.id[suspect_body(book, suspect)];
    Vec2 start = suspect_true_position(book, frame, suspect);
    suspects_insert(&book->suspects, suspect, (SuspectsRow){.id = id});
    files_insert(&book->files, suspect, (FilesRow){.id = id, .start_x = start.x, .start_y = start.y});
}

void wanted_note_departures(Book *book, const Frame *frame) {
    Rows players = book->scratch->players;
    const Suspects *suspects = &book->suspects;
    for (uint32_t suspect = 0; suspect < players.end - players.first; suspect++) {
        Id id = frame->bodies.id[players.first + suspect];
        while (suspect < suspects->count && suspects->id[suspect] < id) {
            close_file(book, suspect);
        }
        if (suspect == suspects->count || suspects->id[suspect] != id) {
            open_file(book, frame, suspect);
        }
    }
    while (suspects->count > players.end - players.first) {
        close_file(book, players.end - players.first);
    }
}

void wanted_reveal(Book *book, const Frame *frame, uint32_t suspect, Vec2 velocity) {
    const Bodies *bodies = &frame->bodies;
    uint32_t body = suspect_body(book, suspect);
    book->suspects.known_x[suspect] = bodies->x[body];
    book->suspects.known_y[suspect] = bodies->y[body];
    book->suspects.known_vx[suspect] = velocity.x;
    book->suspects.known_vy[suspect] = velocity.y;
    book->suspects.known_layer[suspect] = bodies->layer[body];
    book->files.known_on_foot[suspect] = !body_is_aboard(bodies, body);
    book->files.clock_tick[suspect] = frame->tick;
    book->files.held_ticks[suspect] = 0;
}

static void raise_heat(Book *book, const Frame *frame, uint32_t suspect, EventsRow crime, float heat) {
    const PoliceSettings *settings = &book->settings;
    bool seen = crime.c != 0;
    float before = book->suspects.heat[suspect];
    set_heat(book, suspect, heat);

    uint32_t stars = wanted_stars_for(book, heat);
    if (stars > wanted_stars_for(book, before) || (stars > 0 && (seen || settings->crime_reveals))) {
        wanted_reveal(book, frame, suspect, vec(0, 0));
    }
    crime.type = EVENT_CRIME;
    crime.b = heat;
    book_report(book, book->suspects.id[suspect], suspect_true_position(book, frame, suspect), crime);
}

void wanted_add_heat(Book *book, const Frame *frame, uint32_t suspect, EventsRow crime) {
    float heat = book->suspects.heat[suspect] + crime.a;
    if (crime.c != 0 && crime.kind != CRIME_HIT_CAR) {
        heat = float_max(heat, book->ladder.at[1].heat);
    }
    raise_heat(book, frame, suspect, crime, float_min(heat, book->settings.heat_max));
}

static void note_resisting(Book *book, const Frame *frame, uint32_t suspect) {
    const PoliceSettings *settings = &book->settings;
    uint32_t stars = book->suspects.stars[suspect];
    float heat = book->suspects.heat[suspect];
    float next =
        float_min(book->ladder.at[stars < book->ladder.top ? stars + 1 : stars].heat, settings->heat_max);
    if (stars == 0 || stars != wanted_stars_for(book, heat) || heat >= next) {
        return;
    }
    uint32_t *seen_ticks = &book->files.seen_ticks[suspect];
    *seen_ticks += book->suspects.seen[suspect];
    if (book->suspects.seen[suspect] && *seen_ticks >= frame_ticks(frame, settings->resist_time)) {
        *seen_ticks = 0;
        raise_heat(book, frame, suspect, (EventsRow){.kind = CRIME_RESISTING, .a = next - heat, .c = true},
                   next);
    } else if (*seen_ticks > 0) {
        book_explain(book, suspect, REASON_RESISTING, NO_ID, ticks_in_seconds(frame, *seen_ticks),
                     settings->resist_time);
    }
}

void wanted_note_resisting(Book *book, const Frame *frame) {
    for (uint32_t suspect = 0; book->settings.resist_time > 0 && suspect < book->suspects.count; suspect++) {
        note_resisting(book, frame, suspect);
    }
}

void police_charge(Police *police, const Frame *frame, uint32_t suspect, CrimeKind kind, float heat,
                   bool seen) {
    wanted_add_heat(book_of(police), frame, suspect,
                    (EventsRow){.kind = kind, .a = float_max(heat, 0), .c = seen});
}

void police_report(Police *police, const Frame *frame, uint32_t suspect, EventsRow event) {
    Book *book = book_of(police);
    book_report(book, book->suspects.id[suspect], suspect_true_position(book, frame, suspect), event);
}

static void let_heat_fall(Book *book, const Frame *frame, uint32_t suspect, float rate, float floor) {
    uint32_t ticks = ++book->files.falling_ticks[suspect];
    double fallen = (double)rate * ticks / frame->tick_rate;
    book->suspects.heat[suspect] = float_max((float)(book->files.peak_heat[suspect] - fallen), floor);
}

// Whether the clocks wait for the police in this tick (S5).
static bool awaits_the_police(Book *book, const Frame *frame, uint32_t suspect, uint32_t stars) {
    uint32_t *end = &book->files.response_end[suspect];
    if (book->suspects.stars[suspect] == 0) {
        uint32_t longest = frame_ticks(frame, book->settings.response_time);
        *end = longest > 0 ? frame->tick + longest + 1 : 0;
    }
    if (book->suspects.seen[suspect] || frame->tick >= *end) {
        *end = 0;
        return false;
    }
    Vec2 known = suspect_known_position(book, suspect);
    Id officer = sight_officer_within(book, frame, known, book->suspects.known_layer[suspect], AT_THE_PLACE);
    if (officer != NO_ID) {
        book_report(book, book->suspects.id[suspect], known,
                    (EventsRow){.type = EVENT_ARRIVED, .actor = officer});
        *end = 0;
        return false;
    }
    return book->ladder.at[stars].units > 0 && frame->city->roads.count > 0;
}

static void run_clocks_of_wanted(Book *book, const Frame *frame, uint32_t suspect, uint32_t stars) {
    Suspects *suspects = &book->suspects;
    Files *files = &book->files;
    bool has_news = files->clock_tick[suspect] == frame->tick;
    if (awaits_the_police(book, frame, suspect, stars)) {
        files->held_ticks[suspect] += !has_news;
        book_explain(book, suspect, REASON_CLOCKS_WAIT, NO_ID,
                     ticks_in_seconds(frame, files->response_end[suspect] - frame->tick - 1), 0);
    }
    uint32_t unseen = frame->tick - files->clock_tick[suspect] - files->held_ticks[suspect];
    if (has_news) {
        book->files.lose_stars[suspect] = (uint8_t)stars;
    }
    suspects->unseen_ticks[suspect] = unseen;
    suspects->cool_ticks[suspect] = frame_ticks(frame, book->settings.cool_delay);
    suspects->lose_ticks[suspect] = frame_ticks(frame, book->ladder.at[book->files.lose_stars[suspect]].lose);

    if (unseen > 0 && unseen >= suspects->lose_ticks[suspect]) {
        wanted_clear(book, frame, suspect, STARS_ESCAPE);
        return;
    }
    if (unseen > suspects->cool_ticks[suspect]) {
        let_heat_fall(book, frame, suspect, book->settings.cool_rate, book->ladder.at[1].heat);
    } else {
        set_heat(book, suspect, suspects->heat[suspect]);
    }
    book_explain(book, suspect, REASON_LOSE_CLOCK, NO_ID, book->files.lose_stars[suspect], 0);
}

void wanted_run_clocks(Book *book, const Frame *frame) {
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        float heat = book->suspects.heat[suspect];
        uint32_t stars = wanted_stars_for(book, heat);
        if (stars > 0) {
            run_clocks_of_wanted(book, frame, suspect, stars);
        } else if (heat > 0) {
            let_heat_fall(book, frame, suspect, book->settings.heat_decay, 0);
        }
    }
}

static void open_chase(Book *book, const Frame *frame, uint32_t suspect) {
    book->files.dispatch_tick[suspect] = frame->tick + frame_ticks(frame, book->settings.dispatch_delay);
    book->files.waited_ticks[suspect] = 0;
    book->files.had_unit[suspect] = false;
}

void wanted_count_stars(Book *book, const Frame *frame) {
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        uint32_t before = book->suspects.stars[suspect];
        uint32_t stars = wanted_stars_for(book, book->suspects.heat[suspect]);
        if (before == 0 && stars > 0) {
            open_chase(book, frame, suspect);
        }
        change_stars(book, suspect, stars, stars > before ? STARS_CRIME : STARS_COOLING,
                     suspect_true_position(book, frame, suspect));
    }
}
