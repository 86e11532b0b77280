// Refuses settings that are each in range but make no sense together, such as a least over its greatest.
#include "common/car_model.h"
#include "common/memory.h"
#include "orchestrator/inputs/scenario/assigner.h"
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

static bool check_pair(Assigner *assigner, const Setting *low, const Setting *high) {
    if (!low || !high || low->value <= high->value) {
        return true;
    }
    Given of_low = *assigner_given(assigner, low), of_high = *assigner_given(assigner, high);
    if (of_low.turn > of_high.turn) {
        return refuse(low, of_low.place, high, of_high.place, assigner->error);
    }
    // A pair that a stored run brought along stays as it was.
    return !of_high.place || refuse(high, of_high.place, low, of_low.place, assigner->error);
}

bool check_setting_order(Assigner *assigner) {
    const Settings *settings = assigner->settings;
    bool ok = true;
    for (uint32_t stars = 1, top = ladder_from(settings).top; ok && stars < top; stars++) {
        ok = check_pair(assigner, ladder_setting(settings, stars, LADDER_heat),
                        ladder_setting(settings, stars + 1, LADDER_heat));
    }
    for (size_t i = 0; ok && i < COUNT_OF(PAIRS); i++) {
        ok = check_pair(assigner, settings_find(settings, PAIRS[i].low),
                        settings_find(settings, PAIRS[i].high));
    }
    return ok;
}
