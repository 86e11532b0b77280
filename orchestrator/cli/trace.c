// `dragnet trace`: prints each body of each stored frame.
//
// A run has millions of these lines, and they hold only numbers and fixed words, so they are printed
// directly.
#include "common/model/profiles.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/run_operand.h"

#include <stdio.h>

static const char *const KIND_NAMES[BODY_KINDS] = {[BODY_PLAYER] = "player",
                                                   [BODY_OFFICER] = "officer",
                                                   [BODY_PEDESTRIAN] = "pedestrian",
                                                   [BODY_CAR] = "car",
                                                   [BODY_POLICE_CAR] = "police_car"};

static void print_integer(const char *name, bool known, long long value) {
    if (known) {
        printf(", \"%s\": %lld", name, value);
    } else {
        printf(", \"%s\": null", name);
    }
}

static void print_player(const Frame *frame, uint32_t row) {
    Id id = frame->bodies.id[row];
    uint32_t suspect = table_find(&frame->suspects.table, id), pocket = table_find(&frame->pockets.table, id);
    print_integer("player", true, id_player(id));
    if (frame->present & TABLE_BIT(SUSPECTS)) {
        // The police hear of a player in the tick after they join.
        SuspectsRow known = suspect == NO_ROW ? (SuspectsRow){0} : suspects_get(&frame->suspects, suspect);
        printf(", \"heat\": %.7g, \"stars\": %u, \"seen\": %s", known.heat, known.stars,
               known.seen ? "true" : "false");
    } else {
        fputs(", \"heat\": null, \"stars\": null, \"seen\": null", stdout);
    }
    print_integer("health", true, frame->bodies.health[row]);
    print_integer("money", pocket != NO_ROW, pocket == NO_ROW ? 0 : frame->pockets.money[pocket]);
}

static void print_unit(const Units *units, uint32_t row) {
    UnitsRow unit = row < units->count ? units_get(units, row) : (UnitsRow){.player = NO_PLAYER};
    print_integer("unit", unit.id != NO_UNIT, unit.id);
    print_integer("player", unit.player != NO_PLAYER, unit.player);
}

static void print_officer(const Frame *frame, const Settings *settings, Id id) {
    uint32_t brief = table_find(&frame->briefs.table, id), pocket = table_find(&frame->pockets.table, id);
    print_unit(&frame->units,
               brief == NO_ROW ? NO_ROW : table_find(&frame->units.table, frame->briefs.unit[brief]));
    if (brief == NO_ROW) {
        fputs(", \"profile\": null", stdout);
    } else {
        SettingName name = profile_name(settings, frame->briefs.profile[brief]);
        printf(", \"profile\": \"%s\"", name.text);
    }
    print_integer("rounds", pocket != NO_ROW,
                  pocket == NO_ROW ? 0 : frame->pockets.loaded[pocket] + frame->pockets.spare[pocket]);
}

static uint32_t unit_with_car(const Units *units, Id car) {
    uint32_t row = 0;
    while (row < units->count && units->car[row] != car) {
        row++;
    }
    return row;
}

static void print_body(const Frame *frame, const Settings *settings, uint32_t row, const char *moment) {
    BodiesRow body = bodies_get(&frame->bodies, row);
    printf("{%s, \"id\": %u, \"kind\": \"%s\", \"x\": %.2f, \"y\": %.2f, \"heading\": %.2f, \"speed\": %.2f, "
           "\"layer\": %d",
           moment, body.id, KIND_NAMES[body.kind], body.x, body.y,
           atan2f(body.heading_y, body.heading_x) * 180 / M_PI, body_speed(&frame->bodies, row), body.layer);
    if (body.kind == BODY_PLAYER || body.kind == BODY_OFFICER) {
        print_integer("car", body.link != NO_ID, body.link);
    }
    if (body.kind == BODY_PLAYER) {
        print_player(frame, row);
    } else if (body.kind == BODY_OFFICER) {
        print_officer(frame, settings, body.id);
    } else if (body.kind == BODY_POLICE_CAR) {
        print_unit(&frame->units, unit_with_car(&frame->units, body.id));
    }
    puts("}");
}

static void print_frame(const Frame *frame, const Settings *settings) {
    char moment[64];
    snprintf(moment, sizeof moment, "\"tick\": %u, \"time\": %.12g", frame->tick,
             round(frame->tick * 1e6 / frame->tick_rate) / 1e6);
    for (uint32_t row = 0; row < frame->bodies.count; row++) {
        print_body(frame, settings, row, moment);
    }
}

// The first frame of each period is printed. The margin keeps a frame at exactly 0.3 s out of the period
// before.
static double period_of(const Frame *frame, double every) {
    return every > 0 ? floor((frame->tick + 1e-6) / (fmax(every * frame->tick_rate, 1))) : frame->tick;
}

static bool list_frames(Store *store, void *context, Error *error) {
    double every = *(const double *)context, printed = -1;
    if (store_facts(store)->frame_rate == 0) {
        fprintf(stderr,
                "%s was stored with no positions. `dragnet replay --frame-rate 10 --out DIR` makes a copy "
                "that has them.\n",
                store_folder(store));
    }
    const Frame *frame = NULL;
    bool ok = store_next_frame(store, &frame, error);
    while (ok && frame && !ferror(stdout)) {
        if (period_of(frame, every) > printed) {
            printed = period_of(frame, every);
            print_frame(frame, store_settings(store));
        }
        ok = store_next_frame(store, &frame, error);
    }
    return ok;
}

bool command_trace(int argc, char **argv, Error *error) {
    double every = 0;
    const Option own[] = {
        {"every", "SECONDS", "Print one frame in each such time", .number = &every, .maximum = 1e9}, {0}};
    const Usage usage = {
        .examples = "dragnet trace RUN --every 1\n"
                    "dragnet trace RUN | jq -c 'select(.kind == \"player\")'",
        .about = "Prints a line of JSON for each body in each stored frame.",
    };
    return run_operand_list(usage, own, argc, argv, list_frames, &every, error);
}
