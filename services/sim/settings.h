// The sim's own settings. Those that drivers need too are in common/car_model.h.
#pragma once

#include "common/model/settings.h"

#define SIM_SETTINGS(X)                                                                                   \
    X(car_mass, KILOGRAMS, 1400, 200, 20000, "The mass of a car")                                         \
    X(police_car_mass, KILOGRAMS, 1700, 200, 20000, "The mass of a police car")                           \
    X(bounce, FACTOR, 0.2, 0, 0.8, "The share of its closing speed that a crash gives back")              \
    X(harmless_speed, SPEED, 2, 0, 100, "A crash that changes a car's speed by less does it no damage")   \
    X(crash_damage, HEALTH, 3.6, 0, 100, "What a car loses to another for each m/s beyond that")          \
    X(wall_damage, HEALTH, 1.8, 0, 100, "What it loses to a wall for each m/s beyond that")               \
    X(police_car_damage, FACTOR, 0.5, 0, 10, "The share of that damage that a police car takes")          \
    X(knock_down_speed, SPEED, 4, 0, 100, "A car that hits a person faster than this knocks them down")   \
    X(run_over_damage, HEALTH, 5, 0, 100, "What that person loses for each m/s of the car's speed")       \
    X(down_time, SECONDS, 10, 0, 3600, "How long a person who is down but alive takes to get up")         \
    X(punch_damage, HEALTH, 10, 0, 100, "What a punch takes")                                             \
    X(punch_interval, SECONDS, 0.5, 0, 60, "Time between punches")                                        \
    X(pistol_damage, HEALTH, 10, 0, 100, "What a bullet takes from a person")                             \
    X(pistol_car_damage, HEALTH, 4, 0, 100, "What a bullet takes from a car")                             \
    X(pistol_interval, SECONDS, 0.5, 0, 60, "Time between shots")                                         \
    X(pistol_spread, DEGREES, 3, 0, 45, "The most that a shot strays when shooter and target are still")  \
    X(pistol_shake, DEGREES, 0.3, 0, 10, "How much more it strays for each m/s of either")                \
    X(officer_spread, FACTOR, 1.7, 0, 100, "How many times pistol_spread an officer's shot strays")       \
    X(officer_shake, FACTOR, 4, 0, 100, "How many times pistol_shake it does")                            \
    X(car_exposure, FACTOR, 0.5, 0, 1, "The share of the bullets that hit a car which hit someone in it") \
    X(reload_time, SECONDS, 2, 0, 60, "Time to reload")                                                   \
    X(loaded_rounds, COUNT, 17, 0, 10000, "Rounds in a full pistol")                                      \
    X(spare_rounds, COUNT, 34, 0, 10000, "Spare rounds that a player or officer starts with")             \
    X(start_money, COUNT, 1000, 0, 1000000, "The money that a player starts with")
DECLARE_SETTINGS(SimSettings, sim_settings, SIM_SETTINGS);
