// Puts one event into plain words.
#include "common/model/ladder.h"
#include "orchestrator/analysis/story.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Words words_of(const char *format, ...) {
    Words words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

Words story_clock(double seconds) {
    unsigned long long whole = seconds > 0 ? (unsigned long long)seconds : 0;
    return whole < 3600 ? words_of("%llu:%02llu", whole / 60, whole % 60)
                        : words_of("%llu:%02llu:%02llu", whole / 3600, whole / 60 % 60, whole % 60);
}

const char *story_stars(float stars) {
    return stars_in_words(stars > 0 ? (uint32_t)fminf(stars, MOST_STARS) : 0);
}

static Words body_words(Id id) {
    if (id == NO_ID) {
        return words_of("something");
    }
    if (id_player(id) != NO_PLAYER) {
        return words_of("player %d", id_player(id));
    }
    if (id_owner(id) == ROLE_POLICE) {
        return words_of(id_is_person(id) ? "an officer" : "a police car");
    }
    return words_of(id_is_person(id) ? "a pedestrian" : "a car");
}

static const char *crime_words(uint8_t kind) {
#define CRIME_DEED(constant, word, deed, ...) deed,
    static const char *const deeds[] = {CRIME_KINDS(CRIME_DEED)};
    return kind < CRIME_KIND_COUNT ? deeds[kind] : "commits a crime";
}

static Words stars_words(const EventsRow *event, const char *who) {
    switch (event->kind) {
    case STARS_COOLING:
        return words_of("%s cools down: %s", who, story_stars(event->b));
    case STARS_ESCAPE:
        return words_of("%s loses the police and escapes", who);
    case STARS_RESPRAY:
        return words_of("%s gets a respray, and the stars are gone", who);
    case STARS_ARREST:
        return words_of("%s is under arrest, and the stars are gone", who);
    case STARS_DEATH:
        return words_of("%s goes down, and the chase is off", who);
    case STARS_LEAVE:
        return words_of("%s leaves the game, and the chase is off", who);
    default:
        return words_of("%s is wanted: %s", who, story_stars(event->b));
    }
}

static Words arrest_words(const EventsRow *event, const char *who) {
    const char *how = event->kind == ARREST_SHOT  ? "shot down and "
                      : event->kind == ARREST_CAR ? "run down and "
                                                  : "";
    return words_of("%s is %sarrested at %s, and fined %.0f", who, how, story_stars(event->c), event->d);
}

static Words police_words(const EventsRow *event, const char *who) {
    switch (event->type) {
    case EVENT_CRIME:
        return words_of("%s %s", who, crime_words(event->kind));
    case EVENT_STARS:
        return stars_words(event, who);
    case EVENT_SEEN:
        return words_of("an officer spots %s", who);
    case EVENT_UNSEEN:
        return words_of("the police lose sight of %s", who);
    case EVENT_HEARD:
        return words_of("an officer hears %s shoot", who);
    case EVENT_ARRIVED:
        return words_of("an officer reaches the place where %s was", who);
    case EVENT_ROADBLOCK:
        return words_of("the police block the road ahead of %s", who);
    case EVENT_HELICOPTER:
        return words_of("a helicopter is sent after %s", who);
    case EVENT_DISPATCH:
        return words_of("unit %u%s is sent after %s", event->actor,
                        event->c > 1 ? ", with a crew of two," : "", who);
    case EVENT_RECRUIT:
        return words_of("a patrol, unit %u, goes after %s", event->actor, who);
    case EVENT_SEARCH:
        return words_of("unit %u searches for %s", event->actor, who);
    case EVENT_RELEASE:
        return words_of("unit %u is called off", event->actor);
    case EVENT_UNIT_REMOVED:
        return words_of("unit %u is gone", event->actor);
    case EVENT_RAM:
        return words_of("unit %u rams %s", event->actor, who);
    case EVENT_RESPRAY:
        return words_of("%s gets a respray%s", who,
                        event->a != 0 ? "" : ", but the police saw the car go in");
    default:
        return words_of("%s", event_spec(event->type) ? event_spec(event->type)->name : "something happens");
    }
}

static Words sim_words(const EventsRow *event, const char *who) {
    Words actor = body_words(event->actor), target = body_words(event->target);
    switch (event->type) {
    case EVENT_JOINED:
        return words_of("%s joins the game", who);
    case EVENT_LEFT:
        return words_of("%s leaves the game", who);
    case EVENT_REFUSED:
        return words_of("the sim refuses a request about %s", actor.text);
    case EVENT_COLLISION:
        return words_of("%s collides with %s", actor.text, target.text);
    case EVENT_PUNCH:
        return words_of("%s punches %s", actor.text, target.text);
    case EVENT_SHOT:
        return event->c != 0 ? words_of("an officer shoots at %s", who) : words_of("%s shoots", actor.text);
    case EVENT_DOWN:
        return words_of("%s is %s by %s", target.text, event->a != 0 ? "killed" : "knocked down", actor.text);
    case EVENT_WRECKED:
        return words_of("%s is wrecked by %s", target.text, actor.text);
    case EVENT_ENTERED:
        return id_is_officer(event->actor) && event->player >= 0
                   ? words_of("an officer hauls %s out of the car", who)
                   : words_of("%s gets into %s", actor.text, target.text);
    case EVENT_EXITED:
        return words_of("%s gets out of %s", actor.text, target.text);
    case EVENT_SCRIPTED_HEAT:
        return words_of("a script gives %s %g Heat", who, event->a);
    case EVENT_TELEPORTED:
        return words_of("%s is teleported", who);
    case EVENT_GARAGE_ENTERED:
        return words_of("%s drives into a garage", who);
    case EVENT_REPAINTED:
        return words_of("%s has the car repainted", who);
    case EVENT_STRIP_LAID:
        return words_of("a nail strip is laid ahead of %s", who);
    case EVENT_STRIP_REMOVED:
        return words_of("a nail strip is picked up");
    case EVENT_PUNCTURE:
        return words_of("%s drives over a nail strip: a puncture", event->player >= 0 ? who : target.text);
    case EVENT_ARREST:
        return arrest_words(event, who);
    case EVENT_RESPAWNED:
        return event->d > 0 ? words_of("%s is back on their feet at a spawn, and fined %.0f", who, event->d)
                            : words_of("%s is back on their feet at a spawn", who);
    default:
        return police_words(event, who);
    }
}

static Words own_event_words(const OwnEvent *event, const char *who) {
    static const char PLAYER[] = "{player}";
    if (!event->words[0]) {
        return words_of("%s: %s", who, event->name);
    }
    Words words = {""};
    const char *rest = event->words;
    for (const char *mark; (mark = strstr(rest, PLAYER)); rest = mark + strlen(PLAYER)) {
        words = words_of("%s%.*s%s", words.text, (int)(mark - rest), rest, who);
    }
    return words_of("%s%s", words.text, rest);
}

Words story_words(const OwnRules *own, const EventsRow *event) {
    Words who = event->player >= 0 ? words_of("player %d", event->player) : words_of("someone");
    const OwnCrime *crime = event->type == EVENT_CRIME ? own_crime(own, event->kind) : NULL;
    if (crime) {
        return crime->words[0] ? words_of("%s %s", who.text, crime->words)
                               : words_of("%s commits %s", who.text, crime->name);
    }
    return own_event(own, event->type) ? own_event_words(own_event(own, event->type), who.text)
                                       : sim_words(event, who.text);
}
