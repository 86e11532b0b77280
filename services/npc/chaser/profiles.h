// U3: profiles are rows of settings for the one chaser brain.
#pragma once

#include "common/model/settings.h"

#define CHASER_PROFILE_SETTINGS(X, daring_, box_speed_, rams_, shoots_)                              \
    X(top_speed, SPEED, 60, 0, 100, "The fastest that it drives, if its car can")                    \
    X(daring, FACTOR, daring_, 0, 1, "How much of the tyres' grip and the brakes it uses")           \
    X(lead_time, SECONDS, 0.8, 0, 10, "How far ahead of a moving player it aims, at most")           \
    X(cut_reach, METRES, 60, 0, 200, "Within this it cuts corners, straight to the player")          \
    X(follow_gap, METRES, 3, 0, 100, "The gap that it keeps behind a slow car that it does not ram") \
    X(box_speed, SPEED, box_speed_, 0, 100, "It boxes in a car that is slower than this")            \
    X(rams, FLAG, rams_, 0, 1, "Whether it rams the player's car")                                   \
    X(ram_speed, SPEED, 18, 0, 100, "How much faster than the player it means to be when it hits")   \
    X(runs_down, FLAG, rams_, 0, 1, "Whether it runs down a player on foot")                         \
    X(shoots, FLAG, shoots_, 0, 1, "Whether it gets out and shoots at a player on foot or stopped")  \
    X(get_out_reach, METRES, 20, 0, 200, "How near to such a player it stops and gets out to shoot") \
    X(shoot_reach, METRES, 28, 0, 200, "From how far it shoots")

#define TAIL_SETTINGS(X) CHASER_PROFILE_SETTINGS(X, 0.35, 9, 0, 0)
#define RAM_SETTINGS(X) CHASER_PROFILE_SETTINGS(X, 0.6, 14, 1, 0)
#define SHOOT_SETTINGS(X) CHASER_PROFILE_SETTINGS(X, 0.2, 9, 1, 1)

DECLARE_SETTINGS(ChaserProfile, tail_profile, TAIL_SETTINGS);
DECLARE_SETTING_SPECS(ChaserProfile, ram_profile, RAM_SETTINGS);
DECLARE_SETTING_SPECS(ChaserProfile, shoot_profile, SHOOT_SETTINGS);
