// Refuses settings that are each in range but make no sense together, such as a least over its greatest.
#include "common/car_model.h"
#include "common/memory.h"
#include "orchestrator/inputs/scenario/parts.h"
#include "services/police/settings.h"

// They go by name, and so hold for a swapped service that declares both.
#define POLICE_PAIR(low, high) {"police." #low, "police." #high},
#define SIM_PAIR(low, high) {"sim." #low, "sim." #high},
static const struct {
    const char *low, *high;
} PAIRS[] = {POLICE_SETTING_ORDER(POLICE_PAIR) CAR_MODEL_SETTING_ORDER(SIM_PAIR)};

static bool refuse(const Setting *blamed, const Node *place, const Setting *other, const Node *other_place,
                   Error *error) {
    node_error(place, blamed->name, error, "%.9g may not be %s %s, which is %.9g", blamed->value,
               blamed->value > other->value ? "over" : "under", other->name, other->value);
    if (other_place) {
        Place where = node_place(other_place);
        error_append(error, " (%s)", where.text);
    } else {
        error_append(error, ": set that too");
    }
    return false;
}

bool check_setting_order(const Settings *settings, const Givens *givens, Error *error) {
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        const Setting *low = settings_find(settings, PAIRS[i].low),
                      *high = settings_find(settings, PAIRS[i].high);
        if (!low || !high || low->value <= high->value) {
            continue;
        }
        Given of_low = givens->items[low - settings->items], of_high = givens->items[high - settings->items];
        // A pair that a stored run brought along stays as it was.
        if (of_low.turn > of_high.turn) {
            return refuse(low, of_low.place, high, of_high.place, error);
        }
        if (of_high.place) {
            return refuse(high, of_high.place, low, of_low.place, error);
        }
    }
    return true;
}
