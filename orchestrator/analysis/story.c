// Chooses the events that are worth telling.
#include "orchestrator/analysis/story.h"

#include "common/memory.h"

#include <stdlib.h>

enum {
    FOLLOWED_PLAYERS = 4,
    MOST_PLAYERS_WITH_ENDINGS = 32,
    REPEAT_SECONDS = 20, // in which the same thing is not told again
    HIDDEN_SECONDS = 5,  // out of sight, after which being seen is news
};

// What is told only once in a while. A crime's topic is its kind.
typedef enum {
    TOPIC_RAM = CRIMES_END,
    TOPIC_SHOT,
    TOPIC_SEARCH,
    TOPIC_STRIP,
    TOPIC_HEARD,
    TOPIC_OWN_EVENTS,
    TOPIC_COUNT = TOPIC_OWN_EVENTS + OWN_EVENTS_END - POLICE_OWN_EVENTS
} Topic;

typedef struct {
    bool has_crime;
    EventsRow crime; // this tick's worst, which waits for the stars that it may bring
    bool seen, hidden;
    uint32_t hidden_since;
    uint32_t quiet_until[TOPIC_COUNT];
} Thread;

struct Story {
    StoryListener *listener;
    void *context;
    const Setup *setup;
    uint32_t tick_rate, player_count, tick;
    Thread threads[FOLLOWED_PLAYERS];
    Thread of_no_player;
};

Story *story_new(const Setup *setup, StoryListener *listener, void *context) {
    Story *story = memory_zeroed(1, sizeof *story);
    story->listener = listener;
    story->context = context;
    story->setup = setup;
    story->tick_rate = setup->world.tick_rate[0];
    story->player_count = setup->players.count;
    return story;
}

void story_free(Story *story) {
    free(story);
}

static void tell(const Story *story, const EventsRow *event) {
    story->listener(story->context, story->tick, event, story_words(story->setup->own, event).text);
}

static bool is_news(const Story *story, Thread *thread, uint32_t topic) {
    if (story->tick < thread->quiet_until[topic]) {
        return false;
    }
    thread->quiet_until[topic] = story->tick + REPEAT_SECONDS * story->tick_rate;
    return true;
}

static bool ends_chase(const EventsRow *event) {
    return event->type == EVENT_ARREST ||
           (event->type == EVENT_STARS && event->b == 0 && event->kind != STARS_ARREST);
}

static void hide(const Story *story, Thread *thread) {
    thread->hidden = true;
    thread->hidden_since = story->tick;
}

static void tell_stars(const Story *story, Thread *thread, const EventsRow *event) {
    if (event->b == 0) {
        thread->seen = thread->hidden = false;
    } else if (event->a == 0 && !thread->seen) {
        hide(story, thread);
    }
    if (event->kind == STARS_CRIME && thread->has_crime) {
        Words line =
            words_of("%s: %s", story_words(story->setup->own, &thread->crime).text, story_stars(event->b));
        story->listener(story->context, story->tick, event, line.text);
        is_news(story, thread, thread->crime.kind);
        thread->has_crime = false;
    } else if (event->kind != STARS_ARREST) {
        tell(story, event);
    }
}

static bool follow_sight(const Story *story, Thread *thread, const EventsRow *event) {
    thread->seen = event->type == EVENT_SEEN;
    if (!thread->seen) {
        hide(story, thread);
        return false;
    }
    bool was_hidden =
        thread->hidden && story->tick - thread->hidden_since >= HIDDEN_SECONDS * story->tick_rate;
    thread->hidden = false;
    return was_hidden;
}

// Whether the event is to be told as it is.
static bool follow(const Story *story, Thread *thread, const EventsRow *event) {
    switch (event->type) {
    case EVENT_CRIME:
        if (event->kind < CRIMES_END && (!thread->has_crime || event->a > thread->crime.a)) {
            thread->crime = *event;
            thread->has_crime = true;
        }
        return false;
    case EVENT_STARS:
        tell_stars(story, thread, event);
        return false;
    case EVENT_SEEN:
    case EVENT_UNSEEN:
        return follow_sight(story, thread, event);
    case EVENT_SEARCH:
        return is_news(story, thread, TOPIC_SEARCH);
    case EVENT_RAM:
        return is_news(story, thread, TOPIC_RAM);
    case EVENT_SHOT:
        return event->c != 0 && is_news(story, thread, TOPIC_SHOT);
    case EVENT_STRIP_LAID:
        return is_news(story, thread, TOPIC_STRIP);
    case EVENT_HEARD:
        return is_news(story, thread, TOPIC_HEARD);
    case EVENT_ENTERED:
        return id_is_officer(event->actor);
    case EVENT_RESPAWNED:
        return event->d > 0;
    case EVENT_RESPRAY:
        return event->a == 0;
    case EVENT_JOINED:
        return story->tick >= story->tick_rate;
    case EVENT_ARRIVED:
    case EVENT_ROADBLOCK:
    case EVENT_HELICOPTER:
    case EVENT_DISPATCH:
    case EVENT_RECRUIT:
    case EVENT_PUNCTURE:
    case EVENT_ARREST:
        return true;
    default:
        return false;
    }
}

// Tells a line that was waiting for more of its tick's events.
static void flush(Story *story) {
    for (Thread *thread = story->threads; thread < story->threads + FOLLOWED_PLAYERS; thread++) {
        if (thread->has_crime && thread->crime.kind != CRIME_HIT_CAR &&
            is_news(story, thread, thread->crime.kind)) {
            tell(story, &thread->crime);
        }
        thread->has_crime = false;
    }
}

static void feed(Story *story, uint32_t tick, const EventsRow *event) {
    if (tick != story->tick) {
        flush(story);
        story->tick = tick;
    }
    if (own_event(story->setup->own, event->type) && event->player < FOLLOWED_PLAYERS) {
        Thread *thread = event->player < 0 ? &story->of_no_player : &story->threads[event->player];
        if (is_news(story, thread, TOPIC_OWN_EVENTS + event->type - POLICE_OWN_EVENTS)) {
            tell(story, event);
        }
        return;
    }
    if (event->player < 0) {
        return;
    }
    bool told = event->player < FOLLOWED_PLAYERS
                    ? follow(story, &story->threads[event->player], event)
                    : story->player_count <= MOST_PLAYERS_WITH_ENDINGS && ends_chase(event);
    if (told) {
        tell(story, event);
    }
}

void story_feed_frame(Story *story, const Frame *frame) {
    const Events *const sources[] = {&frame->police_events, &frame->sim_events};
    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        for (uint32_t row = 0; row < sources[source]->count; row++) {
            EventsRow event = events_get(sources[source], row);
            feed(story, frame->tick, &event);
        }
    }
    flush(story);
}
