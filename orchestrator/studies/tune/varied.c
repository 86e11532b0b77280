// Reads --vary, and turns places in a range into values that a person would write.
#include "orchestrator/studies/tune/varied.h"

#include "common/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FEWEST_STEPS 200.0

static Setting *find_setting(const Settings *settings, const char *name) {
    for (size_t index = 0; index < settings->count; index++) {
        if (strcasecmp(settings->items[index].name, name) == 0) {
            return &settings->items[index];
        }
    }
    return NULL;
}

// Reads an end as --set would, with the same messages, but apart from the settings that it must stay in order
// with: those may move too.
static bool read_end(const Settings *all, const char *name, const char *text, double *value, Error *error) {
    const Setting *setting = find_setting(all, name);
    Settings alone = {0};
    settings_add_all(&alone, setting ? &(Settings){(Setting *)setting, 1, 1} : all);
    char *assignment = memory_format("%s=%s", name, text);
    bool ok = settings_assign(&alone, (const char *[]){assignment}, 1, "--vary", error) &&
              (setting || fail(error, EXIT_USAGE, "--vary: '%s' is not the full name of a setting", name));
    *value = ok ? alone.items[0].value : NAN;
    free(assignment);
    settings_free(&alone);
    return ok;
}

static bool read_range(Varied *varied, const char *text, const Settings *settings, Error *error) {
    char *name = memory_text(text), *equals = strchr(name, '='), *dots = equals ? strstr(equals, "..") : NULL;
    bool ok = (dots && equals > name && dots > equals + 1 && dots[2] && dots[2] != '.') ||
              fail(error, EXIT_USAGE, "--vary %s: expected KEY=LOW..HIGH, such as police.sight_reach=40..120",
                   text);
    if (ok) {
        *equals = *dots = '\0';
        ok = read_end(settings, name, equals + 1, &varied->low, error) &&
             read_end(settings, name, dots + 2, &varied->high, error) &&
             (varied->low < varied->high ||
              fail(error, EXIT_USAGE, "--vary %s: LOW must be under HIGH", text));
    }
    if (ok) {
        const Setting *setting = find_setting(settings, name);
        varied->name = setting->name;
        varied->present = setting->value;
        varied->is_flag = strcmp(setting->unit, "flag") == 0;
        varied->step = pow(10, floor(log10((varied->high - varied->low) / FEWEST_STEPS)));
        if (varied->is_flag || strcmp(setting->unit, "count") == 0) {
            varied->step = fmax(1, varied->step);
        }
    }
    free(name);
    return ok;
}

bool varied_add(VariedList *list, const char *text, const Design *design, Error *error) {
    if (list->count == MOST_VARIED) {
        return fail(error, EXIT_USAGE, "--vary: the limit is %d settings", MOST_VARIED);
    }
    Varied *varied = &list->items[list->count++];
    bool ok = read_range(varied, text, &design->arms[0].settings, error);
    for (const Varied *earlier = list->items; ok && earlier < varied; earlier++) {
        ok = strcmp(earlier->name, varied->name) != 0 ||
             fail(error, EXIT_USAGE, "--vary gives %s twice", varied->name);
    }
    for (const Arm *arm = design->arms; ok && arm < design->arms + design->arm_count; arm++) {
        const Setting *setting = settings_find(&arm->settings, varied->name);
        ok = (setting && setting->value == varied->present) ||
             fail(error, EXIT_USAGE,
                  "--vary %s: the cases '%s' and '%s' differ in it, and tuning gives all one value",
                  varied->name, design->arms[0].label, arm->label);
    }
    return ok;
}

double varied_place(const Varied *varied, double value) {
    return fmin(1, fmax(0, (value - varied->low) / (varied->high - varied->low)));
}

double varied_value(const Varied *varied, double place) {
    double exact = varied->low + place * (varied->high - varied->low);
    double value =
        fabs(exact - varied->present) < varied->step / 2
            ? varied->present
            : strtod(varied_text(&(Varied){0}, round(exact / varied->step) * varied->step).text, NULL);
    return place <= 0   ? varied->low
           : place >= 1 ? varied->high
                        : fmin(varied->high, fmax(varied->low, value));
}

Figure varied_text(const Varied *varied, double value) {
    Figure result;
    if (varied->is_flag) {
        snprintf(result.text, sizeof result.text, "%s", value != 0 ? "true" : "false");
    } else {
        snprintf(result.text, sizeof result.text, "%.12g", value);
    }
    return result;
}
