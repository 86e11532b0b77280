// The stock police as a library, in which any of six steps can be replaced. See sdk/c.md.
// This is all of the police that a program of your own may rely on.
#pragma once

#include "common/service/service.h"

// One world's police. Read the tables freely, and change them through the functions below. A `suspect`
// is a row of `suspects` and a `unit` a row of `units`; both hold only within a step.
typedef struct {
    Suspects suspects;
    Units units;
    Sightings sightings;
} Police;

typedef void PoliceStep(Police *police, const Frame *frame);

// Whether an officer sees a player (S1). Both are rows of `frame->bodies`. It is asked of every officer on
// duty, however far off, whenever it matters: for a wanted player, a crime, or a car entering a garage.
typedef bool PoliceSight(Police *police, const Frame *frame, uint32_t officer, uint32_t player);

// In the order in which they run, apart from `sight`. A step that is NULL is the stock one.
typedef struct {
    PoliceStep *crimes;   // says what counts as a crime: police_charge
    PoliceStep *arrests;  // says who is arrested: police_arrest
    PoliceStep *dispatch; // sends the units that are due: police_send_unit
    PoliceStep *goals;    // says where each unit goes: police_order
    PoliceStep *strips;   // lays and picks up nail strips: police_lay_strip, police_lift_strip
    PoliceSight *sight;
} PoliceSteps;

// For a step of your own that adds to the stock one.
PoliceStep police_stock_crimes, police_stock_arrests, police_stock_dispatch, police_stock_goals,
    police_stock_strips;
PoliceSight police_stock_sight;

// Runs one tick of all the rules, with these steps.
void police_tick(void *world, const Frame *frame, const PoliceSteps *steps);

typedef struct {
    const char *name;
    uint32_t behaviour;                            // raise it whenever your steps change
    void (*tick)(void *world, const Frame *frame); // calls police_tick

    // A struct of your own for each world, with tables and "police." settings at offsets within it.
    size_t own_size;
    const TableSlot *tables;
    size_t table_count;
    const SettingGroup *settings;
    size_t setting_count;

    Declarations declares; // crimes, events and metrics of your own
} PoliceVariant;

// Serves the orchestrator until told to stop. Returns the exit code.
int police_main(const PoliceVariant *variant, int argc, char **argv);
// The struct of your own.
void *police_own(Police *police);
// The names and values of every service's settings, with the rows and profiles that the scenario adds.
const Settings *police_all_settings(const Police *police);

// Adds Heat under H1 and H3. `seen`: an officer saw it.
void police_charge(Police *police, const Frame *frame, uint32_t suspect, CrimeKind kind, float heat,
                   bool seen);
// Reports an event that you declared, about the player and at their place. It is for any step.
void police_report(Police *police, const Frame *frame, uint32_t suspect, EventsRow event);
// Arrests a wanted player under A3. A second arrest in one tick does nothing.
void police_arrest(Police *police, const Frame *frame, uint32_t suspect, ArrestCause cause);

// Where a car or a strip goes.
typedef struct {
    Vec2 position;
    Vec2 heading; // a unit vector
    int layer;
} Placing;

// Whether the player is short of units, and the next one's time has come (U1, U2).
bool police_unit_is_due(const Police *police, const Frame *frame, uint32_t suspect);
// Whether a car may appear here: the place is free, and out of every player's sight.
bool police_may_appear(Police *police, const Frame *frame, Placing placing);
// Adds a car and its crew, rolling at `speed`, and starts the wait for the next.
void police_send_unit(Police *police, const Frame *frame, uint32_t suspect, Placing placing, float speed);

typedef struct {
    Task task;
    Vec2 goal;
    int layer;      // the goal's
    BoxPlace place; // for TASK_BOX
} Order;

// The units that are after a player, lowest first.
typedef struct {
    const uint32_t *units;
    uint32_t count;
} Squad;

Squad police_squad(const Police *police, uint32_t suspect);
// The row in `frame->bodies` of the officer who leads the unit. NO_ROW on the tick on which it is sent.
uint32_t police_leader(const Police *police, uint32_t unit);
// The order stands until the next.
void police_order(Police *police, const Frame *frame, uint32_t unit, Order order);

// A player has one strip at most: a new one takes the place of the old.
void police_lay_strip(Police *police, const Frame *frame, uint32_t suspect, Placing placing,
                      float half_length);
void police_lift_strip(Police *police, uint32_t suspect);
