// What a service writes, the orchestrator sees, and no part can point outside the shared memory.
#include "common/public/bodies.h"
#include "common/wire/bundle.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// The test runner has a use of its own for the descriptor.
static SharedMemory attached_to(int descriptor) {
    SharedMemory shared_memory = {0};
    int saved = dup(SHARED_MEMORY_DESCRIPTOR);
    dup2(descriptor, SHARED_MEMORY_DESCRIPTOR);
    setenv("DRAGNET_SHARED_AREA", "3", 1);
    shared_memory_attach(&shared_memory);
    dup2(saved, SHARED_MEMORY_DESCRIPTOR);
    return shared_memory;
}

static const char *seen_at(const SharedMemory *shared_memory, size_t offset, size_t size) {
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    Wire__Part part = {.shared_offset = (uint32_t)offset, .shared_size = (uint32_t)size};
    return shared_memory_view(shared_memory, &part, &frame) ? zmq_msg_data(&frame) : NULL;
}

Test(shared_memory, a_reply_stays_whole_while_the_next_is_written) {
    SharedMemory orchestrator = {0};
    shared_memory_create(&orchestrator);
    SharedMemory service = attached_to(orchestrator.descriptor);
    char *first = memcpy(shared_memory_take(&service, 6), "first", 6);
    shared_memory_turn(&service);
    char *second = memcpy(shared_memory_take(&service, 7), "second", 7);
    cr_assert_str_eq(seen_at(&orchestrator, (size_t)(first - service.memory), 6), "first");
    cr_assert_str_eq(seen_at(&orchestrator, (size_t)(second - service.memory), 7), "second");
    cr_assert_null(shared_memory_take(&service, SHARED_HALF_BYTES));
    cr_assert_neq(ftruncate(orchestrator.descriptor, 0), 0, "the memory cannot be taken away");
}

Test(shared_memory, a_part_beyond_them_or_out_of_line_is_refused) {
    SharedMemory shared_memory = {0};
    cr_assert_null(seen_at(&shared_memory, 0, 8));
    shared_memory_create(&shared_memory);
    cr_assert_not_null(seen_at(&shared_memory, 0, 8));
    cr_assert_null(seen_at(&shared_memory, 2, 8));
    cr_assert_null(seen_at(&shared_memory, 64, UINT32_MAX));
    cr_assert_null(seen_at(&shared_memory, (size_t)SHARED_AREA_COUNT * 2 * SHARED_HALF_BYTES, 4));
}

Test(shared_memory, a_snapshot_comes_whole_and_leaves_the_last_reply_alone) {
    SharedMemory orchestrator = {0};
    shared_memory_create(&orchestrator);
    SharedMemory service = attached_to(orchestrator.descriptor);
    const char *reply = memcpy(shared_memory_take(&service, 6), "reply", 6);
    const TableSlot slot = {"bodies", bodies_schema, 0};
    Bodies bodies;
    tables_init(&bodies, &slot, 1);
    for (Id id = 1; id <= 100; id++) {
        bodies_add(&bodies, (BodiesRow){.id = id, .health = 7});
    }
    shared_memory_prepare(&service, 2 * (size_t)SHARED_HALF_BYTES);
    Bundle *snapshot = bundle_sharing(&bodies, &slot, 1, service);
    Wire__Table *table = snapshot->tables[0], sent = *table;
    cr_assert_eq(table->block.len, 0, "the block is not sent");

    Error error;
    cr_assert_not(shared_memory_view_snapshot(&(SharedMemory){0}, snapshot));
    table->shared_size = UINT32_MAX;
    cr_assert_not(shared_memory_view_snapshot(&orchestrator, snapshot));
    *table = sent;
    cr_assert(shared_memory_view_snapshot(&orchestrator, snapshot) && bundle_check(snapshot, &error));
    cr_assert_eq(block_hash(table->block.data, table->block.len, table->rows), table_hash(&bodies.table));
    cr_assert_str_eq(reply, "reply");
    *table = sent;
    bundle_free(snapshot);
    table_free(&bodies.table);
}

Test(shared_memory, there_are_none_under_a_file_limit_or_from_a_strange_descriptor) {
    cr_assert_null(attached_to(open("/dev/zero", O_RDWR)).memory);
    SharedMemory shared_memory = {0};
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20});
    shared_memory_create(&shared_memory);
    cr_assert_null(shared_memory.memory);
}
