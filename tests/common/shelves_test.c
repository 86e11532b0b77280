// Shelves: what a service writes, the orchestrator sees, and no part can point outside them.
#include "common/shelves.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// The test runner has a use of its own for the descriptor.
static Shelves attached_to(int descriptor) {
    Shelves shelves = {0};
    int saved = dup(SHELVES_DESCRIPTOR);
    dup2(descriptor, SHELVES_DESCRIPTOR);
    setenv("DRAGNET_SHELF", "3", 1);
    shelves_attach(&shelves);
    dup2(saved, SHELVES_DESCRIPTOR);
    return shelves;
}

static const char *seen_at(const Shelves *shelves, size_t offset, size_t size) {
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    Wire__Part part = {.shelf_offset = (uint32_t)offset, .shelf_size = (uint32_t)size};
    return shelves_view(shelves, &part, &frame) ? zmq_msg_data(&frame) : NULL;
}

Test(shelves, a_reply_stays_whole_while_the_next_is_written) {
    Shelves orchestrator = {0};
    shelves_create(&orchestrator);
    Shelves service = attached_to(orchestrator.descriptor);
    char *first = memcpy(shelves_take(&service, 6), "first", 6);
    shelves_turn(&service);
    char *second = memcpy(shelves_take(&service, 7), "second", 7);
    cr_assert_str_eq(seen_at(&orchestrator, (size_t)(first - service.memory), 6), "first");
    cr_assert_str_eq(seen_at(&orchestrator, (size_t)(second - service.memory), 7), "second");
    cr_assert_null(shelves_take(&service, SHELF_SIDE_BYTES));
    cr_assert_neq(ftruncate(orchestrator.descriptor, 0), 0, "the memory cannot be taken away");
}

Test(shelves, a_part_beyond_them_or_out_of_line_is_refused) {
    Shelves shelves = {0};
    cr_assert_null(seen_at(&shelves, 0, 8));
    shelves_create(&shelves);
    cr_assert_not_null(seen_at(&shelves, 0, 8));
    cr_assert_null(seen_at(&shelves, 2, 8));
    cr_assert_null(seen_at(&shelves, 64, UINT32_MAX));
    cr_assert_null(seen_at(&shelves, (size_t)SHELF_COUNT * 2 * SHELF_SIDE_BYTES, 4));
}

Test(shelves, there_are_none_under_a_file_limit_or_from_a_strange_descriptor) {
    cr_assert_null(attached_to(open("/dev/zero", O_RDWR)).memory);
    Shelves shelves = {0};
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20});
    shelves_create(&shelves);
    cr_assert_null(shelves.memory);
}
