// Small OpenStreetMap files written in metres, and checks that any city must pass.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

#include <stdio.h>

// A file under way. Its origin is at 50 degrees north, 10 east.
typedef struct {
    FILE *file;
    const char *path;
    long next_id;
} Atlas;

typedef struct {
    City city;
    LeftOut left_out;
} Imported;

#define LINE(...) (const Vec2[]){__VA_ARGS__}, sizeof((const Vec2[]){__VA_ARGS__}) / sizeof(Vec2)
#define BOX(west, south, east, north) \
    LINE({west, south}, {east, south}, {east, north}, {west, north}, {west, south})

Atlas atlas_start(void);
// Tags are written as "highway=residential|oneway=yes". Ways share a node where they share a point.
long atlas_way(Atlas *atlas, const char *tags, const Vec2 *points, size_t count);
void atlas_place(Atlas *atlas, const char *tags, Vec2 point);
// A way whose id is negated is an inner one. The list ends with 0.
void atlas_relation(Atlas *atlas, const char *tags, const long *ways);
// Closes the file and imports it. Positions are around the middle of its roads.
Imported atlas_import(Atlas *atlas);

Imported import_file(const char *path);
// The message with which the file is refused.
Error import_refusal(const char *path);
uint64_t city_fingerprint(const City *city);
uint32_t building_count(const City *city);
// No building is on a road, and every garage and spawn stands in the open, beside a road.
void expect_drivable(const City *city);
