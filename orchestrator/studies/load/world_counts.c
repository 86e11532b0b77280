// Counts from the public tables, at a cost that follows the players and the police, not the traffic.
#include "orchestrator/studies/load/world_counts.h"

#include "common/memory.h"
#include "common/model/ladder.h"

// Units are lost and replaced all the time, and an arrested bot takes a while to earn its stars again.
#define FULL_SHARE 0.8

static uint32_t count_aboard(const Bodies *bodies, Role owner) {
    Rows people = bodies_people_of(bodies, owner);
    uint32_t aboard = 0;
    for (uint32_t row = people.first; row < people.end; row++) {
        aboard += body_is_aboard(bodies, row);
    }
    return aboard;
}

LoadCounts world_counts(const Frame *frame) {
    const Bodies *bodies = &frame->bodies;
    uint32_t units = 0;
    for (uint32_t row = 0; row < frame->units.count; row++) {
        units += frame->units.player[row] != NO_PLAYER;
    }
    return (LoadCounts){
        .bodies = bodies->count - count_aboard(bodies, ROLE_PLAYERS) - count_aboard(bodies, ROLE_POLICE),
        .wanted =
            frame->present & TABLE_BIT(SUSPECTS) ? (double)suspects_with_stars(&frame->suspects, 1) : NAN,
        .units = frame->present & TABLE_BIT(UNITS) ? (double)units : NAN};
}

size_t world_table_bytes(const Frame *frame) {
    size_t bytes = 0;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        const Table *rows = frame_table(frame, table);
        bytes += table_block_size(rows->schema, rows->count);
    }
    return bytes;
}

double units_due_for(const LevelSetup *level_setup) {
    const Setting *each =
        ladder_setting(&level_setup->settings, ladder_from(&level_setup->settings).top, LADDER_units);
    uint32_t bots = 0;
    for (uint32_t player = 0; player < level_setup->setup.players.count; player++) {
        bots += level_setup->setup.players.bot[player] == BOT_RAMPAGE;
    }
    return each ? bots * each->value : 0;
}

bool units_are_full(double present, double due) {
    return isnan(present) || present >= FULL_SHARE * due;
}

static uint32_t count_reasons(const Reasons *reasons, ReasonCode code) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < reasons->count; row++) {
        count += reasons->code[row] == code;
    }
    return count;
}

const char *units_shortage_cause(const Frame *frame, const Settings *settings) {
    const struct {
        uint32_t players;
        const char *cause;
    } causes[] = {
        {count_reasons(&frame->reasons, REASON_DISPATCH_NO_ROAD),
         "no road lies between police.spawn_min and police.spawn_max"},
        {count_reasons(&frame->reasons, REASON_DISPATCH_IN_SIGHT),
         "the road on which units could appear is in sight of players"},
        {count_reasons(&frame->reasons, REASON_DISPATCH_BLOCKED),
         "the spots on which units could appear are taken"},
        {frame->setup->players.count - suspects_with_stars(&frame->suspects, ladder_from(settings).top),
         "the players are below the top star"},
        {count_reasons(&frame->reasons, REASON_DISPATCH_DELAY) +
             count_reasons(&frame->reasons, REASON_DISPATCH_INTERVAL),
         "units come no faster than police.dispatch_interval allows"},
    };
    size_t commonest = 0;
    for (size_t cause = 1; cause < COUNT_OF(causes); cause++) {
        commonest = causes[cause].players > causes[commonest].players ? cause : commonest;
    }
    return causes[commonest].players > 0 ? causes[commonest].cause : "the police give no reason";
}
