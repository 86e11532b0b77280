// Counts what a city holds, for people and for programs.
#include "common/model/capacity.h"
#include "orchestrator/inputs/maps/describe.h"

typedef struct {
    double road_km, traffic_km, oneway_km, pavement_km;
    uint32_t junctions, buildings;
    Vec2 size;
} MapTotals;

static MapTotals totals_of(const City *city) {
    const Roads *roads = &city->roads;
    MapTotals totals = {.size = bounds_size(city_bounds(city))};
    for (uint32_t road = 0; road < roads->count; road++) {
        double km = roads->length[road] / 1000.0;
        totals.road_km += km;
        totals.traffic_km += road_carries_traffic(city, road) ? km : 0;
        totals.pavement_km += roads->flags[road] & ROAD_PAVEMENT ? km : 0;
        totals.oneway_km += roads->lanes_backward[road] == 0 ? km : 0;
    }
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        totals.junctions += junction_degree(city, junction) >= 3;
    }
    totals.buildings = city->rings.count ? city->rings.building[city->rings.count - 1] + 1 : 0;
    return totals;
}

static double rounded(double value, double per_unit) {
    return round(value * per_unit) / per_unit;
}

json_t *map_summary(const City *city, const LeftOut *left_out) {
    MapTotals totals = totals_of(city);
    Capacity limit = capacity_limit(city);
    json_t *omissions = json_object();
#define OMISSION_MEMBER(name, words) json_object_set_new(omissions, #name, json_integer(left_out->name));
    OMISSIONS(OMISSION_MEMBER)
    return json_pack("{sf sf sI sI sI sI sf sf sI sI ss so}", "road_km", rounded(totals.road_km, 1000),
                     "traffic_km", rounded(totals.traffic_km, 1000), "junctions",
                     (json_int_t)totals.junctions, "buildings", (json_int_t)totals.buildings, "garages",
                     (json_int_t)city->garages.count, "spawns", (json_int_t)city->spawns.count, "width",
                     rounded(totals.size.x, 100), "height", rounded(totals.size.y, 100), "max_cars",
                     (json_int_t)limit.cars, "max_pedestrians", (json_int_t)limit.pedestrians, "driving_side",
                     city->facts.drives_on_left[0] ? "left" : "right", "left_out", omissions);
}

static void print_omission(uint32_t count, const char *words, const char **heading, FILE *out) {
    if (count > 0) {
        fprintf(out, "%s  %7u %s\n", *heading, count, words);
        *heading = "";
    }
}

void map_print_summary(const City *city, const LeftOut *left_out, FILE *out) {
    MapTotals totals = totals_of(city);
    Capacity limit = capacity_limit(city);
    fprintf(out, "Size       %.0f m by %.0f m, driving on the %s\n", totals.size.x, totals.size.y,
            city->facts.drives_on_left[0] ? "left" : "right");
    fprintf(out, "Roads      %.1f km: %.1f with traffic, %.1f one-way, %.1f with pavements\n", totals.road_km,
            totals.traffic_km, totals.oneway_km, totals.pavement_km);
    fprintf(out, "Junctions  %u\nBuildings  %u\nGarages    %u\nSpawns     %u\n", totals.junctions,
            totals.buildings, city->garages.count, city->spawns.count);
    fprintf(out, "Room for   %u cars and %u pedestrians\n", limit.cars, limit.pedestrians);
    const char *heading = "Left out or changed:\n";
#define OMISSION_LINE(name, words) print_omission(left_out->name, words, &heading, out);
    OMISSIONS(OMISSION_LINE)
    if (city->facts.from_osm[0]) {
        fputs(OSM_CREDIT "\n", out);
    }
}
