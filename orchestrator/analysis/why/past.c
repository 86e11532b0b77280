// What `why` keeps: the settings that it needs, and the events that still bear on each player.
#include "common/memory.h"
#include "orchestrator/analysis/why/inquiry.h"

#include <stdlib.h>
#include <string.h>

// Heat that is worked out from events may be this far from the police's own.
#define HEAT_SLACK 0.5F

static int32_t setting_index(const Settings *settings, const char *prefix, const char *name) {
    char *full = memory_format("police.%s%s", prefix, name);
    const Setting *setting = settings_find(settings, full);
    free(full);
    return setting ? (int32_t)(setting - settings->items) : NO_SETTING;
}

static float setting_value(const Settings *settings, const char *name) {
    int32_t index = setting_index(settings, "", name);
    return index == NO_SETTING ? NAN : (float)settings->items[index].value;
}

static void find_by_stars(const Settings *settings, LadderField field, SettingByStars found) {
    uint32_t top = ladder_from(settings).top;
    for (uint32_t stars = 0; stars <= MOST_STARS; stars++) {
        const Setting *setting = stars > 0 && stars <= top ? ladder_setting(settings, stars, field) : NULL;
        found[stars] = setting ? (int32_t)(setting - settings->items) : NO_SETTING;
    }
}

static void find_sight(Why *why, const Settings *settings) {
    SightSettings sight = {.sight_reach = setting_value(settings, "sight_reach"),
                           .sight_cone = setting_value(settings, "sight_cone"),
                           .sight_near = setting_value(settings, "sight_near")};
    why->knows_sight = !isnan(sight.sight_reach + sight.sight_cone + sight.sight_near);
    if (why->knows_sight) {
        why->eyes = eyesight_of(&sight, why->city);
    }
}

Why *why_new(const City *city, const Setup *setup, const Settings *settings) {
    Why *why = memory_zeroed(1, sizeof *why);
    *why = (Why){.city = city,
                 .tick_rate = setup->world.tick_rate[0],
                 .player_count = setup->players.count,
                 .pasts = memory_zeroed(setup->players.count, sizeof *why->pasts),
                 .one_star = setting_value(settings, "one_star"),
                 .helicopter_reach = setting_value(settings, "helicopter_reach"),
                 .heat_max = setting_value(settings, "heat_max"),
                 .heat_decay = setting_value(settings, "heat_decay")};
    find_sight(why, settings);
    for (int kind = 0; kind < CRIMES_END; kind++) {
        const char *name = event_kind_name(setup->own, &(EventsRow){.type = EVENT_CRIME, .kind = kind});
        why->crime_settings[kind] = name ? setting_index(settings, "crimes.", name) : NO_SETTING;
    }
    find_by_stars(settings, LADDER_lose, why->lose_settings);
    find_by_stars(settings, LADDER_units, why->unit_settings);
    find_by_stars(settings, LADDER_fine, why->fine_settings);
    return why;
}

void why_free(Why *why) {
    if (why) {
        free(why->pasts);
        free(why);
    }
}

static void forget_crimes(PlayerPast *past) {
    memset(past->crimes, 0, sizeof past->crimes);
    past->crime = past->lift = (PastEvent){0};
}

// For a player with no stars: what decay has left of the Heat after their last crime.
static float heat_left(const Why *why, const PlayerPast *past, uint32_t tick) {
    float seconds = (float)(tick - past->crime.tick) / (float)why->tick_rate;
    float decayed = isnan(why->heat_decay) ? 0 : seconds * why->heat_decay;
    return float_max(past->crime.event.b - decayed, 0);
}

static void note_crime(const Why *why, PlayerPast *past, PastEvent crime) {
    float amount = crime.event.a, heat = crime.event.b;
    bool seen = crime.event.c != 0;
    if (past->stars.event.b == 0) {
        float before = heat_left(why, past, crime.tick);
        if (before == 0) {
            forget_crimes(past);
        }
        if (seen && heat == why->one_star && heat > before + amount + HEAT_SLACK) {
            past->lift = crime;
        }
    }
    CrimeTally *tally = &past->crimes[crime.event.kind];
    *tally = (CrimeTally){tally->times + 1, crime.tick, tally->amount + amount};
    past->crime = crime;
}

static void note_stars(PlayerPast *past, PastEvent change) {
    if (change.event.a == 0) { // a new chase: how the last one ended no longer matters
        past->heard = past->haul = past->respray = past->arrest = past->respawn = past->down = (PastEvent){0};
    }
    if (change.event.b == 0) {
        memcpy(past->last_chase, past->crimes, sizeof past->crimes);
        forget_crimes(past);
    }
    past->stars = change;
}

void why_note(Why *why, uint32_t tick, const EventsRow *event) {
    if (event->player < 0 || (uint32_t)event->player >= why->player_count) {
        return;
    }
    PlayerPast *past = &why->pasts[event->player];
    PastEvent now = {true, tick, *event};
    if (event->type == EVENT_CRIME && event->kind < CRIMES_END) {
        note_crime(why, past, now);
    } else if (event->type == EVENT_STARS) {
        note_stars(past, now);
    } else if (event->type == EVENT_RESPRAY) {
        past->respray = now;
    } else if (event->type == EVENT_ARREST) {
        past->arrest = now;
    } else if (event->type == EVENT_RESPAWNED) {
        past->respawn = now;
    } else if (event->type == EVENT_HEARD || event->type == EVENT_SEEN) {
        past->heard = event->type == EVENT_HEARD ? now : (PastEvent){0};
    } else if (event->type == EVENT_ENTERED) {
        past->haul = id_is_officer(event->actor) ? now : (PastEvent){0};
    } else if (event->type == EVENT_TELEPORTED) {
        past->teleport = now;
    } else if (event->type == EVENT_DOWN && id_player(event->target) == event->player) {
        past->down = now;
    }
}
