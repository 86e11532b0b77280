// A ladder of another height is written whole, as a scenario must give it. All else is written by name.
#include "orchestrator/studies/probe/settings_yaml.h"

#include "common/model/ladder.h"
#include "common/model/profiles.h"

#include <string.h>

#define FIELD_NAME(type, name) #name,
static const char *const FIELDS[] = {LADDER_FIELDS(FIELD_NAME)};

static void print_value(FILE *out, const Settings *settings, const Setting *setting) {
    if (strcmp(setting->unit, "profile") == 0) {
        SettingName name = profile_name(settings, (uint32_t)setting->value);
        fputs(name.text, out);
    } else if (strcmp(setting->unit, "flag") == 0) {
        fputs(setting->value != 0 ? "true" : "false", out);
    } else {
        fprintf(out, "%.15g", setting->value);
    }
}

static void print_ladder(FILE *out, const Settings *settings, uint32_t top) {
    fputs("  police.ladder:\n", out);
    for (uint32_t stars = 1; stars <= top; stars++) {
        fputs("    - {", out);
        for (LadderField field = 0; field < LADDER_FIELD_COUNT; field++) {
            const Setting *setting = ladder_setting(settings, stars, field);
            if (setting) {
                fprintf(out, "%s%s: ", field > 0 ? ", " : "", FIELDS[field]);
                print_value(out, settings, setting);
            }
        }
        fputs("}\n", out);
    }
}

static bool is_of_ladder(const Setting *setting) {
    for (uint32_t stars = 1; stars <= MOST_STARS; stars++) {
        for (LadderField field = 0; field < LADDER_FIELD_COUNT; field++) {
            SettingName name = ladder_setting_name(stars, field);
            if (strcmp(setting->name, name.text) == 0) {
                return true;
            }
        }
    }
    return strcmp(setting->name, MAX_STARS_SETTING) == 0;
}

static bool is_changed(const Setting *setting, const Settings *declared) {
    return settings_find(declared, setting->name)
               ? setting->value != setting->default_value
               : strncmp(setting->name, PROFILES_PREFIX, strlen(PROFILES_PREFIX)) == 0 &&
                     setting->minimum < setting->maximum;
}

void settings_print_yaml(FILE *out, const Settings *settings, const Settings *declared) {
    const Setting *end = settings->items + settings->count;
    bool has_changes = false, has_own_ladder = false;
    for (const Setting *setting = settings->items; setting < end; setting++) {
        has_changes = has_changes || is_changed(setting, declared);
        has_own_ladder = has_own_ladder || (is_changed(setting, declared) && is_of_ladder(setting));
    }
    fputs(has_changes ? "settings:\n" : "", out);
    uint32_t top = ladder_from(settings).top;
    if (top != STOCK_STARS) {
        print_ladder(out, settings, top);
    }
    for (const Setting *setting = settings->items; setting < end; setting++) {
        // The cap would otherwise follow the ladder.
        if ((has_own_ladder && strcmp(setting->name, HEAT_MAX_SETTING) == 0) ||
            (is_changed(setting, declared) && (top == STOCK_STARS || !is_of_ladder(setting)))) {
            fprintf(out, "  %s: ", setting->name);
            print_value(out, settings, setting);
            fputc('\n', out);
        }
    }
}
