// A spree is a string of spells, each given to one kind of crime. If the police come before the outlaw has
// all its stars, it earns the rest on the run.
#include "services/players/spree.h"

#include "common/memory.h"
#include "services/players/crimes.h"
#include "services/players/flight.h"
#include "services/players/footwork.h"

typedef enum { SPELL_RUN_OVER, SPELL_RAM, SPELL_CARJACK, SPELL_SHOOT } Spell;

static const Spell SPELLS[] = {SPELL_RUN_OVER, SPELL_RUN_OVER, SPELL_RUN_OVER, SPELL_RAM,
                               SPELL_CARJACK,  SPELL_CARJACK,  SPELL_SHOOT};

#define SPELL_SECONDS 7.0F
#define LOOK_SECONDS 0.5F
// How long it will spend on getting to a car: with none, and with one already.
#define THEFT_SECONDS 14.0F
#define CARJACK_SECONDS 4.0F
#define SHOT_SECONDS 2.5F
// When nothing else has brought the stars or the police in this time, it empties the pistol.
#define PATIENCE_SECONDS 100.0F
#define RAPID_SHOT_SECONDS 0.6F
#define STUCK_SECONDS 10.0F

static float seconds_at_it(const Player *player) {
    uint32_t began = player->mind.phase_tick, joined = player->setup.join_tick;
    return player_seconds_since(player, began > joined ? began : joined);
}

static Spell spell_now(const Player *player) {
    uint32_t spell = player->mind.phase_tick + (uint32_t)(seconds_at_it(player) / SPELL_SECONDS);
    return SPELLS[random_below(player->frame->seed, DRAW_CRIME, player->number, spell, COUNT_OF(SPELLS))];
}

static ControlsRow offend_on_foot(Player *player) {
    ControlsRow controls;
    if (player_is_due(player, LOOK_SECONDS)) {
        player->mind.target = footwork_find_car(player, THEFT_SECONDS);
    }
    return footwork_take_car(player, &controls) ? controls : crimes_brawl(player);
}

static ControlsRow offend_by_car(Player *player, Spell spell) {
    bots_note_headway(player);
    if (player_is_due(player, LOOK_SECONDS)) {
        bool wants_another =
            (spell == SPELL_CARJACK && player_seconds_since(player, player->mind.car_tick) > SPELL_SECONDS) ||
            flight_car_is_failing(player);
        player->mind.target = wants_another ? footwork_find_car(player, CARJACK_SECONDS) : NO_ID;
    }
    if (player->mind.target != NO_ID || player->mind.stuck > STUCK_SECONDS) {
        return footwork_leave_car(player);
    }
    ControlsRow controls;
    return crimes_hit(player, spell == SPELL_RAM, &controls) ? controls : crimes_roam(player);
}

static ControlsRow offend_on_the_run(Player *player, Standing standing, Spell spell) {
    ControlsRow controls;
    if (player->drives && player->mind.stuck == 0 && crimes_hit(player, spell == SPELL_RAM, &controls)) {
        bots_note_headway(player);
        return controls;
    }
    return flight_continue(player, standing);
}

ControlsRow spree_continue(Player *player, Standing standing) {
    if (standing.stars > 0 && player_is_due(player, LOOK_SECONDS)) {
        lookout_scan(player);
    }
    Spell spell = spell_now(player);
    bool is_chased = standing.stars > 0 && (standing.seen || lookout_gap(player) < INFINITY);
    ControlsRow controls = is_chased        ? offend_on_the_run(player, standing, spell)
                           : player->drives ? offend_by_car(player, spell)
                                            : offend_on_foot(player);
    if (!is_chased && seconds_at_it(player) > PATIENCE_SECONDS) {
        crimes_shoot(player, RAPID_SHOT_SECONDS, &controls);
    } else if (spell == SPELL_SHOOT) {
        crimes_shoot(player, SHOT_SECONDS, &controls);
    }
    return controls;
}
