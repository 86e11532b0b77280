// One map in every form that is read, and the files that are refused.
#include "common/memory.h"
#include "common/random.h"
#include "orchestrator/inputs/maps/osm.h"
#include "orchestrator/inputs/maps/osm/pbf.pb-c.h"
#include "tests/orchestrator/inputs/maps/atlas.h"
#include "tests/support/shell.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

TestSuite(formats, .timeout = 600);

#define NODES                                                                              \
    "<node id='1' lat='-33.5' lon='-70.5'/>\n<node id='2' lat='-33.501' lon='-70.498'/>\n" \
    "<node id='3' lat='-33.499' lon='-70.497'>\n<tag k='amenity' v='police'/>\n</node>\n"
#define ROAD_TAGS "<tag k='highway' v='primary'/>\n<tag k='oneway' v='-1'/>\n"
#define WAYS "<way id='7'>\n<nd ref='1'/>\n<nd ref='2'/>\n<nd ref='3'/>\n" ROAD_TAGS "</way>\n"
#define PLAIN "<?xml version='1.0'?>\n<osm>\n" NODES WAYS "</osm>\n"

static uint64_t fingerprint_of(const char *path) {
    Imported map = import_file(path);
    uint64_t fingerprint = city_fingerprint(&map.city);
    city_free(&map.city);
    return fingerprint;
}

static void expect_plain_city(const char *path, const char *form) {
    cr_expect_eq(fingerprint_of(path), fingerprint_of(scratch_write("plain", PLAIN)), "%s", form);
}

static void expect_refusal(const char *path, const char *cause) {
    Error error = import_refusal(path);
    cr_expect(contains(error.message, cause), "expected '%s' in: %s", cause, error.message);
}

// The file that a shell command makes of the plain map.
static const char *made_by(const char *command) {
    scratch_write("plain", PLAIN);
    shell_ok("(%s) <plain >made.txt", command);
    return scratch_path("made.txt");
}

Test(formats, packing_and_encoding_make_no_difference) {
    static const char *const COMMANDS[] = {"gzip",
                                           "bzip2",
                                           "xz",
                                           "head -4 plain | bzip2; tail -n +5 plain | bzip2",
                                           "head -4 plain | gzip; tail -n +5 plain | gzip",
                                           "printf '\\357\\273\\277'; sed 's/$/\\r/'",
                                           "iconv -t UTF-16"};
    for (size_t row = 0; row < COUNT_OF(COMMANDS); row++) {
        expect_plain_city(made_by(COMMANDS[row]), COMMANDS[row]);
    }
}

Test(formats, zstd_is_read_in_one_frame_or_several_and_refused_if_cut_short) {
    char packed[1024];
    size_t size = ZSTD_compress(packed, sizeof packed, PLAIN, 100, 3);
    size += ZSTD_compress(packed + size, sizeof packed - size, &PLAIN[100], strlen(PLAIN) - 100, 3);
    FILE *file = fopen(scratch_path("packed"), "w");
    fwrite(packed, 1, size, file);
    fclose(file);
    expect_plain_city(scratch_path("packed"), "zstd");
    expect_refusal(made_by("head -c -9 packed"), "truncated");
}

Test(formats, map_data_in_another_format_is_named_with_the_way_to_convert_it) {
    static const char *const CASES[][2] = {
        {"{\n \"version\": 0.6, \"osm3s\": {}, \"elements\": [{\"type\": \"node\"}]}", "[out:xml]"},
        {"\xEF\xBB\xBF{\"type\": \"FeatureCollection\", \"features\": []}", "ogr2osm"},
        {"\x1E{\"type\":\"Feature\",\"geometry\":null}\n", "GeoJSON"},
        {"\xFF\xE0\x04o5m2", "osmium cat"}};
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        scratch_write("export", CASES[row][0]);
        Outcome outcome = shell("dragnet map export; gzip -f export; dragnet run --map export.gz");
        const char *first = strstr(outcome.err, CASES[row][1]);
        cr_expect(outcome.code == 2 && first && contains(first + 1, CASES[row][1]), "%s", outcome.err);
    }
}

Test(formats, order_repeats_and_deleted_objects_make_no_difference) {
    static const char *const FILES[] = {
        "<osm>" WAYS NODES "</osm>",
        "<osm><way id='7'><nd ref='1'/><nd ref='2'/></way>" NODES WAYS WAYS
        "<node id='3' lat='-33.499' lon='-70.497'/></osm>",
        "<osm>" NODES WAYS "<way id='8' action='delete'><nd ref='1'/><nd ref='3'/>" ROAD_TAGS "</way>"
        "<way id='9' visible='false'><nd ref='1'/><nd ref='3'/>" ROAD_TAGS
        "</way><node id='4' visible='false'/></osm>",
        "<osm><note>From Overpass</note><node id='3' lat='-33.499' lon='-70.497'><tag k='amenity' "
        "v='police'/></node>"
        "<way id='7'><bounds/><nd ref='1' lat='-33.5' lon='-70.5'/><nd lat='-33.501' lon='-70.498'/>"
        "<nd ref='3' lat='-33.499' lon='-70.497'/>" ROAD_TAGS
        "</way><remark>runtime remark: Timeout is 90</remark></osm>"};
    for (size_t row = 0; row < COUNT_OF(FILES); row++) {
        expect_plain_city(scratch_write("other", FILES[row]), FILES[row]);
    }
}

Test(formats, overpass_geometry_on_members_makes_a_building) {
    Imported map = import_file(scratch_write(
        "geom",
        "<osm>" NODES WAYS "<relation id='1'><member type='way' ref='20' role='outer'>"
        "<nd lat='-33.502' lon='-70.5'/><nd lat='-33.503' lon='-70.5'/><nd lat='-33.503' lon='-70.499'/>"
        "<nd lat='-33.502' lon='-70.5'/></member><tag k='type' v='multipolygon'/><tag k='building' v='yes'/>"
        "</relation></osm>"));
    cr_assert_eq(building_count(&map.city), 1);
    city_free(&map.city);
}

static const char *road_between(const char *from, const char *to) {
    char text[300];
    snprintf(text, sizeof text, "<osm><way id='1'><nd %s/><nd %s/>" ROAD_TAGS "</way></osm>", from, to);
    return scratch_write("road", text);
}

// The lengths are geodesics on the WGS 84 ellipsoid.
Test(formats, lengths_are_right_anywhere_on_the_globe) {
    static const struct {
        const char *from, *to;
        double length;
    } ROADS[] = {{"lat='0' lon='179.9'", "lat='0' lon='-179.9'", 22263.9},
                 {"lat='-0.25' lon='30'", "lat='0.25' lon='30'", 55287.1},
                 {"lat='70' lon='20'", "lat='70' lon='21'", 38186.1}};
    for (size_t row = 0; row < COUNT_OF(ROADS); row++) {
        Imported map = import_file(road_between(ROADS[row].from, ROADS[row].to));
        cr_expect_float_eq(map.city.roads.length[0], ROADS[row].length, 1, "%g", map.city.roads.length[0]);
        city_free(&map.city);
    }
    expect_refusal(road_between("lat='0' lon='0'", "lat='0.6' lon='0'"), "the limit is 64 km");
    expect_refusal(road_between("lat='90' lon='0'", "lat='-90' lon='0'"), "the limit is 64 km");
}

Test(formats, bad_xml_is_refused_with_its_cause) {
    static const char *const CASES[][2] = {
        {"<!DOCTYPE html><html><body>429 Too Many Requests", "an HTML page"},
        {"<!doctype html>\n<title>Error</title>", "an HTML page"},
        {"<gpx></gpx>", "expected <osm>, but found <gpx>"},
        {"<osm>\n" NODES "<way id='7'><nd re", "line 7: the file is truncated"},
        {"<osm>" NODES WAYS, "truncated"},
        {"<osm>" NODES WAYS "<remark>\n runtime error: Query timed out </remark></osm>",
         "runtime error: Query timed out"},
        {"<osm>" NODES WAYS "<error>Timed out</error></osm>", "broke off with an error: Timed out"},
        {"<osm><node id='9' version='1' lat='1' lon='1'/><node id='9' version='2' lat='2' lon='1'/>" NODES
             WAYS "</osm>",
         "a history file"},
        {"<osm>\n<node id='1' lat='50,5' lon='10'/></osm>", "line 2: lat=\"50,5\""},
        {"<osm><node id='1' lat='91' lon='10'/></osm>", "no place on the globe"},
        {"<osm><node id='1' lat='nan' lon='10'/></osm>", "no place on the globe"},
        {"<osm><node id='one' lat='1' lon='1'/></osm>", "a whole number for `id`"},
        {"<osm><way id='1'></node></osm>", "the XML is damaged"},
        {"<osm>" NODES "</osm>", "no road to drive on"},
        {"<osm>" WAYS "</osm>", "1 lack nodes"},
        {"<!DOCTYPE osm [<!ENTITY a 'b'>]><osm>&a;</osm>", "entities"},
        {"<osm><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a>", "nested deeper"},
        {"PK\x03\x04", "zip"},
    };
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        expect_refusal(scratch_write("bad", CASES[row][0]), CASES[row][1]);
    }
}

Test(formats, damaged_packing_is_refused) {
    expect_refusal(made_by("gzip | head -c 100"), "truncated");
    expect_refusal(made_by("bzip2 | head -c 100"), "truncated");
    expect_refusal(made_by("gzip | head -c -8; printf 12345678"), "damaged");
    expect_refusal(made_by("echo roads | gzip"), "neither");
}

Test(formats, a_map_past_2_gib_is_refused_however_it_is_packed) {
    expect_refusal(made_by("cat; truncate -s 2049M made.txt"), "2 GiB");
    expect_refusal(made_by("echo '<osm><!--' | gzip; head -c 16M /dev/zero | tr '\\0' ' ' | gzip >part;"
                           "yes part | head -129 | xargs cat"),
                   "2 GiB");
    expect_refusal(made_by("echo '<osm><!--'; head -c 20M /dev/zero | tr '\\0' ' '"), "16 MiB");
}

static void write_blob(FILE *file, const char *type, const Pbf__Blob *blob) {
    uint8_t bytes[1024], header_bytes[64];
    Pbf__BlobHeader header = PBF__BLOB_HEADER__INIT;
    header.type = (char *)type;
    header.size = (int32_t)pbf__blob__pack(blob, bytes);
    size_t header_size = pbf__blob_header__pack(&header, header_bytes);
    fwrite(&(uint32_t){htonl((uint32_t)header_size)}, 4, 1, file);
    fwrite(header_bytes, 1, header_size, file);
    fwrite(bytes, 1, (size_t)header.size, file);
}

typedef struct {
    bool is_dense, is_packed, has_history;
    uint32_t damage; // a seed; 0 for none
    int32_t claimed_size, copies;
} PbfForm;

static size_t pack_block(PbfForm form, uint8_t *bytes) {
    static const char *const WORDS[] = {"", "highway", "primary", "oneway", "-1", "amenity", "police"};
    ProtobufCBinaryData texts[COUNT_OF(WORDS)];
    for (size_t word = 0; word < COUNT_OF(WORDS); word++) {
        texts[word] = (ProtobufCBinaryData){strlen(WORDS[word]), (uint8_t *)WORDS[word]};
    }
    Pbf__Strings strings = {PROTOBUF_C_MESSAGE_INIT(&pbf__strings__descriptor), COUNT_OF(WORDS), texts};
    Pbf__DenseNodes dense = {PROTOBUF_C_MESSAGE_INIT(&pbf__dense_nodes__descriptor),
                             .n_ids = 3,
                             .ids = (int64_t[]){1, 1, 1},
                             .n_latitudes = 3,
                             .latitudes = (int64_t[]){-500, -1, 2},
                             .n_longitudes = 3,
                             .longitudes = (int64_t[]){-70500, 2, 1},
                             .n_tags = 5,
                             .tags = (uint32_t[]){0, 0, 5, 6, 0}};
    Pbf__Node nodes[] = {
        {PROTOBUF_C_MESSAGE_INIT(&pbf__node__descriptor), .id = 1, .latitude = -500, .longitude = -70500},
        {PROTOBUF_C_MESSAGE_INIT(&pbf__node__descriptor), .id = 2, .latitude = -501, .longitude = -70498},
        {PROTOBUF_C_MESSAGE_INIT(&pbf__node__descriptor), .id = 3, .latitude = -499, .longitude = -70497,
         .n_keys = 1, .keys = &(uint32_t){5}, .n_values = 1, .values = &(uint32_t){6}}};
    Pbf__Way way = {PROTOBUF_C_MESSAGE_INIT(&pbf__way__descriptor),
                    .id = 7,
                    .n_keys = 2,
                    .keys = (uint32_t[]){1, 3},
                    .n_values = 2,
                    .values = (uint32_t[]){2, 4},
                    .n_nodes = 3,
                    .nodes = (int64_t[]){1, 1, 1}};
    Pbf__Info versions[] = {
        {PROTOBUF_C_MESSAGE_INIT(&pbf__info__descriptor), .has_version = true, .version = 1, .visible = true},
        {PROTOBUF_C_MESSAGE_INIT(&pbf__info__descriptor), .has_version = true, .version = 2,
         .visible = true}};
    Pbf__Way later = way;
    later.info = &versions[1];
    way.info = form.has_history ? &versions[0] : NULL;
    Pbf__Group group = {PROTOBUF_C_MESSAGE_INIT(&pbf__group__descriptor),
                        .n_nodes = form.is_dense ? 0 : 3,
                        .nodes = (Pbf__Node *[]){nodes, nodes + 1, nodes + 2},
                        .dense = form.is_dense ? &dense : NULL,
                        .n_ways = form.has_history ? 2 : 1,
                        .ways = (Pbf__Way *[]){&way, &later}};
    Pbf__Block block = {PROTOBUF_C_MESSAGE_INIT(&pbf__block__descriptor),
                        .strings = &strings,
                        .n_groups = 1,
                        .groups = (Pbf__Group *[]){&group},
                        .has_granularity = true,
                        .granularity = 1000000,
                        .has_latitude_offset = true,
                        .latitude_offset = -33000000000};
    return pbf__block__pack(&block, bytes);
}

static const char *pbf_file(PbfForm form, const char *path) {
    uint8_t raw[512], packed[600];
    uLongf size = pack_block(form, raw), packed_size = sizeof packed;
    raw[random_below(form.damage, 0, 0, 0, (uint32_t)size)] ^=
        form.damage ? (uint8_t)random_bits(form.damage, 1, 0, 0) : 0;
    cr_assert_eq(compress(packed, &packed_size, raw, size), Z_OK);
    Pbf__Blob blob = {PROTOBUF_C_MESSAGE_INIT(&pbf__blob__descriptor), .has_raw = true};
    FILE *file = fopen(path, "w");
    write_blob(file, "OSMHeader", &blob);
    blob = (Pbf__Blob){blob.base,
                       !form.is_packed,
                       {size, raw},
                       form.is_packed,
                       form.claimed_size ? form.claimed_size : (int32_t)size,
                       form.is_packed,
                       {packed_size, packed}};
    for (int32_t copy = 0; copy <= form.copies; copy++) {
        write_blob(file, "OSMData", &blob);
    }
    fclose(file);
    return path;
}

Test(formats, pbf_is_read_dense_or_not_and_packed_or_not) {
    const char *path = scratch_path("map");
    for (int form = 0; form < 4; form++) {
        expect_plain_city(pbf_file((PbfForm){.is_dense = form & 1, .is_packed = form & 2}, path), "PBF");
    }
    expect_plain_city(made_by("gzip <map"), "PBF in gzip");
    expect_refusal(made_by("head -c -3 map"), "truncated");
    expect_refusal(pbf_file((PbfForm){.has_history = true}, path), "a history file");
    expect_refusal(pbf_file((PbfForm){.is_packed = true, .claimed_size = 20}, path), "cannot be unpacked");
    expect_refusal(pbf_file((PbfForm){.is_packed = true, .claimed_size = 33 << 20}, path), "32 MiB");
    expect_refusal(pbf_file((PbfForm){.is_packed = true, .claimed_size = 32 << 20, .copies = 64}, path),
                   "2 GiB");
}

Test(formats, a_pbf_with_a_wrong_byte_is_imported_or_refused_and_never_crashes) {
    const char *path = scratch_path("map");
    uint32_t refused = 0;
    for (uint32_t seed = 1; seed <= 400; seed++) {
        Draft draft;
        Error error = {.code = EXIT_USAGE};
        draft_init(&draft);
        refused +=
            !osm_import_file(pbf_file((PbfForm){.is_dense = seed & 1, .damage = seed}, path), &draft, &error);
        cr_assert_eq(error.code, EXIT_USAGE);
        draft_free(&draft);
    }
    cr_assert(refused > 100 && refused < 400);
}
