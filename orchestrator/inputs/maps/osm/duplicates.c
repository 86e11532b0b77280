// Finds the segments that several roads share, and makes the roads again with each segment once.
#include "orchestrator/inputs/maps/osm/duplicates.h"

#include "common/memory.h"
#include "orchestrator/inputs/maps/sites.h"

#include <stdlib.h>

typedef enum { FATE_KEPT, FATE_MADE_TWO_WAY, FATE_DROPPED } Fate;

typedef struct {
    uint32_t low_site, high_site;
    uint32_t point; // at which it starts
    bool runs_up;   // from the low site
    RoadStyle style;
} SharedSegment;

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_places(const SharedSegment *a, const SharedSegment *b) {
    int order = compare(a->low_site, b->low_site);
    order = order ? order : compare(a->high_site, b->high_site);
    return order ? order : compare(a->style.layer, b->style.layer);
}

// Of those in one place, the one to keep comes first.
static int compare_segments(const void *one, const void *other) {
    const SharedSegment *a = one, *b = other;
    int order = compare_places(a, b);
    order = order ? order : compare(a->style.police_only, b->style.police_only);
    order = order ? order : compare(b->style.rank, a->style.rank);
    return order ? order : compare(a->point, b->point);
}

// Lists the segments whose ends are both points that come more than once, which few are.
static size_t list_candidates(const Draft *draft, SharedSegment **segments) {
    uint32_t *sites = sites_number(draft->points, draft->point_count);
    uint32_t *uses = memory_zeroed(draft->point_count, sizeof *uses);
    size_t count = 0, room = 0;
    for (size_t point = 0; point < draft->point_count; point++) {
        uses[sites[point]]++;
    }
    for (const DraftRoad *road = draft->roads; road < draft->roads + draft->road_count; road++) {
        for (uint32_t point = road->first_point; point + 1 < road->first_point + road->point_count; point++) {
            uint32_t from = sites[point], to = sites[point + 1];
            if (uses[from] > 1 && uses[to] > 1) {
                *segments = memory_reserve(*segments, &room, count + 1, sizeof **segments);
                (*segments)[count++] = (SharedSegment){from < to ? from : to, from < to ? to : from, point,
                                                       from < to, road->style};
            }
        }
    }
    free(uses);
    free(sites);
    return count;
}

// Sets the fate of the segment that starts at each point. False if all are kept.
static bool decide_fates(const Draft *draft, uint8_t *fates) {
    SharedSegment *segments = NULL;
    size_t count = list_candidates(draft, &segments);
    bool has_duplicates = false;
    if (!segments) {
        return false;
    }
    qsort(segments, count, sizeof *segments, compare_segments);
    for (size_t first = 0, row = 1; row < count; row++) {
        const SharedSegment *kept = &segments[first], *copy = &segments[row];
        if (compare_places(kept, copy) != 0) {
            first = row;
            continue;
        }
        bool adds_a_direction = kept->style.oneway && (!copy->style.oneway || copy->runs_up != kept->runs_up);
        if (adds_a_direction && copy->style.police_only == kept->style.police_only) {
            fates[kept->point] = FATE_MADE_TWO_WAY;
        }
        fates[copy->point] = FATE_DROPPED;
        has_duplicates = true;
    }
    free(segments);
    return has_duplicates;
}

static void add_again(Draft *draft, DraftRoad road, const Vec2 *points, const uint8_t *fates) {
    uint32_t first = road.first_point, last = first + road.point_count - 1;
    bool has_lost = false;
    for (uint32_t point = first + 1; point <= last; point++) {
        if (point < last && fates[point] == fates[first]) {
            continue;
        }
        RoadStyle style = road.style;
        style.oneway &= fates[first] != FATE_MADE_TWO_WAY;
        if (fates[first] == FATE_DROPPED) {
            has_lost = true;
        } else {
            draft_add_road(draft, points + first, point - first + 1, style);
        }
        first = point;
    }
    draft->left_out.duplicate_roads += has_lost;
}

void duplicates_merge(Draft *draft) {
    uint8_t *fates = memory_zeroed(draft->point_count, sizeof *fates);
    if (decide_fates(draft, fates)) {
        DraftRoad *roads = draft->roads;
        Vec2 *points = draft->points;
        size_t count = draft->road_count;
        draft->roads = NULL;
        draft->points = NULL;
        draft->road_count = draft->road_capacity = draft->point_count = draft->point_capacity = 0;
        for (size_t road = 0; road < count; road++) {
            add_again(draft, roads[road], points, fates);
        }
        free(roads);
        free(points);
    }
    free(fates);
}
