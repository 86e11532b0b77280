// Keeps the lists and counts of the cells as cars take and leave pieces.
#include "services/npc/street/occupancy.h"

#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

void occupancy_empty(Occupancy *occupancy, const Network *network, uint32_t occupants) {
    if (occupancy->cells) {
        memset(occupancy->cells, 0, network->piece_count * sizeof(PieceUse));
    } else {
        occupancy->cells = memory_zeroed(network->piece_count + 1, sizeof(PieceUse));
    }
    occupancy->occupants =
        memory_reserve(occupancy->occupants, &occupancy->occupant_capacity, occupants + 1, sizeof(Occupant));
    occupancy->holdings =
        memory_reserve(occupancy->holdings, &occupancy->holding_capacity, occupants + 1, sizeof(Holding));
    for (uint32_t occupant = 0; occupant < occupants; occupant++) {
        occupancy->occupants[occupant] = (Occupant){0};
        occupancy->holdings[occupant] = NO_HOLDING;
    }
}

void occupancy_free(Occupancy *occupancy) {
    free(occupancy->cells);
    free(occupancy->occupants);
    free(occupancy->holdings);
}

static void count_holding(PieceUse *cells, const Holding *holding, int change) {
    if (holding->claim != NO_ROW) {
        cells[holding->claim].claims += change;
    }
    if (holding->far_claim != NO_ROW) {
        cells[holding->far_claim].claims += change;
    }
    if (holding->reserved_lane != NO_ROW) {
        cells[holding->reserved_lane].reservations += change;
    }
    if (holding->priority) {
        PieceUse *cell = &cells[holding->awaited_turn];
        cell->waiting[holding->priority - 1] += change;
        cell->priority = PRIORITY_LEVELS;
        while (cell->priority > 0 && !cell->waiting[cell->priority - 1]) {
            cell->priority--;
        }
    }
}

static void move_to(Occupancy *occupancy, uint32_t number, uint32_t piece) {
    Occupant *occupant = &occupancy->occupants[number];
    if (occupancy->holdings[number].piece != NO_ROW) {
        uint32_t *link = &occupancy->cells[occupancy->holdings[number].piece].first;
        while (*link != number + 1) {
            link = &occupancy->occupants[*link - 1].next;
        }
        *link = occupant->next;
    }
    if (piece != NO_ROW) {
        occupant->next = occupancy->cells[piece].first;
        occupancy->cells[piece].first = number + 1;
    }
}

void occupancy_hold(Occupancy *occupancy, uint32_t occupant, const Holding *holding) {
    Holding *held = &occupancy->holdings[occupant];
    if (held->piece != holding->piece) {
        move_to(occupancy, occupant, holding->piece);
    }
    count_holding(occupancy->cells, held, -1);
    count_holding(occupancy->cells, holding, 1);
    *held = *holding;
    occupancy->occupants[occupant].has_claim = holding->claim != NO_ROW;
}
