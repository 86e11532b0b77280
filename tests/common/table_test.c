// Tables: their rows, wire form and hash.
#include "common/memory.h"
#include "common/random.h"
#include "common/wire/bundle.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

TestSuite(table, .timeout = 300);

#define SAMPLE_COLUMNS(X) \
    X(u32, id)            \
    X(u8, small)          \
    X(f32, value)         \
    X(u16, middle)
DECLARE_TABLE(Samples, samples, SAMPLE_COLUMNS);

static const TableSlot SLOT = {"samples", samples_schema, 0};

static Samples samples_of(uint32_t count) {
    Samples samples;
    table_init(&samples.table, samples_schema());
    for (uint32_t row = 0; row < count; row++) {
        samples_add(&samples,
                    (SamplesRow){10 * (row + 1), (u8)row, random_share(1, 0, row, 0), (u16)(3 * row)});
    }
    return samples;
}

Test(table, a_block_is_the_columns_padded_to_four_bytes) {
    Samples samples = samples_of(0);
    samples_add(&samples, (SamplesRow){0x01020304, 5, 1.0F, 0x0607});
    uint8_t block[16];
    memset(block, 0xAA, sizeof block);
    cr_assert_eq(table_block_size(samples.schema, 1), sizeof block);
    table_pack(&samples.table, block);
    cr_assert_arr_eq(block, ((uint8_t[]){4, 3, 2, 1, 5, 0, 0, 0, 0, 0, 0x80, 0x3F, 7, 6, 0, 0}),
                     sizeof block);
    table_free(&samples.table);
}

static size_t append_column(uint8_t *block, size_t size, const void *cells, size_t bytes) {
    if (bytes) {
        memcpy(block + size, cells, bytes);
    }
    return (size + bytes + 3) / 4 * 4;
}

// The rows that are removed stay in the table's memory, where packing must not pick them up.
static void expect_the_specified_block(uint32_t count, uint32_t removed) {
    Samples samples = samples_of(count + removed);
    table_resize(&samples.table, count);
    uint8_t *expected = memory_zeroed(count + 1, 16);
    size_t size = append_column(expected, 0, samples.id, count * sizeof(u32));
    size = append_column(expected, size, samples.small, count);
    size = append_column(expected, size, samples.value, count * sizeof(f32));
    size = append_column(expected, size, samples.middle, count * sizeof(u16));
    cr_assert_eq(table_block_size(samples.schema, count), size, "%u rows", count);

    uint8_t *block = memset(memory_zeroed(size + 1, 1), 0xAA, size + 1);
    table_pack(&samples.table, block);
    cr_assert(memcmp(block, expected, size) == 0 && block[size] == 0xAA, "%u rows", count);
    uint64_t hash = XXH3_64bits_withSeed(expected, size, count);
    cr_assert(table_hash(&samples.table) == hash && block_hash(block, size, count) == hash, "%u rows", count);
    free(block);
    free(expected);
    table_free(&samples.table);
}

Test(table, block_and_hash_are_as_the_protocol_says_at_every_size) {
    const uint32_t counts[] = {0, 1, 2, 3, 4, 5, 7, 8, 9, 17, 255, 256, 257, 384, 1489, 1490, 1491, 20001};
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        expect_the_specified_block(counts[index], 0);
        expect_the_specified_block(counts[index], 3);
    }
}

Test(table, rows_that_were_removed_leave_no_trace_in_the_hash) {
    Samples shrunk = samples_of(40), fresh = samples_of(5);
    cr_assert_neq(table_hash(&shrunk.table), table_hash(&fresh.table));
    table_resize(&shrunk.table, 5);
    cr_assert_eq(table_hash(&shrunk.table), table_hash(&fresh.table));
    table_resize(&shrunk.table, 6);
    cr_assert_eq(shrunk.id[5], 0);
    table_free(&shrunk.table);
    table_free(&fresh.table);
}

Test(table, inserting_removing_and_dropping_keep_the_order) {
    Samples samples = samples_of(5);
    samples_insert(&samples, table_lower_bound(&samples.table, 25), (SamplesRow){.id = 25, .middle = 9});
    table_remove(&samples.table, 0);
    table_drop(&samples.table, (bool[]){true, false, true, true, false});
    cr_assert_eq(samples.count, 2);
    cr_assert(samples.id[0] == 25 && samples.middle[0] == 9 && samples.id[1] == 50 &&
              samples.middle[1] == 12);
    table_free(&samples.table);
}

Test(table, spreading_leaves_room_wherever_it_is_asked_to) {
    enum { ROWS = 7 };
    for (uint32_t bits = 0; bits < 1U << ROWS; bits++) {
        bool added[ROWS];
        for (uint32_t row = 0; row < ROWS; row++) {
            added[row] = bits >> row & 1;
        }
        Samples samples = samples_of(ROWS - (uint32_t)__builtin_popcount(bits));
        table_spread(&samples.table, added, ROWS);
        cr_assert_eq(samples.count, ROWS);
        for (uint32_t row = 0, old = 0; row < ROWS; row++) {
            cr_assert(added[row] || samples.id[row] == 10 * ++old, "row %u of %#x", row, bits);
        }
        table_free(&samples.table);
    }
}

Test(table, every_id_is_found_and_no_other) {
    for (uint32_t count = 0; count < 12; count++) {
        Samples samples = samples_of(count);
        for (uint32_t id = 0; id < 130; id += 5) {
            cr_assert_eq(table_find(&samples.table, id),
                         id && id % 10 == 0 && id / 10 <= count ? id / 10 - 1 : NO_ROW);
        }
        table_free(&samples.table);
    }
}

Test(table, a_bundle_comes_back_whole_and_a_cut_one_does_not) {
    Samples samples = samples_of(33), back = samples_of(2);
    Bundle *bundle = bundle_of(&samples, &SLOT, 1);
    size_t size = 0;
    uint8_t *bytes = bundle_encode(bundle, &size);
    Error error;
    Bundle *decoded = bundle_decode(bytes, size, &error);
    cr_assert(decoded && bundle_fill(decoded, &back, &SLOT, 1, &error));
    cr_assert_eq(table_hash(&back.table), table_hash(&samples.table));
    cr_assert_null(bundle_decode(bytes, size - 1, &error));
    decoded->tables[0]->rows++;
    cr_assert_not(bundle_check(decoded, &error));
    bundle_free(decoded);
    bundle_free(bundle);
    free(bytes);
    table_free(&samples.table);
    table_free(&back.table);
}
