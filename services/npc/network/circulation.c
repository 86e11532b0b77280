// Decides which turns cars take, and where they enter and leave, so that no lane fills up or runs dry.
#include "common/memory.h"
#include "services/npc/network/components.h"

#include <stdlib.h>

// Patrols keep to a circuit that has this much lane, or to the longest.
#define PATROL_CIRCUIT 1000.0F

// What is true of a component.
enum { HAS_TURN_IN = 1, HAS_TURN_OUT = 2, FOLLOWS_A_START = 4, LEADS_TO_AN_END = 8, LEADS_TO_A_LOOP = 16 };

// Gives `fact` to every component that leads to one that has it.
static void spread_upstream(const Network *network, const Components *components, uint8_t banned,
                            uint8_t *facts, uint8_t fact) {
    for (uint32_t i = 0; i < network->lane_count; i++) {
        const NetworkPiece *lane = &network->pieces[components->order[i]];
        const NetworkPiece *turns = &network->pieces[lane->first_exit];
        for (const NetworkPiece *turn = turns; turn < turns + lane->exit_count; turn++) {
            facts[components->of_lane[turn->source]] |=
                turn->flags & banned ? 0 : facts[components->of_lane[turn->first_exit]] & fact;
        }
    }
}

// Gives `fact` to every component that is reached from one that has it.
static void spread_downstream(const Network *network, const Components *components, uint8_t banned,
                              uint8_t *facts, uint8_t fact) {
    for (uint32_t i = network->lane_count; i-- > 0;) {
        const NetworkPiece *lane = &network->pieces[components->order[i]];
        const NetworkPiece *turns = &network->pieces[lane->first_exit];
        for (const NetworkPiece *turn = turns; turn < turns + lane->exit_count; turn++) {
            facts[components->of_lane[turn->first_exit]] |=
                turn->flags & banned ? 0 : facts[components->of_lane[turn->source]] & fact;
        }
    }
}

// A start is a lane that no turn leads to, and an end is one that has no turn. Free the result.
static uint8_t *trace_starts_and_ends(const Network *network, const Components *components) {
    uint8_t *facts = memory_zeroed(network->lane_count + 1, 1);
    for (uint32_t index = network->lane_count; index < network->piece_count; index++) {
        const NetworkPiece *turn = &network->pieces[index];
        if (!(turn->flags & PIECE_AWKWARD)) {
            facts[components->of_lane[turn->source]] |= HAS_TURN_OUT;
            facts[components->of_lane[turn->first_exit]] |= HAS_TURN_IN;
        }
    }
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        facts[lane] |= (facts[lane] & HAS_TURN_IN ? 0 : FOLLOWS_A_START) |
                       (facts[lane] & HAS_TURN_OUT ? 0 : LEADS_TO_AN_END);
    }
    spread_upstream(network, components, PIECE_AWKWARD, facts, LEADS_TO_AN_END);
    spread_downstream(network, components, PIECE_AWKWARD, facts, FOLLOWS_A_START);
    return facts;
}

// A circuit that cars could only come to would fill up, and one that they could only leave would run dry.
static bool keeps_to_itself(const Components *components, const uint8_t *facts, uint32_t component) {
    return components->loop_length[component] > 0 &&
           !(facts[component] & FOLLOWS_A_START && facts[component] & LEADS_TO_AN_END);
}

static void choose_turns(Network *network) {
    Components components = components_find(network, PIECE_AWKWARD);
    uint8_t *facts = trace_starts_and_ends(network, &components);
    for (uint32_t index = network->lane_count; index < network->piece_count; index++) {
        NetworkPiece *turn = &network->pieces[index];
        uint32_t from = components.of_lane[turn->source], to = components.of_lane[turn->first_exit];
        bool closed = keeps_to_itself(&components, facts, from) || keeps_to_itself(&components, facts, to);
        float loop = components.loop_length[from];
        bool patrolled = loop > 0 && loop >= float_min(components.longest, PATROL_CIRCUIT);
        turn->flags |= (turn->flags & PIECE_AWKWARD || (from != to && closed) ? PIECE_UNUSED : 0) |
                       (from != to && patrolled ? PIECE_NO_PATROLS : 0);
    }
    free(facts);
    components_free(&components);
}

static void mark_entries_and_exits(Network *network) {
    NetworkPiece *pieces = network->pieces;
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        pieces[lane].flags |= PIECE_ENTRY | PIECE_EXIT;
    }
    for (const NetworkPiece *turn = pieces + network->lane_count; turn < pieces + network->piece_count;
         turn++) {
        if (!(turn->flags & PIECE_UNUSED)) {
            pieces[turn->source].flags &= (uint8_t)~PIECE_EXIT;
            pieces[turn->first_exit].flags &= (uint8_t)~PIECE_ENTRY;
        }
    }
}

// A car that cannot leave at an exit, as when it is watched, takes what turns there are: awkward ones last.
static void open_turns_from_exit(Network *network, const NetworkPiece *lane) {
    NetworkPiece *turns = &network->pieces[lane->first_exit];
    bool sweeps = false;
    for (uint32_t i = 0; i < lane->exit_count; i++) {
        sweeps |= !(turns[i].flags & PIECE_AWKWARD);
    }
    for (uint32_t i = 0; i < lane->exit_count; i++) {
        if (!sweeps || !(turns[i].flags & PIECE_AWKWARD)) {
            turns[i].flags &= (uint8_t)~PIECE_UNUSED;
        }
    }
}

static void mark_outbound_lanes(Network *network) {
    Components components = components_find(network, PIECE_UNUSED);
    uint8_t *facts = memory_zeroed(network->lane_count + 1, 1);
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        facts[lane] = components.loop_length[lane] > 0 ? LEADS_TO_A_LOOP : 0;
    }
    spread_upstream(network, &components, PIECE_UNUSED, facts, LEADS_TO_A_LOOP);
    for (uint32_t index = 0; index < network->piece_count; index++) {
        NetworkPiece *piece = &network->pieces[index];
        uint32_t lane = network_is_lane(network, index) ? index : piece->first_exit;
        piece->flags |= facts[components.of_lane[lane]] ? 0 : PIECE_OUTBOUND | PIECE_NO_PATROLS;
    }
    free(facts);
    components_free(&components);
}

void network_find_circulation(Network *network) {
    choose_turns(network);
    mark_entries_and_exits(network);
    network_find_districts(network);
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        if (network->pieces[lane].flags & PIECE_EXIT) {
            network->has_exits = true;
            open_turns_from_exit(network, &network->pieces[lane]);
        }
    }
    mark_outbound_lanes(network);
}

uint32_t network_choose_patrol_turn(const Network *network, uint32_t lane, uint32_t bits) {
    const NetworkPiece *from = &network->pieces[lane];
    for (uint32_t i = 0; i < from->exit_count; i++) {
        uint32_t turn = from->first_exit + ((bits & UINT16_MAX) + i) % from->exit_count;
        if (!(network->pieces[turn].flags & (PIECE_UNUSED | PIECE_NO_PATROLS))) {
            return turn;
        }
    }
    return network_choose_turn(network, lane, bits);
}
