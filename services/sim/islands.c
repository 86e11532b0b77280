// Who is in an island depends only on the bodies near it, so a crash changes nothing far away.
#include "services/sim/islands.h"

#include "services/sim/scratch.h"

#include <stdlib.h>

// A pair's key is three rows: its island's lowest, then its own two. A row twice is the body and the walls.
enum { ROW_BITS = 21, ROW_MASK = (1 << ROW_BITS) - 1 };
_Static_assert(2 * MAX_BODIES <= ROW_MASK, "a row fits its part of a key");

// A blow is passed on to the next body at this share, for as long as it may carry one this far, in metres.
#define SHOVE_PASSED_ON 0.6F
#define LEAST_SHOVE 0.15F

static uint64_t pair_of(uint32_t one, uint32_t other) {
    return one < other ? (uint64_t)one << ROW_BITS | other : (uint64_t)other << ROW_BITS | one;
}

static uint32_t enrol(SimWorld *world, uint32_t row) {
    Islands *islands = &world->shop->islands;
    uint32_t *member = &world->shop->steps.member[row];
    if (*member == 0) {
        islands->members = memory_reserve(islands->members, &islands->member_capacity,
                                          islands->member_count + 1, sizeof(Member));
        islands->members[islands->member_count] = (Member){row, (uint32_t)islands->member_count, -1, false};
        *member = (uint32_t)++islands->member_count;
        key_list_add(&islands->pairs, pair_of(row, row));
    }
    return *member - 1;
}

static uint32_t root_of(Member *members, uint32_t member) {
    while (members[member].parent != member) {
        member = members[member].parent = members[members[member].parent].parent;
    }
    return member;
}

static void join(SimWorld *world, uint32_t one, uint32_t other) {
    Islands *islands = &world->shop->islands;
    uint32_t a = enrol(world, one), b = enrol(world, other);
    Member *members = islands->members;
    a = root_of(members, a);
    b = root_of(members, b);
    members[a].parent = members[b].parent = members[a].row < members[b].row ? a : b;
    key_list_add(&islands->pairs, pair_of(one, other));
}

static void shove(SimWorld *world, uint32_t row, float distance) {
    Islands *islands = &world->shop->islands;
    uint32_t member = enrol(world, row);
    if (distance > islands->members[member].shove) {
        islands->members[member].shove = distance;
        key_list_add(&islands->unspread, member);
    }
}

static void note_meeting(SimWorld *world, uint32_t one, uint32_t other) {
    const Bodies *bodies = &world->bodies;
    Vec2 relative =
        vec_sub(body_velocity(bodies, one), one == other ? vec(0, 0) : body_velocity(bodies, other));
    float distance = vec_length(relative) * world->shop->step + LEAST_SHOVE / 2;
    shove(world, one, distance);
    shove(world, other, distance);
    join(world, one, other);
    world->shop->islands.members[world->shop->steps.member[one] - 1].meets_wall |= one == other;
}

// Brings in all that the member may be knocked into.
static void spread(SimWorld *world, Member member) {
    if (!world_is_solid(world, member.row)) {
        return;
    }
    Box reach = swept_box(world, member.row);
    reach.half_length += member.shove;
    reach.half_width += member.shove;
    const KeyList *near = neighbours_in(world, reach);
    for (size_t index = 0; index < near->count; index++) {
        uint32_t other = (uint32_t)near->items[index];
        if (other == member.row || !neighbours_can_collide(world, member.row, other)) {
            continue;
        }
        join(world, member.row, other);
        if (member.shove > LEAST_SHOVE && body_is_car(&world->bodies, member.row)) {
            shove(world, other, member.shove * SHOVE_PASSED_ON);
        }
    }
}

static void gather(SimWorld *world) {
    SimScratch *shop = world->shop;
    Islands *islands = &shop->islands;
    islands->member_count = islands->pairs.count = islands->unspread.count = 0;
    for (uint32_t thread = 0; thread < shop->threads; thread++) {
        const KeyList *meetings = &shop->findings[thread].meetings;
        for (size_t index = 0; index < meetings->count; index++) {
            note_meeting(world, (uint32_t)(meetings->items[index] >> 32), (uint32_t)meetings->items[index]);
        }
    }
    for (size_t index = 0; index < islands->unspread.count; index++) {
        spread(world, islands->members[islands->unspread.items[index]]);
    }
    for (size_t index = 0; index < islands->pairs.count; index++) {
        uint64_t *pair = &islands->pairs.items[index];
        uint32_t root = root_of(islands->members, shop->steps.member[*pair & ROW_MASK] - 1);
        *pair |= (uint64_t)islands->members[root].row << 2 * ROW_BITS;
    }
    key_list_sort(&islands->pairs);
}

void islands_resolve(SimWorld *world) {
    Islands *islands = &world->shop->islands;
    uint32_t *member_of = world->shop->steps.member;
    gather(world);
    const uint64_t *pairs = islands->pairs.items;
    size_t count = islands->touch_count = islands->pairs.count, first = 0;
    islands->touches = memory_reserve(islands->touches, &islands->touch_capacity, count, sizeof(Touch));
    for (size_t index = 0; index < count; index++) {
        uint32_t one = pairs[index] >> ROW_BITS & ROW_MASK, other = pairs[index] & ROW_MASK;
        islands->touches[index] =
            (Touch){.one = one,
                    .other = other,
                    .expected = one == other && islands->members[member_of[one] - 1].meets_wall};
        if (index + 1 == count || pairs[index + 1] >> 2 * ROW_BITS != pairs[index] >> 2 * ROW_BITS) {
            impacts_solve(world, &islands->solver, islands->touches + first, index + 1 - first);
            first = index + 1;
        }
    }
    for (size_t member = 0; member < islands->member_count; member++) {
        member_of[islands->members[member].row] = 0;
    }
}

void islands_free(Islands *islands) {
    free(islands->members);
    free(islands->pairs.items);
    free(islands->unspread.items);
    free(islands->touches);
    impacts_free(&islands->solver);
}
