// Reads speed limits: figures with their units, lists, and the codes of countries' general limits.
#include "orchestrator/inputs/maps/osm/limits.h"

#include "common/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MPH 0.44704
#define KNOT 0.514444
#define SLOWEST_LIMIT (3 * KM_H)
#define FASTEST_LIMIT (200 * KM_H)
enum { UNLIMITED = 130, WALK = 7 }; // km/h

typedef enum { ZONE_URBAN, ZONE_RURAL, ZONE_TRUNK, ZONE_MOTORWAY, ZONE_LIVING_STREET, ZONE_COUNT } Zone;

typedef struct {
    const char *code; // ISO 3166, of a country or of a region that has its own limits
    double unit;
    uint8_t limits[ZONE_COUNT]; // 0 where there is no one figure
} Country;

// clang-format off
static const Country COUNTRIES[] = {
    {"at", KM_H, {50, 100, 100, 130, WALK}},    {"au", KM_H, {50, 100, 0, 0, 10}},
    {"be", KM_H, {50, 0, 120, 120, 20}},        {"be-bru", KM_H, {30, 70, 120, 120, 20}},
    {"be-vlg", KM_H, {50, 70, 120, 120, 20}},   {"be-wal", KM_H, {50, 90, 120, 120, 20}},
    {"bg", KM_H, {50, 90, 120, 140, 20}},       {"by", KM_H, {60, 90, 90, 110, 20}},
    {"ca", KM_H, {50, 80, 0, 0, 0}},            {"ch", KM_H, {50, 80, 100, 120, 20}},
    {"cz", KM_H, {50, 90, 110, 130, 20}},       {"de", KM_H, {50, 100, 0, UNLIMITED, WALK}},
    {"dk", KM_H, {50, 80, 80, 130, 15}},        {"ee", KM_H, {50, 90, 0, 0, 20}},
    {"es", KM_H, {50, 90, 90, 120, 20}},        {"fi", KM_H, {50, 80, 100, 120, 20}},
    {"fr", KM_H, {50, 80, 110, 130, 20}},       {"gb", MPH, {30, 60, 70, 70, 0}},
    {"gb-wls", MPH, {20, 60, 70, 70, 0}},       {"gr", KM_H, {50, 90, 110, 130, 20}},
    {"hr", KM_H, {50, 90, 110, 130, WALK}},     {"hu", KM_H, {50, 90, 110, 130, 20}},
    {"it", KM_H, {50, 90, 110, 130, 0}},        {"jp", KM_H, {0, 60, 100, 100, 0}},
    {"kz", KM_H, {60, 90, 0, 0, 20}},           {"lt", KM_H, {50, 90, 120, 130, 20}},
    {"lu", KM_H, {50, 90, 0, 130, 20}},         {"lv", KM_H, {50, 90, 0, 0, 20}},
    {"nl", KM_H, {50, 80, 100, 130, 15}},       {"no", KM_H, {50, 80, 0, 110, WALK}},
    {"nz", KM_H, {50, 100, 0, 100, 0}},         {"ph", KM_H, {40, 80, 0, 100, 0}},
    {"pl", KM_H, {50, 90, 120, 140, 20}},       {"pt", KM_H, {50, 90, 100, 120, 20}},
    {"ro", KM_H, {50, 90, 100, 130, 20}},       {"rs", KM_H, {50, 80, 100, 130, 10}},
    {"ru", KM_H, {60, 90, 90, 110, 20}},        {"se", KM_H, {50, 70, 90, 110, WALK}},
    {"si", KM_H, {50, 90, 110, 130, 10}},       {"sk", KM_H, {50, 90, 0, 130, 20}},
    {"tr", KM_H, {50, 90, 110, 120, 20}},       {"ua", KM_H, {50, 90, 110, 130, 20}},
    {"uk", MPH, {30, 60, 70, 70, 0}},           {"us", MPH, {0}},
    {"za", KM_H, {60, 100, 0, 120, 0}},
};
// clang-format on

static const struct {
    const char *word;
    Zone zone;
} ZONE_WORDS[] = {{"urban", ZONE_URBAN},
                  {"nsl_restricted", ZONE_URBAN},
                  {"rural", ZONE_RURAL},
                  {"nsl_single", ZONE_RURAL},
                  {"nsl", ZONE_RURAL},
                  {"national", ZONE_RURAL},
                  {"trunk", ZONE_TRUNK},
                  {"nsl_dual", ZONE_TRUNK},
                  {"motorroad", ZONE_TRUNK},
                  {"expressway", ZONE_TRUNK},
                  {"express", ZONE_TRUNK},
                  {"motorway", ZONE_MOTORWAY},
                  {"living_street", ZONE_LIVING_STREET}};

// Each of the readers below gives 0 for text that it does not understand.
static double limit_of_figure(const char *text, double plain_unit) {
    static const struct {
        const char *name;
        double size;
    } UNITS[] = {{"km/h", KM_H}, {"kmh", KM_H}, {"kph", KM_H}, {"kmph", KM_H}, {"mph", MPH}, {"knots", KNOT}};
    char *end;
    double figure = strtod(text, &end), unit = *end ? 0 : plain_unit;
    for (size_t row = 0; unit == 0 && row < COUNT_OF(UNITS); row++) {
        unit = strcmp(end + (*end == ' '), UNITS[row].name) == 0 ? UNITS[row].size : 0;
    }
    return figure * unit >= SLOWEST_LIMIT && figure * unit <= FASTEST_LIMIT ? figure * unit : 0;
}

// Those that mean the same in every country.
static double limit_of_word(const char *word) {
    static const struct {
        const char *word;
        double km_h;
    } WORDS[] = {{"none", UNLIMITED}, {"walk", WALK}, {"bicycle_road", 30}, {"cyclestreet", 30}};
    for (size_t row = 0; row < COUNT_OF(WORDS); row++) {
        if (strcmp(word, WORDS[row].word) == 0) {
            return WORDS[row].km_h * KM_H;
        }
    }
    return 0;
}

// The region that the code starts with, or else its country, or else NULL.
static const Country *country_of(const char *code) {
    const Country *found = NULL;
    for (const Country *country = COUNTRIES; country < COUNTRIES + COUNT_OF(COUNTRIES); country++) {
        size_t length = strlen(country->code);
        if (strncmp(code, country->code, length) == 0 && !isalpha((unsigned char)code[length])) {
            found = country;
        }
    }
    return found;
}

// Such as "de:rural", "de:30", "de:zone30" and "de:zone:30".
static double limit_of_code(const char *code, const char *zone) {
    const Country *country = country_of(code);
    for (size_t row = 0; country && row < COUNT_OF(ZONE_WORDS); row++) {
        if (strcmp(zone, ZONE_WORDS[row].word) == 0) {
            return country->limits[ZONE_WORDS[row].zone] * country->unit;
        }
    }
    const char *figure = strncmp(zone, "zone", strlen("zone")) == 0 ? zone + strlen("zone") : zone;
    return fmax(limit_of_word(zone),
                limit_of_figure(figure + (*figure == ':'), country ? country->unit : KM_H));
}

static double limit_of_item(const char *item) {
    const char *colon = strchr(item, ':');
    return colon ? limit_of_code(item, colon + 1) : fmax(limit_of_word(item), limit_of_figure(item, KM_H));
}

// The highest of a list, so that nobody is a speeder at a speed that may be lawful.
static double limit_of_key(const Tags *tags, TagKey key, bool *is_unknown) {
    double highest = 0;
    TagValue item;
    for (const char *rest = tags->values[key]; tags_next_item(&rest, item);) {
        double limit = limit_of_item(item);
        *is_unknown |= limit == 0;
        highest = fmax(highest, limit);
    }
    return highest;
}

// These keys say why a limit holds. Only a code gives a figure: "sign" and "survey" do not.
static double implied_limit(const Tags *tags, bool *is_unknown) {
    static const TagKey KEYS[] = {TAG_ZONE_MAXSPEED, TAG_MAXSPEED_TYPE, TAG_SOURCE_MAXSPEED};
    double limit = 0;
    for (size_t row = 0; limit == 0 && row < COUNT_OF(KEYS); row++) {
        if (KEYS[row] == TAG_ZONE_MAXSPEED || strchr(tags->values[KEYS[row]], ':')) {
            limit = limit_of_key(tags, KEYS[row], is_unknown);
        }
    }
    return limit;
}

static double signed_limit(const Tags *tags, TagKey whole_road, TagKey by_lane, bool *is_unknown) {
    return fmax(limit_of_key(tags, whole_road, is_unknown), limit_of_key(tags, by_lane, is_unknown));
}

Limits limits_of(const Tags *tags, double usual) {
    bool is_unknown = false;
    double forward = signed_limit(tags, TAG_MAXSPEED_FORWARD, TAG_MAXSPEED_LANES_FORWARD, &is_unknown);
    double backward = signed_limit(tags, TAG_MAXSPEED_BACKWARD, TAG_MAXSPEED_LANES_BACKWARD, &is_unknown);
    double both = signed_limit(tags, TAG_MAXSPEED, TAG_MAXSPEED_LANES, &is_unknown);
    both = both > 0 ? both : implied_limit(tags, &is_unknown);
    both = both > 0 ? both : usual;
    return (Limits){(float)(forward > 0 ? forward : both), (float)(backward > 0 ? backward : both),
                    is_unknown};
}
