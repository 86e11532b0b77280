// Asks for the memory that a motorist's thought will need, in three steps that each need the last.
// None of it changes a result.
#pragma once

#include "services/npc/traffic/motorist.h"

// Guesses at how soon a car looks past the end of its piece, and asks for a turn: metres, and seconds.
#define FETCH_ROOM 6.0F
#define FETCH_STEERING_TIME 0.6F
#define FETCH_ASKING_TIME 3.5F

FETCHER void fetch_piece(const Street *street, uint32_t piece) {
    if (piece != NO_ROW) {
        __builtin_prefetch(&street->network->pieces[piece]);
        __builtin_prefetch(&street->occupancy.cells[piece]);
    }
}

FETCHER bool fetch_is_near_end(const Motorists *motorists, const Street *street, uint32_t row,
                               float seconds) {
    float left = street->network->pieces[motorists->piece[row]].path.length - motorists->along[row];
    return left < FETCH_ROOM + motorists->speed[row] * seconds;
}

FETCHER bool fetch_may_ask(const Motorists *motorists, const Street *street, uint32_t row) {
    return motorists->placed[row] && motorists->piece[row] == motorists->reserved_lane[row] &&
           street->network->pieces[motorists->reserved_lane[row]].exit_count &&
           fetch_is_near_end(motorists, street, row, FETCH_ASKING_TIME);
}

FETCHER void fetch_pieces(const Motorists *motorists, const Street *street, uint32_t row) {
    fetch_piece(street, motorists->piece[row]);
    fetch_piece(street, motorists->claim[row]);
    fetch_piece(street, motorists->reserved_lane[row]);
    __builtin_prefetch(&street->occupancy.holdings[row]);
}

// The points ahead, a neighbour, and the turns from the reserved lane.
FETCHER void fetch_ways(const Motorists *motorists, const Street *street, uint32_t row) {
    const Network *network = street->network;
    if (!motorists->placed[row]) {
        return;
    }
    const PathPoint *points = path_points(&network->points, &network->pieces[motorists->piece[row]].path);
    __builtin_prefetch(&points[motorists->segment[row]]);
    __builtin_prefetch(&points[motorists->segment[row] + 1].speed);
    uint32_t first = street->occupancy.cells[motorists->piece[row]].first;
    __builtin_prefetch(&street->occupancy.occupants[first - (first > 0)]);
    if (fetch_is_near_end(motorists, street, row, FETCH_STEERING_TIME)) {
        uint32_t next =
            motorists->claim[row] == NO_ROW ? motorists->reserved_lane[row] : motorists->claim[row];
        __builtin_prefetch(path_points(&network->points, &network->pieces[next].path));
    }
    if (fetch_may_ask(motorists, street, row)) {
        const NetworkPiece *reserved_lane = &network->pieces[motorists->reserved_lane[row]];
        fetch_piece(street, reserved_lane->first_exit);
        fetch_piece(street, reserved_lane->first_exit + reserved_lane->exit_count - 1);
        __builtin_prefetch(&network->first_conflict[reserved_lane->first_exit - network->lane_count]);
    }
}

// What decides whether its turn is free.
FETCHER void fetch_junction(const Motorists *motorists, const Street *street, uint32_t row) {
    const Network *network = street->network;
    if (fetch_may_ask(motorists, street, row)) {
        uint32_t turn = motorist_wanted_turn(street, motorists->id[row], motorists->reserved_lane[row],
                                             motorists->route[row]);
        const uint32_t *first = &network->first_conflict[turn - network->lane_count];
        fetch_piece(street, network->pieces[turn].first_exit);
        __builtin_prefetch(&network->conflicts[first[0]]);
        __builtin_prefetch(&network->conflicts[first[1]]);
    }
}
