// The frames' codec, on seeded random frames.
#include "orchestrator/store/codec.h"

#include "common/random.h"
#include "orchestrator/store/by_name.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(codec, .timeout = 600);

static Setup setup;
static Frame written, decoded;
static Codec encoder, decoder;
static uint32_t draws;

static float between(float low, float high) {
    return low + (high - low) * random_share(1, 0, 0, draws++);
}

static void open_frames(void) {
    setup_init(&setup);
    table_resize(&setup.world.table, 1);
    setup.world.tick_rate[0] = 30;
    frame_init(&written, NULL, &setup, 1);
    frame_init(&decoded, NULL, &setup, 1);
    written.present = TABLE_BIT(BODIES) | TABLE_BIT(SUSPECTS) | TABLE_BIT(SIGHTINGS);
}

// Bodies come and go anywhere in the table, and every tenth frame is empty.
static void make_frame(uint32_t number) {
    written.tick += 1 + number % 7;
    written.bodies.count = written.suspects.count = written.sightings.count = 0;
    for (uint32_t slot = 0; slot < 50 && number % 10 != 9; slot++) {
        if (between(0, 1) < 0.8F) {
            bodies_add(&written.bodies, (BodiesRow){.id = car_id(ROLE_NPC, slot, number / 4),
                                                    .x = between(-32000, 32000),
                                                    .y = between(-1, 1),
                                                    .heading_x = between(-1, 1),
                                                    .vx = between(-80, 80),
                                                    .vy = between(-80, 80),
                                                    .link = draws * 2654435761U,
                                                    .layer = (int8_t)between(-3, 3),
                                                    .health = (uint8_t)draws});
        }
        if (between(0, 1) < 0.1F) {
            suspects_add(&written.suspects, (SuspectsRow){.id = slot, .heat = between(0, 1000)});
            sightings_add(&written.sightings, (SightingsRow){.officer = draws});
        }
    }
}

static void expect_same_bodies(void) {
    cr_assert_eq(decoded.bodies.count, written.bodies.count);
    bool same = true;
    for (uint32_t row = 0; row < written.bodies.count; row++) {
        BodiesRow a = bodies_get(&written.bodies, row), b = bodies_get(&decoded.bodies, row);
        same &= a.id == b.id && a.link == b.link && a.layer == b.layer && a.health == b.health &&
                fabsf(a.x - b.x) < 0.01F && fabsf(a.y - b.y) < 0.0051F && fabsf(a.vx - b.vx) < 0.0051F &&
                fabsf(a.heading_x - b.heading_x) < 0.0002F;
    }
    cr_assert(same, "tick %u", written.tick);
}

Test(codec, positions_come_back_to_a_centimetre_and_the_rest_exactly, .init = open_frames) {
    for (uint32_t number = 0; number < 300; number++) {
        make_frame(number);
        if (number % 33 == 0) {
            codec_restart(&encoder);
            codec_restart(&decoder);
        }
        codec_encode(&encoder, &written);
        cr_assert(codec_decode(&decoder, encoder.bytes, encoder.size, &decoded));
        cr_assert_eq(decoded.present, written.present);
        expect_same_bodies();
        cr_assert_eq(table_hash(&decoded.suspects.table), table_hash(&written.suspects.table));
        cr_assert_eq(table_hash(&decoded.sightings.table), table_hash(&written.sightings.table));
    }
}

Test(codec, a_cut_frame_is_refused_and_a_spoilt_one_does_no_harm, .init = open_frames) {
    make_frame(0);
    codec_encode(&encoder, &written);
    size_t accepted_cuts = 0, most_rows = 0;
    for (size_t place = 0; place < encoder.size; place++) {
        codec_restart(&decoder);
        accepted_cuts += codec_decode(&decoder, encoder.bytes, place, &decoded);
        encoder.bytes[place] ^= 0x81;
        codec_decode(&decoder, encoder.bytes, encoder.size, &decoded);
        encoder.bytes[place] ^= 0x81;
        most_rows = decoded.bodies.count > most_rows ? decoded.bodies.count : most_rows;
    }
    cr_expect_eq(accepted_cuts, 0);
    cr_expect_leq(most_rows, encoder.size);
}

// Renames something in the key frame's layout, as if another release had written it.
static void rename_stored(const char *name, const char *other) {
    char *place = memmem(encoder.bytes, encoder.size, name, strlen(name));
    cr_assert(place && strlen(other) == strlen(name));
    memcpy(place, other, strlen(name));
}

Test(codec, tables_and_columns_are_found_by_name, .init = open_frames) {
    make_frame(0);
    written.suspects.count = 0;
    suspects_add(&written.suspects,
                 (SuspectsRow){.id = 1, .heat = 150, .known_x = 3, .known_y = 4, .stars = 2});
    codec_encode(&encoder, &written);
    cr_assert(codec_decode(&decoder, encoder.bytes, encoder.size, &decoded));
    rename_stored(" heat ", " fame ");
    rename_stored("known_x known_y", "known_y known_x");
    rename_stored("police.sightings", "police.roadblock");
    cr_assert(codec_decode(&decoder, encoder.bytes, encoder.size, &decoded));
    cr_expect_eq(decoded.present, TABLE_BIT(BODIES) | TABLE_BIT(SUSPECTS));
    SuspectsRow suspect = suspects_get(&decoded.suspects, 0);
    cr_expect(suspect.heat == 0 && suspect.known_x == 4 && suspect.known_y == 3 && suspect.stars == 2);
    expect_same_bodies();
}

#define OLDER_COLUMNS(X) \
    X(u32, officer)      \
    X(f32, gone)
DECLARE_TABLE(Older, older, OLDER_COLUMNS);

Test(codec, a_stored_bundle_may_lack_tables_and_columns, .init = open_frames) {
    Older older;
    table_init(&older.table, older_schema());
    older_add(&older, (OlderRow){.officer = 7, .gone = 1});
    Bundle *bundle = bundle_of(&older, &(TableSlot){"sightings", older_schema, 0}, 1);
    const TableSlot slots[] = {PUBLIC_SPECS[PUBLIC_BODIES].slot, PUBLIC_SPECS[PUBLIC_SIGHTINGS].slot};
    make_frame(0);
    sightings_insert(&written.sightings, 0, (SightingsRow){.player = 9});
    Error error;
    cr_assert(fill_by_name(bundle, &written, slots, 2, &error));
    cr_expect(written.bodies.count == 0 && written.sightings.count == 1);
    cr_expect(written.sightings.officer[0] == 7 && written.sightings.player[0] == 0);
    bundle_free(bundle);
    table_free(&older.table);
}
