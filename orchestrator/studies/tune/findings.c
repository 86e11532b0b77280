// Finds each conflict as the pair of checks that lie furthest apart, or else by leaving out one check at a
// time, for as long as the rest still cannot be met.
#include "orchestrator/studies/tune/findings.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/tune/minimum.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOINT_CONFLICTS = 8, MOST_PAIRED = 32, CURVE_POINTS = 13 };
#define SOME_ROOM 0.01

typedef struct {
    const TuneSearch *search;
    bool *members; // by aim
} AimSet;

// What is missed by less than the surface's error is no conflict.
static double room_at(const Aim *aim, const TunePoint *point) {
    return aim_room(aim, point) + aim->surface.error;
}

static double shortfall(const void *context, const TunePoint *point) {
    const AimSet *set = context;
    double squares = 0;
    for (size_t index = 0; index < set->search->aim_count; index++) {
        squares +=
            set->members[index] ? pow(fmin(0, room_at(&set->search->aims[index], point) - SOME_ROOM), 2) : 0;
    }
    return squares;
}

static bool can_be_met(const AimSet *set, TunePoint *nearest) {
    const TuneSearch *search = set->search;
    Landscape landscape = {.cost = shortfall, .context = set, .settings = search->varied->count};
    for (size_t index = 0; index < landscape.settings; index++) {
        landscape.region.high.at[index] = 1;
    }
    *nearest = minimum_of(&landscape, search->centre);
    bool is_met = true;
    for (size_t index = 0; index < search->aim_count; index++) {
        is_met = is_met && !(set->members[index] && room_at(&search->aims[index], nearest) < 0);
    }
    return is_met;
}

// Also takes its members out of `rest`.
static void add_conflict(json_t *conflicts, const AimSet *set, double nearest, AimSet *rest) {
    json_t *checks = json_array();
    for (size_t index = 0; index < set->search->aim_count; index++) {
        const Aim *aim = &set->search->aims[index];
        if (set->members[index]) {
            json_array_append_new(checks, json_pack("{sI so}", "case", (json_int_t)aim->case_number, "expect",
                                                    text_json(aim->check->text)));
            rest->members[index] = false;
        }
    }
    json_array_append_new(conflicts, json_pack("{so so}", "checks", checks, "nearest", number_json(nearest)));
}

// `set` is empty before and after.
static void add_those_out_of_reach(json_t *conflicts, AimSet *set, AimSet *rest) {
    for (size_t index = 0; index < set->search->aim_count; index++) {
        const Aim *aim = &set->search->aims[index];
        TunePoint nearest;
        set->members[index] = true;
        rest->members[index] = !aim->surface.is_flat;
        if (aim->surface.is_flat && aim->check->verdict == CHECK_FAIL) {
            add_conflict(conflicts, set, aim->check->estimate.value, rest);
        } else if (!aim->surface.is_flat && !can_be_met(set, &nearest)) {
            rest->members[index] = false;
            if (aim->check->verdict != CHECK_PASS) {
                add_conflict(conflicts, set, surface_value(&aim->surface, &nearest), rest);
            }
        }
        set->members[index] = false;
    }
}

// False, with the set as it was, if any two of its members can be met.
static bool keep_worst_pair(AimSet *set) {
    size_t members[MOST_PAIRED], count = 0, pair[2] = {0};
    for (size_t index = 0; index < set->search->aim_count && count < MOST_PAIRED; index++) {
        members[count] = index;
        count += set->members[index];
    }
    AimSet two = {set->search, memory_zeroed(set->search->aim_count, sizeof(bool))};
    double worst = 0;
    for (size_t one = 0; one < count; one++) {
        for (size_t other = 0; other < one; other++) {
            TunePoint nearest;
            two.members[members[one]] = two.members[members[other]] = true;
            if (!can_be_met(&two, &nearest) && shortfall(&two, &nearest) > worst) {
                worst = shortfall(&two, &nearest);
                pair[0] = members[one];
                pair[1] = members[other];
            }
            two.members[members[one]] = two.members[members[other]] = false;
        }
    }
    for (size_t index = 0; worst > 0 && index < set->search->aim_count; index++) {
        set->members[index] = index == pair[0] || index == pair[1];
    }
    free(two.members);
    return worst > 0;
}

// Only the checks that lack room at the nearest point can be what keeps it there.
static void find_least_set(AimSet *set, const AimSet *rest, TunePoint nearest) {
    const TuneSearch *search = set->search;
    for (size_t index = 0; index < search->aim_count; index++) {
        set->members[index] = rest->members[index] && room_at(&search->aims[index], &nearest) < SOME_ROOM;
    }
    if (can_be_met(set, &nearest)) {
        memcpy(set->members, rest->members, search->aim_count * sizeof(bool));
    }
    if (keep_worst_pair(set)) {
        return;
    }
    for (size_t index = 0; index < search->aim_count; index++) {
        if (set->members[index]) {
            set->members[index] = false;
            set->members[index] = can_be_met(set, &nearest);
        }
    }
}

json_t *findings_conflicts(const TuneSearch *search) {
    json_t *conflicts = json_array();
    AimSet set = {search, memory_zeroed(search->aim_count, sizeof(bool))},
           rest = {search, memory_zeroed(search->aim_count, sizeof(bool))};
    add_those_out_of_reach(conflicts, &set, &rest);
    TunePoint nearest;
    for (int found = 0; found < MOST_JOINT_CONFLICTS && !can_be_met(&rest, &nearest); found++) {
        find_least_set(&set, &rest, nearest);
        add_conflict(conflicts, &set, NAN, &rest);
    }
    free(set.members);
    free(rest.members);
    return conflicts;
}

static json_t *effect_json(const TuneSearch *search, const Aim *aim) {
    json_t *settings = json_object();
    for (size_t index = 0; index < search->varied->count; index++) {
        json_t *values = json_array();
        TunePoint point = search->centre;
        for (int step = 0; step < CURVE_POINTS; step++) {
            point.at[index] = step / (CURVE_POINTS - 1.0);
            json_array_append_new(values, rounded_json(surface_value(&aim->surface, &point), 1e4));
        }
        json_object_set_new(settings, search->varied->items[index].name,
                            json_pack("{sb so}", "matters", aim->surface.matters[index], "values", values));
    }
    const SuiteCheck *check = aim->check;
    return json_pack("{sI so s[] so}", "case", (json_int_t)aim->case_number, "metric",
                     check->is_for_each_run ? json_sprintf("runs that break %s", check->metric)
                                            : text_json(check->metric),
                     "bounds", "settings", settings);
}

static json_t *same_effect(const json_t *effects, const Aim *aim) {
    for (size_t index = 0; !aim->check->is_for_each_run && index < json_array_size(effects); index++) {
        json_t *effect = json_array_get(effects, index);
        if (number_in(effect, "case") == (double)aim->case_number &&
            strcmp(text_in(effect, "metric"), aim->check->metric) == 0) {
            return effect;
        }
    }
    return NULL;
}

json_t *findings_effects(const TuneSearch *search) {
    json_t *effects = json_array();
    for (const Aim *aim = search->aims; aim < search->aims + search->aim_count; aim++) {
        if (search->round == 0 || aim->count == 0) {
            continue;
        }
        json_t *effect = same_effect(effects, aim);
        if (!effect) {
            effect = effect_json(search, aim);
            json_array_append_new(effects, effect);
        }
        json_array_append_new(json_object_get(effect, "bounds"), number_json(aim->check->wanted.bound));
    }
    return effects;
}
