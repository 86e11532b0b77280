// A car's course: the road that it is driving along, and where that leads if it does not turn off.
#pragma once

#include "services/police/book.h"

typedef struct {
    Way way;
    float travelled; // from the way's start
} RoadPlace;

// For each way, the one that a course takes from its end, or NO_ROW. The caller frees the list.
Way *course_list_straight_on(const City *city);
// Of the roads that the moving body is on, or on the verge of, the one that best fits its velocity.
bool course_find(PoliceScratch *scratch, const Frame *frame, uint32_t body, RoadPlace *place);
// Moves `distance` on, as straight as the junctions allow. False if the road ends first.
bool course_advance(const PoliceScratch *scratch, const City *city, RoadPlace *place, float distance);
// Whether the course comes to `point`, which is on a centre line, within `distance`.
bool course_leads_to(const PoliceScratch *scratch, const City *city, RoadPlace place, float distance,
                     Vec2 point);
