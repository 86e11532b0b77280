// The steps of an import: read the extract, survey it, and make what was surveyed fit to drive.
#include "orchestrator/inputs/maps/osm.h"

#include "common/memory.h"
#include "orchestrator/inputs/maps/compile.h"
#include "orchestrator/inputs/maps/network.h"
#include "orchestrator/inputs/maps/osm/input.h"
#include "orchestrator/inputs/maps/osm/projection.h"
#include "orchestrator/inputs/maps/osm/survey.h"
#include "orchestrator/inputs/maps/places.h"

#include <stdlib.h>

// A part of the network is a scrap if it is shorter than this, and than this share of the longest part.
#define SCRAP_LENGTH 500.0
#define SCRAP_SHARE 0.05
// Kept clear beside a road that has no pavements.
#define VERGE_WIDTH 0.5F

bool osm_recognises(const char *path) {
    return format_of_file(path) != FORMAT_UNKNOWN;
}

static bool read_extract(const char *path, Extract *extract, Error *error) {
    uint8_t start[FORMAT_PROBE_BYTES];
    size_t size;
    Input *input = input_open(path, error);
    bool ok = input && input_read(input, start, sizeof start, &size, error);
    input_close(input);
    if (!ok) {
        return false;
    }
    switch (format_of(start, size)) {
    case FORMAT_MARKUP:
        return xml_read(path, extract, error);
    case FORMAT_PBF:
        return pbf_read(path, extract, error);
    case FORMAT_OVERPASS_JSON:
        return fail(error, EXIT_USAGE,
                    "this is Overpass JSON, which is not read; ask for XML, with [out:xml] in place of "
                    "[out:json] in the query");
    case FORMAT_GEOJSON:
        return fail(error, EXIT_USAGE,
                    "this is GeoJSON, which is not read; export the area as OpenStreetMap XML, or convert "
                    "the file with `ogr2osm`");
    case FORMAT_O5M:
        return fail(error, EXIT_USAGE, "this is o5m, which is not read; `osmium cat` converts it to PBF");
    case FORMAT_UNKNOWN:
        return fail(error, EXIT_USAGE, "it holds neither OpenStreetMap XML nor PBF");
    default:
        return fail(error, EXIT_USAGE, "this is a zip archive, or is packed twice; unpack the map first");
    }
}

static bool survey_extract(Extract *extract, Draft *surveyed, Error *error) {
    extract_finish(extract);
    Survey survey = {extract, project_nodes(extract), surveyed};
    surveyed->left_out.deleted_objects = extract->deleted;
    survey_roads(&survey);
    survey_buildings(&survey);
    survey_places(&survey);
    free(survey.positions);
    if (surveyed->road_count == 0) {
        return fail(
            error, EXIT_USAGE,
            "the map has no road to drive on (it has %zu nodes and %zu ways; %u roads are closed to cars, "
            "and %u lack nodes)",
            extract->node_count, extract->way_count, surveyed->left_out.closed_roads,
            surveyed->left_out.incomplete_roads);
    }
    return compile_check_span(surveyed, error);
}

static void keep_road(const City *city, uint32_t road, Vec2 *points, Draft *draft, Clearings *clearings) {
    RoadsRow row = roads_get(&city->roads, road);
    bool is_walked = row.layer == 0 && (row.rank == RANK_STREET || row.rank == RANK_AVENUE);
    float radius = row.half_width + (is_walked ? PAVEMENT_WIDTH + 0.02F : VERGE_WIDTH);
    for (uint32_t point = 0; point < row.point_count; point++) {
        points[point] = road_point_position(&city->points, row.first_point + point);
        if (point > 0) {
            clearings_add(clearings, (Clearing){points[point - 1], points[point], radius});
        }
    }
    draft_add_road(draft, points, row.point_count, road_style_of(city, road));
}

static void keep_roads(const City *city, Draft *draft, Clearings *clearings) {
    NetworkParts parts = network_parts(city, false);
    Vec2 *points = memory_zeroed(city->points.count, sizeof *points);
    for (uint32_t road = 0; road < city->roads.count; road++) {
        double length = parts.length[parts.of_junction[city->roads.from[road]]];
        if (length < SCRAP_LENGTH && length < SCRAP_SHARE * parts.length[parts.longest]) {
            draft->left_out.isolated_roads++;
        } else {
            keep_road(city, road, points, draft, clearings);
        }
    }
    free(points);
    network_parts_free(&parts);
}

static void keep_parks(const City *city, Draft *draft) {
    for (uint32_t park = 0; park < city->parks.count; park++) {
        RingsRow ring = rings_get(&city->parks, park);
        Vec2 *outline = memory_zeroed(ring.corner_count, sizeof *outline);
        for (uint32_t corner = 0; corner < ring.corner_count; corner++) {
            outline[corner] = city_point(&city->corners, ring.first_corner + corner);
        }
        draft_add_park(draft, outline, ring.corner_count);
        free(outline);
    }
}

static bool make_drivable(const Draft *surveyed, Draft *draft, Error *error) {
    City city;
    Clearings clearings = {0};
    bool ok = compile_layout(surveyed, &city, error);
    if (ok) {
        draft->from_osm = true;
        draft->left_out = surveyed->left_out;
        compile_mark_traffic(&city);
        keep_roads(&city, draft, &clearings);
        places_settle(&city, draft, &clearings);
        clearings_cut_buildings(&clearings, &city, draft);
        keep_parks(&city, draft);
        table_copy(&draft->barriers.table, &surveyed->barriers.table);
    }
    free(clearings.items);
    city_free(&city);
    return ok;
}

bool osm_import_file(const char *path, Draft *draft, Error *error) {
    Extract extract = {0};
    Draft surveyed;
    draft_init(&surveyed);
    bool ok = read_extract(path, &extract, error) && survey_extract(&extract, &surveyed, error);
    extract_free(&extract);
    ok = ok && make_drivable(&surveyed, draft, error);
    draft_free(&surveyed);
    if (!ok) {
        error_prefix(error, "%s: ", path);
    }
    return ok;
}
