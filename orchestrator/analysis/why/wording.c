// Fills in the sentences of lines.h. viewer/data/words.js does the same from the phrasebook.
#include "orchestrator/analysis/why/wording.h"

#include "common/base/error.h"
#include "common/base/ids.h"
#include "common/city/sky.h"
#include "common/memory.h"
#include "common/model/ladder.h"
#include "common/model/profiles.h"
#include "common/public/briefs.h"
#include "common/public/events.h"
#include "orchestrator/json.h"
#include "orchestrator/texts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *topic, *code, *settings, *text;
} LineSpec;

#define LINE_SPEC(topic, code, settings, text) {#topic, #code, settings, text},
static const LineSpec LINE_SPECS[] = {WHY_LINES(LINE_SPEC)};

#define CRIME_NOUN(constant, name, deed, noun, ...) noun,
static const char *const CRIMES[] = {CRIME_KINDS(CRIME_NOUN)};
static const char *const CAUSES[] = {
    [STARS_CRIME] = "a crime",          [STARS_COOLING] = "cooling down", [STARS_ESCAPE] = "an escape",
    [STARS_RESPRAY] = "a respray",      [STARS_ARREST] = "an arrest",     [STARS_DEATH] = "a death",
    [STARS_LEAVE] = "leaving the game",
};
static const char *const ARRESTS[] = {[ARREST_STANDING] = "standing still",
                                      [ARREST_SHOT] = "shot down",
                                      [ARREST_CAR] = "brought down by a car"};
static const char *const COVERS[] = {[SKY_OPEN] = "yet: the police go by the tick before",
                                     [SKY_TUNNEL] = "in a tunnel",
                                     [SKY_BRIDGE] = "under a bridge",
                                     [SKY_GARAGE] = "in a garage"};
static const char *const TASK_WORDS[TASKS] = {
    [TASK_PARK] = "parked",           [TASK_PATROL] = "patrolling", [TASK_PURSUE] = "pursuing",
    [TASK_INTERCEPT] = "cutting off", [TASK_BOX] = "boxing in",     [TASK_RESPOND] = "responding",
    [TASK_SEARCH] = "searching",      [TASK_LEAVE] = "leaving",
};

static const struct {
    const char *kind;
    const char *const *words;
    size_t count;
} WORD_LISTS[] = {
    {"crime", CRIMES, COUNT_OF(CRIMES)},    {"cause", CAUSES, COUNT_OF(CAUSES)},
    {"arrest", ARRESTS, COUNT_OF(ARRESTS)}, {"task", TASK_WORDS, TASKS},
    {"cover", COVERS, COUNT_OF(COVERS)},
};

static const char *word_of(const char *kind, int32_t value, const OwnRules *own) {
    if (strcmp(kind, "crime") == 0 && own_crime(own, (uint32_t)value)) {
        return own_crime(own, (uint32_t)value)->name;
    }
    for (size_t list = 0; list < COUNT_OF(WORD_LISTS); list++) {
        if (strcmp(WORD_LISTS[list].kind, kind) == 0 && (size_t)value < WORD_LISTS[list].count) {
            return WORD_LISTS[list].words[value] ? WORD_LISTS[list].words[value] : "unknown";
        }
    }
    return "unknown";
}

// Writes the value as the sentence has it, and gives it as JSON has it.
static json_t *word_value(FILE *sentence, const char *kind, int32_t value, const Settings *settings,
                          const OwnRules *own) {
    if (*kind == '\0') {
        fprintf(sentence, "%.10g", value / 10.0);
        return json_real(value / 10.0);
    }
    if (strcmp(kind, "count") == 0) {
        fprintf(sentence, "%d", value);
        return json_integer(value);
    }
    if (strcmp(kind, "id") == 0) {
        fprintf(sentence, "%u", id_slot((Id)value));
        return json_integer((Id)value);
    }
    if (strcmp(kind, "profile") == 0) {
        SettingName name = profile_name(settings, (uint32_t)value);
        fputs(name.text, sentence);
        return text_json(name.text);
    }
    fputs(word_of(kind, value, own), sentence);
    return json_string(word_of(kind, value, own));
}

// Gives the sentence, which the caller frees, and sets each of its values in `named`.
static char *fill_in(const char *text, const int32_t values[WHY_VALUE_COUNT], json_t *named,
                     const Settings *settings, const OwnRules *own) {
    PrintedText filled;
    FILE *sentence = text_stream(&filled);
    const char *brace = NULL;
    for (int next = 0; (brace = strchr(text, '{')); next++) {
        char name[32] = "", kind[32] = "";
        INVARIANT(next < WHY_VALUE_COUNT && sscanf(brace, "{%31[a-z]:%31[a-z]", name, kind) >= 1);
        fwrite(text, 1, (size_t)(brace - text), sentence);
        json_object_set_new(named, name, word_value(sentence, kind, values[next], settings, own));
        text = strchr(brace, '}') + 1;
    }
    fputs(text, sentence);
    fclose(sentence);
    return filled.text;
}

static json_t *value_of(const Setting *setting) {
    if (!setting) {
        return json_null();
    }
    return strcmp(setting->unit, "flag") == 0 ? json_boolean(setting->value != 0) : json_real(setting->value);
}

static json_t *settings_behind(const LineSpec *spec, const Settings *settings) {
    json_t *behind = json_object();
    for (const char *name = spec->settings; *name; name += strspn(name, " ")) {
        int length = (int)strcspn(name, " ");
        char *full = memory_format("police.%.*s", length, name);
        json_object_set_new(behind, full, value_of(settings_find(settings, full)));
        free(full);
        name += length;
    }
    ptrdiff_t stars = spec - &LINE_SPECS[WHY_no_stars];
    if (stars >= 0 && stars <= MOST_STARS) {
        uint32_t top = ladder_from(settings).top;
        for (uint32_t row = stars > 0 ? (uint32_t)stars : 1; row <= stars + 1 && row <= top; row++) {
            SettingName name = ladder_setting_name(row, LADDER_heat);
            json_object_set_new(behind, name.text, value_of(settings_find(settings, name.text)));
        }
    }
    return behind;
}

json_t *why_line_json(WhyLinesRow line, const Settings *settings, const OwnRules *own) {
    const LineSpec *spec = &LINE_SPECS[line.code];
    json_t *values = json_object(), *behind = settings_behind(spec, settings);
    if (line.setting != NO_SETTING) {
        const Setting *setting = &settings->items[line.setting];
        json_object_set_new(behind, setting->name, value_of(setting));
    }
    char *text = fill_in(spec->text, (int32_t[]){line.a, line.b, line.c, line.d}, values, settings, own);
    json_t *object = json_pack("{ss ss ss so so}", "topic", spec->topic, "code", spec->code, "text", text,
                               "values", values, "settings", behind);
    free(text);
    return object;
}

char *why_setting_text(const Settings *settings, const char *name) {
    const Setting *setting = settings_find(settings, name);
    if (!setting) {
        return memory_format("%s is unavailable", name);
    }
    if (strcmp(setting->unit, "flag") == 0) {
        return memory_format("%s = %s", name, setting->value != 0 ? "true" : "false");
    }
    if (strcmp(setting->unit, "count") == 0 || strcmp(setting->unit, "factor") == 0) {
        return memory_format("%s = %.7g", name, setting->value);
    }
    return memory_format("%s = %.7g %s", name, setting->value, setting->unit);
}

static void append_setting_text(json_t *texts, const Settings *settings, const char *name) {
    char *text = why_setting_text(settings, name);
    json_array_append_new(texts, text_json(text));
    free(text);
}

static json_t *phrase_json(const LineSpec *spec, const Settings *settings) {
    json_t *behind = settings_behind(spec, settings), *texts = json_array(), *value = NULL;
    const char *name = NULL;
    json_object_foreach(behind, name, value) {
        append_setting_text(texts, settings, name);
    }
    json_decref(behind);
    return json_pack("{ss ss ss so}", "topic", spec->topic, "code", spec->code, "text", spec->text,
                     "settings", texts);
}

json_t *why_phrasebook(const Settings *settings, const OwnRules *own) {
    json_t *lines = json_array(), *words = json_object(), *texts = json_array();
    for (size_t code = 0; code < WHY_CODE_COUNT; code++) {
        json_array_append_new(lines, phrase_json(&LINE_SPECS[code], settings));
    }
    for (size_t list = 0; list < COUNT_OF(WORD_LISTS); list++) {
        json_t *array = json_array();
        size_t count = own && WORD_LISTS[list].words == CRIMES ? CRIMES_END : WORD_LISTS[list].count;
        for (size_t index = 0; index < count; index++) {
            json_array_append_new(array, json_string(word_of(WORD_LISTS[list].kind, (int32_t)index, own)));
        }
        json_object_set_new(words, WORD_LISTS[list].kind, array);
    }
    for (size_t index = 0; index < settings->count; index++) {
        append_setting_text(texts, settings, settings->items[index].name);
    }
    json_object_set_new(words, "setting", texts);
    json_t *profiles = json_array();
    for (uint32_t profile = 0; profile < PROFILES; profile++) {
        SettingName name = profile_name(settings, profile);
        json_array_append_new(profiles, text_json(name.text));
    }
    json_object_set_new(words, "profile", profiles);
    return json_pack("{so so}", "lines", lines, "words", words);
}
