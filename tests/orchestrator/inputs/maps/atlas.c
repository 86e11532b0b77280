// Writes the files of the map tests, and checks their cities.
#include "tests/orchestrator/inputs/maps/atlas.h"

#include "common/city/roads.h"
#include "common/city/walls.h"
#include "orchestrator/inputs/maps/compile.h"
#include "orchestrator/inputs/maps/osm.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

// At 50 degrees north, on the WGS 84 ellipsoid.
#define METRES_A_DEGREE_NORTH 111229.0
#define METRES_A_DEGREE_EAST 71695.8

Atlas atlas_start(void) {
    Atlas atlas = {.path = scratch_path("atlas.osm"), .next_id = 1};
    atlas.file = fopen(atlas.path, "w");
    cr_assert_not_null(atlas.file);
    fputs("<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n", atlas.file);
    return atlas;
}

static void write_tags(Atlas *atlas, const char *tags) {
    for (const char *tag = tags; *tag; tag += strspn(tag, "|")) {
        int key = (int)strcspn(tag, "="), whole = (int)strcspn(tag, "|");
        fprintf(atlas->file, "<tag k='%.*s' v='%.*s'/>", key, tag, whole - key - 1, tag + key + 1);
        tag += whole;
    }
}

static long node_id(Vec2 point) {
    return (lroundf(point.x * 10) + 1000000) * 10000000 + lroundf(point.y * 10) + 1000000;
}

void atlas_place(Atlas *atlas, const char *tags, Vec2 point) {
    fprintf(atlas->file, "<node id='%ld' lat='%.7f' lon='%.7f'>", node_id(point),
            50 + point.y / METRES_A_DEGREE_NORTH, 10 + point.x / METRES_A_DEGREE_EAST);
    write_tags(atlas, tags);
    fputs("</node>\n", atlas->file);
}

long atlas_way(Atlas *atlas, const char *tags, const Vec2 *points, size_t count) {
    fprintf(atlas->file, "<way id='%ld'>", atlas->next_id);
    for (size_t point = 0; point < count; point++) {
        fprintf(atlas->file, "<nd ref='%ld'/>", node_id(points[point]));
    }
    write_tags(atlas, tags);
    fputs("</way>\n", atlas->file);
    for (size_t point = 0; point < count; point++) {
        atlas_place(atlas, "", points[point]);
    }
    return atlas->next_id++;
}

void atlas_relation(Atlas *atlas, const char *tags, const long *ways) {
    fprintf(atlas->file, "<relation id='%ld'>", atlas->next_id++);
    for (; *ways; ways++) {
        fprintf(atlas->file, "<member type='way' ref='%ld' role='%s'/>", labs(*ways),
                *ways < 0 ? "inner" : "outer");
    }
    write_tags(atlas, tags);
    fputs("</relation>\n", atlas->file);
}

Imported atlas_import(Atlas *atlas) {
    fputs("</osm>\n", atlas->file);
    fclose(atlas->file);
    return import_file(atlas->path);
}

Imported import_file(const char *path) {
    Imported imported;
    Draft draft;
    Error error;
    draft_init(&draft);
    cr_assert(osm_recognises(path));
    cr_assert(osm_import_file(path, &draft, &error) && draft_compile(&draft, &imported.city, &error), "%s",
              error.message);
    imported.left_out = draft.left_out;
    draft_free(&draft);
    return imported;
}

Error import_refusal(const char *path) {
    Draft draft;
    Error error = {0};
    draft_init(&draft);
    cr_assert_not(osm_import_file(path, &draft, &error), "%s was imported", path);
    cr_assert_eq(error.code, EXIT_USAGE);
    cr_assert(contains(error.message, path), "the file is not named in: %s", error.message);
    draft_free(&draft);
    return error;
}

uint64_t city_fingerprint(const City *city) {
    uint64_t hashes[MAX_TABLES];
    for (size_t slot = 0; slot < CITY_TABLE_COUNT; slot++) {
        hashes[slot] = table_hash(table_at(city, &CITY_TABLES[slot]));
    }
    return hash_combine(hashes, CITY_TABLE_COUNT);
}

uint32_t building_count(const City *city) {
    return city->rings.count ? city->rings.building[city->rings.count - 1] + 1 : 0;
}

static void expect_reachable(const City *city, Vec2 place, float room) {
    RoadSpot spot;
    cr_assert(road_nearest(city, place, ANY_LAYER, 50, &spot), "no road near [%g, %g]", place.x, place.y);
    cr_assert_eq(city_building_at(city, place), NO_ROW, "[%g, %g] is indoors", place.x, place.y);
    cr_assert_geq(city_clearance(city, place, room), room, "[%g, %g] is against a wall", place.x, place.y);
}

void expect_drivable(const City *city) {
    uint32_t road = 0;
    while (road < city->roads.count &&
           road_wall_clearance(city, road, city->roads.half_width[road]) >= city->roads.half_width[road]) {
        road++;
    }
    cr_assert_eq(road, city->roads.count, "a building stands on road %u", road);
    cr_assert(city->garages.count > 0 && city->spawns.count > 0);
    for (uint32_t row = 0; row < city->garages.count; row++) {
        expect_reachable(city, vec(city->garages.x[row], city->garages.y[row]), city->garages.radius[row]);
    }
    for (uint32_t row = 0; row < city->spawns.count; row++) {
        expect_reachable(city, city_point(&city->spawns, row), 0.9F);
    }
}
