// Finds a cell's place on each axis.
#include "orchestrator/studies/experiments/axes.h"

#include "orchestrator/json.h"
#include "orchestrator/studies/batches/design.h"

static const json_t *values_of(const json_t *axes, size_t axis) {
    return json_object_get(json_array_get(axes, axis), "values");
}

uint32_t axes_cells(const json_t *axes) {
    size_t cells = 1;
    for (size_t axis = 0; axis < json_array_size(axes) && cells <= MOST_ARMS; axis++) {
        cells *= json_array_size(values_of(axes, axis));
    }
    return cells > MOST_ARMS ? MOST_ARMS + 1 : (uint32_t)cells;
}

json_t *axes_value(const json_t *axes, uint32_t cell, size_t axis) {
    for (size_t later = axis + 1; later < json_array_size(axes); later++) {
        cell /= json_array_size(values_of(axes, later));
    }
    return json_array_get(values_of(axes, axis), cell % json_array_size(values_of(axes, axis)));
}

json_t *axes_settings(const json_t *axes, uint32_t cell) {
    json_t *settings = json_object();
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        json_object_set(settings, text_in(json_array_get(axes, axis), "key"), axes_value(axes, cell, axis));
    }
    return settings;
}

static bool axis_is_condition(const json_t *axes, size_t axis) {
    return flag_in(json_array_get(axes, axis), "condition");
}

bool axes_same_choice(const json_t *axes, uint32_t one, uint32_t other) {
    bool same = true;
    for (size_t axis = 0; same && axis < json_array_size(axes); axis++) {
        same = axis_is_condition(axes, axis) || axes_value(axes, one, axis) == axes_value(axes, other, axis);
    }
    return same;
}

json_t *axes_label(const json_t *axes, uint32_t cell, AxisKinds kinds) {
    json_t *label = json_string("");
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        const char *value = json_string_value(axes_value(axes, cell, axis));
        if (kinds & (axis_is_condition(axes, axis) ? AXES_CONDITIONS : AXES_CHOSEN)) {
            json_t *longer =
                json_sprintf("%s%s%s=%s", json_string_value(label), json_string_length(label) ? ", " : "",
                             text_in(json_array_get(axes, axis), "key"), value ? value : "");
            json_decref(label);
            label = longer;
        }
    }
    return label;
}
